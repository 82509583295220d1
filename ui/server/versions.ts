/**
 * Copies of the documents that gates show. A decision records only their hashes, and a reader of the next
 * version wants to see what changed since.
 *
 * @module
 */
import { digest } from "../../engine/base/digest.ts";
import type { Run } from "../../engine/run/run.ts";
import type { State } from "../../engine/run/state.ts";
import { readText, replaceFile, signature } from "../../engine/store/disk.ts";
import type { Project } from "../../engine/store/project.ts";
import { MAX_SHOWN_BYTES } from "../runs.ts";
import { locateShown } from "./shown.ts";

/** Copies each file that an open gate shows, once for each version. */
export function copyShown(project: Project, run: Run): void {
  for (const step of run.cursors) {
    for (const [path, hash] of Object.entries(run.entry(step)!.shown ?? {})) {
      try {
        const copy = copyOf(project, run.state, hash);
        const real = signature(copy) ? undefined : locateShown(project, path);
        if (!real || Deno.statSync(real).size > MAX_SHOWN_BYTES) continue;
        const bytes = Deno.readFileSync(real);
        if (project.files.hash(path) === hash) replaceFile(copy, bytes);
      } catch {
        // The file is gone, or the disk is read-only. The page then compares with what it showed.
      }
    }
  }
}

/** What a file said at the last decision that covered it, if that was copied. */
export function decidedText(project: Project, state: State, path: string): string | undefined {
  const hash = state.gates.findLast(({ shown }) => shown?.[path])?.shown?.[path];
  return hash && readText(copyOf(project, state, hash));
}

function copyOf(project: Project, { slug }: State, hash: string): string {
  // A ledger comes with a clone, so its hashes are not trusted to be plain names.
  return project.store(`shown/${slug}/${digest(hash)}`);
}
