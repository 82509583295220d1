import { digest } from "../../engine/base/digest.ts";
import type { StagedChanges } from "./staged_project.ts";
import { loadRun } from "../../engine/runtime/load.ts";
import { Ledger, type Stored } from "../../engine/store/ledger.ts";
import type { Project } from "../../engine/store/project.ts";

/** A run as it stands, read without writing anything, not even a lock. */
export function peekAtRun(project: Project, slug: string): Promise<Stored> {
  const ledger = new Ledger(project, slug);
  ledger.exists();
  return loadRun(ledger, "look");
}

/** The workflow files of a live run that are no longer what it started with. */
export function changedSources(
  { state, plan }: Stored,
  hashOf: (file: string) => string | undefined,
): string[] {
  if (state.run.status !== "running") return [];
  const changed = Object.values(plan?.files ?? {}).flatMap(({ file, sha256, overlays = [] }) => [
    { file, sha256 },
    ...overlays.map(({ file, source }) => ({ file, sha256: digest(source) })),
  ]).filter(({ file, sha256 }) => hashOf(file) !== sha256);
  return changed.map(({ file }) => file);
}

/** The live runs that will halt until `rebase`, once these files have changed. */
export async function runsToRebase(project: Project, written: StagedChanges): Promise<string[]> {
  if (written.size === 0) return [];
  const slugs: string[] = [];
  for (const slug of project.slugs()) {
    try {
      const changed = changedSources(
        await peekAtRun(project, slug),
        (file) => digest(written.get(file) ?? ""),
      );
      if (changed.some((file) => written.has(file))) slugs.push(slug);
    } catch {
      // A run that cannot be read is for `doctor` to explain.
    }
  }
  return slugs;
}
