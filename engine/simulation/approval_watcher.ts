import type { Plan } from "../workflow/plan.ts";
import type { Trace } from "../run/events.ts";
import { isWithinStep } from "../run/scope.ts";
import type { GateRequirement } from "./requirement.ts";
import { ANY_ITEM, siteOf, type StepSite } from "./sites.ts";
import { isSkip } from "./visits.ts";

/**
 * Follows one run, and notices a step that starts with no approval standing. An approval stands until its gate, or
 * a container around it, is started again. One in a map counts for its own item, and after the map if it finished
 * with items that all have it.
 */
export class ApprovalWatcher {
  /**
   * @param facts The approved gates, the finished maps (`map!`) and their started items (`map[0]`), by path.
   * @param bypassed The first step that started without approval.
   */
  constructor(
    readonly plan: Plan,
    readonly requirement: GateRequirement,
    readonly facts: ReadonlySet<string> = new Set(),
    readonly bypassed?: string,
  ) {}

  get key(): string {
    return [...this.facts].sort().join(" ");
  }

  after(traces: Trace[]): ApprovalWatcher {
    const { plan, requirement } = this;
    const gates = [...requirement.approvals.keys()];
    const facts = new Set(this.facts);
    let { bypassed } = this;
    for (const [index, trace] of traces.entries()) {
      if (trace.kind === "ended") continue;
      const { step } = trace;
      const site = siteOf(plan, step);
      const holdsGate = gates.some(({ path }) => isWithinStep(path, site.path));
      if (
        trace.kind === "routed" && trace.by === "option" &&
        requirement.approvals.get(site)?.includes(String(trace.choice))
      ) facts.add(step);
      if (trace.kind === "finished" && trace.status === "done" && holdsGate && site.node.type === "map") {
        facts.add(`${step}!`);
      }
      if (trace.kind !== "entered" && trace.kind !== "retried") continue;

      if (holdsGate) {
        for (const fact of facts) if (isWithinStep(fact.replace(/!$/, ""), step)) facts.delete(fact);
      }
      const { owner } = site.region;
      if (owner?.node.type === "map" && gates.some(({ path }) => isWithinStep(path, owner.path))) {
        facts.add(step.slice(0, step.lastIndexOf("/")));
      }
      const starts = trace.kind === "entered" && requirement.steps.includes(site) &&
        !isSkip(trace, traces[index + 1]);
      if (starts && !gates.some((gate) => stands(facts, gate, step, "", 0))) bypassed ??= step;
    }
    return new ApprovalWatcher(plan, requirement, facts, bypassed);
  }
}

/** Whether the gate is approved for a step, given the run's path down to `depth`. */
function stands(
  facts: ReadonlySet<string>,
  gate: StepSite,
  step: string,
  prefix: string,
  depth: number,
): boolean {
  const { id, lane } = gate.segments[depth];
  const path = prefix + id;
  if (depth === gate.segments.length - 1) return facts.has(path);
  if (lane !== ANY_ITEM) {
    return stands(facts, gate, step, `${path}${lane === undefined ? "" : `[${lane}]`}/`, depth + 1);
  }
  if (step.startsWith(`${path}[`)) {
    return stands(facts, gate, step, `${prefix}${step.split("/")[depth]}/`, depth + 1);
  }
  let count = 0;
  for (; facts.has(`${path}[${count}]`); count++) {
    if (!stands(facts, gate, step, `${path}[${count}]/`, depth + 1)) return false;
  }
  return count > 0 && facts.has(`${path}!`);
}
