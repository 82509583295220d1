import type { Plan } from "../workflow/plan.ts";
import type { Ledger, Stored } from "../store/ledger.ts";

/**
 * What a caller may write: `look`, nothing; `read`, the working ledger; `drive`, also what git has taken away.
 * So looking at a run from another branch leaves nothing there to commit.
 */
export type Access = "look" | "read" | "drive";

/** A run as it stands: from its snapshot or, after a crash or anything that git did, from both ledgers. */
export async function loadRun(ledger: Ledger, access: Access): Promise<Stored> {
  const state = ledger.sealedState();
  const plan = state && ledger.values.find(state.workflow.plan) as Plan | undefined;
  if (!plan || (access === "drive" && ledger.findings.behind)) {
    return await (await import("./recovery.ts")).recover(ledger, access);
  }
  ledger.holdsPlan = true;
  return { state, plan };
}
