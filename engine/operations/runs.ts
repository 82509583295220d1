import { describeError } from "../base/errors.ts";
import { type RunSummary, summaryOf } from "../run/history/summary.ts";
import { maskedState } from "../run/redact.ts";
import { NeedsUpgrade } from "../store/ledger.ts";
import type { Project } from "../store/project.ts";
import { Driver } from "../runtime/driver.ts";

/** Every run, newest first. One that cannot be read is a row too, with the reason. */
export async function listRuns(project: Project): Promise<RunSummary[]> {
  const rows: RunSummary[] = [];
  for (const slug of project.slugs()) {
    try {
      const driver = new Driver(project, slug);
      const state = driver.ledger.sealedState() ?? await driver.read((run) => run.snapshot());
      const summary = summaryOf(maskedState(state));
      rows.push(state.local?.diverged ? { ...summary, waiting: true } : summary);
    } catch (error) {
      const status = error instanceof NeedsUpgrade ? "needs-upgrade" : "damaged";
      const unknown = { workflow: null, updated_at: null, parent_slug: null, repo: null };
      rows.push({
        slug,
        status,
        ...unknown,
        active: [],
        waiting: false,
        error: describeError(error),
      });
    }
  }
  return rows.sort(newestFirst);
}

function newestFirst(a: RunSummary, b: RunSummary): number {
  const [first, second] = [a.updated_at ?? "", b.updated_at ?? ""];
  if (first === second) return 0;
  return first > second ? -1 : 1;
}
