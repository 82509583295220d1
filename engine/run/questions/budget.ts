/**
 * `limits.tokens`: past it no new worker is served, and a person is asked once whether to go on.
 *
 * @module
 */
import { ask, endRun } from "../flow/flow.ts";
import type { Run } from "../run.ts";
import { limit } from "../settings.ts";

export function isOverBudget({ state, world }: Run): boolean {
  const { tokens = 0, tokens_accepted = 0 } = state.run;
  return tokens - tokens_accepted >= limit(world.config, "tokens");
}

/** The question stands at one of the waiting workers, for all of them. */
export function askAboutBudget(run: Run, step: string): void {
  for (const open of run.cursors) if (run.entry(open)!.pending_ask?.kind === "budget") return;
  ask(run, step, "budget", describeUse(run));
}

export function decideBudget(run: Run, step: string, option: string): void {
  if (option === "abort") return endRun(run, { failure: describeUse(run) });
  run.state.run.tokens_accepted = run.state.run.tokens;
  run.addCursor(step);
}

function describeUse({ state, world }: Run): string {
  const budget = limit(world.config, "tokens");
  return `The run has used ${state.run.tokens} tokens, and limits.tokens allows ${budget} without asking`;
}
