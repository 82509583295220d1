import type { StagedChanges } from "./staged_project.ts";
import { changedFiles } from "../../engine/runtime/frozen_plan.ts";
import { loadRun } from "../../engine/runtime/load.ts";
import { Ledger } from "../../engine/store/ledger.ts";
import type { Project } from "../../engine/store/project.ts";
import type { Plan } from "../../engine/workflow/plan.ts";

/** A run's ledger, and its plan if it is live, read without writing anything, not even a lock. */
export async function peekAtRun(project: Project, slug: string): Promise<{ ledger: Ledger; plan?: Plan }> {
  const ledger = new Ledger(project, slug);
  ledger.exists();
  const { state, plan } = await loadRun(ledger, "look");
  return { ledger, plan: state.run.status === "running" ? plan : undefined };
}

/** The live runs whose workflow is among these changes: those that go on as they began, and those that halt. */
export async function runsAffected(
  project: Project,
  written: StagedChanges,
): Promise<{ goOn: string[]; halted: string[] }> {
  const runs = { goOn: [] as string[], halted: [] as string[] };
  const read = (file: string): string | undefined =>
    written.has(file) ? written.get(file) : project.files.read(file, true);
  for (const slug of written.size ? project.slugs() : []) {
    try {
      const { ledger, plan } = await peekAtRun(project, slug);
      const changed = plan ? changedFiles(ledger, plan, read) : [];
      if (!changed.some(({ file }) => written.has(file))) continue;
      runs[changed.every(({ isUpgrade }) => isUpgrade) ? "goOn" : "halted"].push(slug);
    } catch {
      // A run that cannot be read is for `doctor` to explain.
    }
  }
  return runs;
}
