import type { Plan } from "../workflow/plan.ts";
import type { State } from "../run/state.ts";
import type { Ledger, Stored } from "../store/ledger.ts";
import { olderRunFiles } from "../store/run_files.ts";

/**
 * What a caller may write: `look`, nothing; `read`, the working ledger; `drive`, also what git has taken away.
 * So looking at a run from another branch leaves nothing there to commit.
 */
export type Access = "look" | "read" | "drive";

/** A run as it stands: from its snapshot or, after a crash or anything that git did, from both ledgers. */
export async function loadRun(ledger: Ledger, access: Access): Promise<Stored> {
  const state = ledger.sealedState();
  const plan = state && ledger.values.find(state.workflow.plan) as Plan | undefined;
  if (!plan || (access === "drive" && needsMending(ledger, state))) {
    return await (await import("./recovery.ts")).recover(ledger, access);
  }
  ledger.holdsPlan = true;
  return { state, plan };
}

/** Whether git has undone something of the run's that a call which drives it must see to. */
export function needsMending(
  ledger: Ledger,
  state: State,
  open: Iterable<string> = state.run.cursors,
): boolean {
  const { behind, away = {} } = ledger.findings;
  return behind || olderRunFiles(ledger, state, open).some((path) => !(path in away));
}
