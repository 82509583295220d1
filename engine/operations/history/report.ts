import type { JournalRecord } from "../../run/change.ts";
import type { State } from "../../run/state.ts";
import { childRunsIn, reportOf, type RunReport } from "../../run/history/report.ts";
import { Driver } from "../../runtime/driver.ts";

/** Reads the journal of a run, and if asked those of its child runs, into a report. */
export async function reportOn(driver: Driver, withChildren: boolean): Promise<RunReport> {
  const records = await driver.journal();
  const children = new Map<string, { journal: JournalRecord[]; state: State }>();
  const pending = withChildren ? childRunsIn(records) : [];
  for (const { slug } of pending) {
    const child = new Driver(driver.project, slug);
    if (!child.exists()) continue;
    const journal = await child.journal();
    children.set(slug, { journal, state: await child.read((run) => run.snapshot()) });
    pending.push(...childRunsIn(journal));
  }
  return driver.read((run) =>
    reportOf(records, run.snapshot(), Date.now(), { workflow: run.plan.files[run.plan.main], children })
  );
}
