/**
 * Reading "this gate must be approved before that step".
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { findNode } from "../workflow/graph.ts";
import type { GateNode, Plan } from "../workflow/plan.ts";
import { didYouMean } from "../base/suggest.ts";
import { quoteAll } from "../base/text.ts";
import { isWithinStep } from "../run/scope.ts";
import type { Approvals } from "./analysis/interpreter.ts";
import { exitsOf, leadsOnward } from "./onward.ts";
import type { StepSite } from "./sites.ts";
import { StepPattern } from "./step_pattern.ts";

/** An approval at any one of the gates will do. */
export interface GateRequirement {
  approvals: Approvals;
  steps: StepSite[];
}

/** The analysis keeps a bit for each. */
const MAX_GATES = 30;

/**
 * @param gates Each is `GATE` or `GATE=option,option`.
 * @throws {MaestroError} If a name or an option is not in the plan.
 */
export function readRequirement(plan: Plan, gates: string[], before: string): GateRequirement {
  const steps = sitesNamed(plan, before, "step", () => true);
  const approvals: Approvals = new Map();
  for (const text of gates) {
    const [name, listed] = text.split("=", 2);
    for (const site of sitesNamed(plan, name, "gate", ({ node }) => node.type === "gate")) {
      const ids = (site.node as GateNode).options.map(({ id }) => id);
      const options = listed?.split(",").map((option) => option.trim()) ?? approvingOptions(site, steps);
      const unknown = options.find((option) => !ids.includes(option));
      if (unknown !== undefined || !options.length) {
        const fault = unknown === undefined
          ? "no option that goes forward"
          : `no option "${unknown}"${didYouMean(unknown, ids)}`;
        throw new MaestroError(
          "usage",
          `The gate "${site.path}" has ${fault}`,
          `Write ${name}=OPTION, with one of ${quoteAll(ids)}`,
        );
      }
      approvals.set(site, [...approvals.get(site) ?? [], ...options]);
    }
  }
  if (approvals.size <= MAX_GATES) return { approvals, steps };
  throw new MaestroError(
    "usage",
    `That names ${approvals.size} gates, and the limit is ${MAX_GATES}`,
    "Name fewer",
  );
}

/** A bare id will do for a nested step, if only one has it. */
function sitesNamed(plan: Plan, name: string, noun: string, wanted: (site: StepSite) => boolean): StepSite[] {
  const pattern = new StepPattern(name);
  const named = pattern.sitesIn(plan);
  const nested = named.length ? [] : new StepPattern(`**/${name}`).sitesIn(plan).filter(wanted);
  if (nested.length > 1) {
    throw new MaestroError(
      "usage",
      `"${name}" could be any of ${quoteAll(nested.map(({ path }) => path))}`,
      "Give its whole path",
    );
  }
  const sites = [...named.filter(wanted), ...nested];
  if (sites.length) return sites;
  if (named.length) {
    throw new MaestroError("usage", `"${name}" is no gate: its type is ${named[0].node.type}`, "Name a gate");
  }
  const meant = pattern.suggestionIn(plan);
  throw new MaestroError(
    "usage",
    `${plan.main} has no ${noun} "${name}"${meant ? `: did you mean "${meant}"?` : ""}`,
    `See its steps with "maestro graph ${plan.main} --format mermaid"`,
  );
}

/** The options that go forward. Of those, the ones toward the step count, and then the ones that cannot come back. */
function approvingOptions(gate: StepSite, steps: StepSite[]): string[] {
  const { graph, sites } = gate.region;
  const node = gate.node as GateNode;
  const goals = [...sites.values()].filter((site) =>
    site !== gate && steps.some(({ path }) => isWithinStep(path, site.path))
  ).map((site) => site.node.id);
  const aheadOf = (target: string): Set<string> => {
    const ahead = new Set([target]);
    for (const id of ahead) {
      if (id !== node.id && !goals.includes(id)) {
        for (const next of exitsOf(findNode(graph, id))) ahead.add(next);
      }
    }
    return ahead;
  };
  let options = node.options.filter(({ to }) => leadsOnward(graph, node, to));
  const narrowings = [
    (ahead: Set<string>) => goals.some((id) => ahead.has(id)),
    (ahead: Set<string>) => !ahead.has(node.id),
  ];
  for (const narrowing of narrowings) {
    const fewer = options.filter(({ to }) => narrowing(aheadOf(to)));
    if (fewer.length) options = fewer;
  }
  return options.map(({ id }) => id);
}
