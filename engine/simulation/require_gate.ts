import type { Plan } from "../workflow/plan.ts";
import { Interpreter } from "./analysis/interpreter.ts";
import { ApprovalWatcher } from "./approval_watcher.ts";
import type { GateRequirement } from "./requirement.ts";
import { retrace, search, type SearchOptions, type SearchSummary, type Trail } from "./search/search.ts";
import type { Simulation } from "./simulation.ts";

export type ProofVerdict =
  /** `reachable` is false when the step can never run at all. */
  | { verdict: "proved"; reachable: boolean }
  | { verdict: "bypassed"; step: string; walk: Simulation }
  /** Proved for every run in which the values of the placeholders in `unless_edited` stay the same. */
  | { verdict: "conditional"; unless_edited: string[] }
  /** `analysed`: the analysis finished, and could not rule a way round out. */
  | { verdict: "undecided"; analysed: boolean } & SearchSummary;

/**
 * Whether any run, with any inputs, config, results and decisions, starts a step without approval. Only the
 * analysis can prove that none does, and only a run of the real engine shows one that does.
 */
export async function requireGate(
  plan: Plan,
  requirement: GateRequirement,
  options: SearchOptions,
): Promise<ProofVerdict> {
  const interpreter = new Interpreter(plan, options.builtins, requirement.approvals);
  const analysed = interpreter.run();
  const { tracking, reached, unapproved } = interpreter;
  if (analysed && !requirement.steps.some((site) => unapproved.has(site))) {
    return { verdict: "proved", reachable: requirement.steps.some((site) => reached.has(site)) };
  }

  let found: { step: string; trail: Trail } | undefined;
  const summary = await search(tracking, options, ({ trail, watcher }) => {
    if (watcher!.bypassed) found = { step: watcher!.bypassed, trail };
    return found !== undefined;
  }, new ApprovalWatcher(plan, requirement));
  if (!found) {
    const unless_edited = analysed && provisoOf(interpreter, requirement);
    return unless_edited
      ? { verdict: "conditional", unless_edited }
      : { verdict: "undecided", analysed, ...summary };
  }
  return {
    verdict: "bypassed",
    step: found.step,
    walk: await retrace(tracking, options.builtins, found.trail),
  };
}

/** Values that would give a proof by staying the same, none of them needless; nothing if all together would not. */
function provisoOf(
  { plan, specs, evaluator }: Interpreter,
  { approvals, steps }: GateRequirement,
): string[] | undefined {
  const steady = new Set(evaluator.editable.keys());
  const proves = (): boolean => {
    const interpreter = new Interpreter(plan, specs, approvals, steady);
    return interpreter.run() && !steps.some((site) => interpreter.unapproved.has(site));
  };
  if (!steady.size || !proves()) return undefined;
  for (const key of evaluator.editable.keys()) {
    steady.delete(key);
    if (!proves()) steady.add(key);
  }
  return [...steady].map((key) => evaluator.editable.get(key)!);
}
