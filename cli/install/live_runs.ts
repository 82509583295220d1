import { Ledger, type Stored } from "../../engine/store/ledger.ts";
import type { Project } from "../../engine/store/project.ts";

/** A run as it stands, read without writing anything, not even a lock. */
export function peekAtRun(project: Project, slug: string): Promise<Stored> {
  const ledger = new Ledger(project, slug);
  ledger.exists();
  return ledger.load(false);
}

/** The workflow files of a live run that are no longer what it started with. */
export function changedSources(
  { state, plan }: Stored,
  hashOf: (file: string) => string | undefined,
): string[] {
  if (state.run.status !== "running") return [];
  const changed = Object.values(plan?.files ?? {}).filter(({ file, sha256 }) => hashOf(file) !== sha256);
  return changed.map(({ file }) => file);
}

/** The live runs that will halt until `rebase`, given the new hashes of some files. */
export async function runsToRebase(project: Project, written: Record<string, string>): Promise<string[]> {
  if (Object.keys(written).length === 0) return [];
  const slugs: string[] = [];
  for (const slug of project.slugs()) {
    try {
      const changed = changedSources(await peekAtRun(project, slug), (file) => written[file]);
      if (changed.some((file) => file in written)) slugs.push(slug);
    } catch {
      // A run that cannot be read is for `doctor` to explain.
    }
  }
  return slugs;
}
