/** Fits a scenario to a workflow that overlays have changed, so that one written without them still holds. @module */
import type { Plan } from "../workflow/plan.ts";
import { leadsOnward } from "./onward.ts";
import type { Reply } from "./reply.ts";
import { madeUpInputs } from "./sample_values.ts";
import { ANY_STEPS, type Rule, type Scenario } from "./scenario.ts";
import { layoutOf, type StepSite } from "./sites.ts";
import { StepPattern } from "./step_pattern.ts";

/** A scenario file that lies beside overlays. */
export interface OverlayScenarios {
  file: string;
  /** The workflow file that it tests. */
  workflow: string;
  scenarios: Scenario[];
}

/** Whether an overlay inserted this step, or one around it. */
export function isInserted({ node, region: { owner } }: StepSite): boolean {
  return Boolean(node.overlay?.inserted) || (owner !== undefined && isInserted(owner));
}

/** Why a scenario of `file` no longer applies; nothing when it does. */
export function whySetAside(
  { name, rules, order = [], expect }: Scenario,
  file: string,
  plan: Plan,
  brought: OverlayScenarios[],
): string | undefined {
  const last = brought.findLast(({ workflow, scenarios }) =>
    workflow === plan.main && scenarios.some((other) => other.name === name)
  );
  if (last && last.file !== file) return `${last.file} has one of the same name`;
  if (brought.some((one) => one.file === file)) return undefined;
  const about = [
    ...rules.filter(({ shared }) => !shared).map(({ pattern }) => pattern.text),
    ...order,
    ...expect.waiting ?? [],
    ...expect.reached ?? [],
    ...Object.keys({ ...expect.steps, ...expect.prompts }),
  ];
  const gone = about.find((step) => removerOf(step, plan));
  return gone && `it is about "${gone}", which ${removerOf(gone, plan)} removes`;
}

/** The scenario with made-up inputs and replies for what overlays added, and with no removed step in its path. */
export function fitToOverlays(scenario: Scenario, plan: Plan, brought: OverlayScenarios[]): Scenario {
  if (!Object.values(plan.files).some(({ overlays }) => overlays)) return scenario;
  const { setup, rules, expect, waits, at } = scenario;
  const awaited = new Set(expect.waiting?.flatMap((step) => new StepPattern(step).sitesIn(plan)));
  const unanswered = layoutOf(plan).sites.filter((site) => isInserted(site) && !awaited.has(site));
  const open = new Set(unanswered);
  const theirs = brought.flatMap((one) => sharedRulesOf(one, plan))
    .filter(({ pattern }) => pattern.sitesIn(plan).every((site) => open.has(site)));
  const madeUp = unanswered.flatMap((site): Rule[] => {
    const reply = madeUpReply(site, waits);
    return reply
      ? [{ pattern: new StepPattern(site.path), replies: [reply], repeats: true, shared: true, at }]
      : [];
  });
  return {
    ...scenario,
    setup: { ...setup, inputs: { ...madeUpInputs(plan.files[plan.main], setup.inputs), ...setup.inputs } },
    rules: [...rules, ...theirs, ...madeUp],
    expect: {
      ...expect,
      path: expect.path?.filter((step) => step === ANY_STEPS || !removerOf(step, plan)),
      inside: Object.fromEntries(
        Object.entries(expect.inside ?? {}).filter(([scope]) => !removerOf(`${scope}/*`, plan))
          .map(([scope, ids]) => [scope, ids.filter((id) => !removerOf(`${scope}/${id}`, plan))]),
      ),
    },
  };
}

/** The replies at the top of an overlay's scenario file, at each place where a plan includes its workflow. */
function sharedRulesOf({ workflow, scenarios }: OverlayScenarios, plan: Plan): Rule[] {
  const rules = [...new Set(scenarios.flatMap(({ rules }) => rules.filter(({ shared }) => shared)))];
  const callers = layoutOf(plan).sites.filter(({ node }) =>
    node.type === "subworkflow" && node.workflow === workflow
  );
  const prefixes = plan.main === workflow ? [""] : callers.map(({ path }) => `${path}/`);
  return prefixes.flatMap((prefix) =>
    rules.map((rule) => ({ ...rule, pattern: new StepPattern(prefix + rule.pattern.text) }))
  );
}

/** Only for a step that would otherwise wait. */
function madeUpReply({ node, region }: StepSite, waits = false): Reply | undefined {
  if (node.type === "gate") {
    const onward = node.options.find(({ to }) => leadsOnward(region.graph, node, to)) ?? node.options[0];
    return { option: onward.id, ...(onward.input && { input: "made-up" }) };
  }
  return waits && ["agent", "script", "interview"].includes(node.type) ? {} : undefined;
}

/** The overlay that removes every step which a pattern names, or a step around it. */
function removerOf(step: string, plan: Plan): string | undefined {
  const around = (site: StepSite | undefined): string | undefined =>
    site && (site.node.overlay?.removed ?? around(site.region.owner));
  const removers = new StepPattern(step).sitesIn(plan).map(around);
  return removers.every(Boolean) ? removers[0] : undefined;
}
