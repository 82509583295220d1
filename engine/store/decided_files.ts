/**
 * Copies of the files that were decided on. A decision records only their hashes, and a reader of the next
 * version wants to see what changed since.
 *
 * @module
 */
import { digest } from "../base/digest.ts";
import { own } from "../base/json.ts";
import { wasShown } from "../run/paths.ts";
import type { GateDecision, State } from "../run/state.ts";
import { readText, replaceFile, signature } from "./disk.ts";
import type { Project } from "./project.ts";

const MAX_COPIED_BYTES = 4 * 2 ** 20;

/** Copies each file that a decision covers, once for each version. */
export async function copyDecided(
  project: Project,
  state: State,
  { shown = {} }: GateDecision,
): Promise<void> {
  const { files } = project;
  for (const [path, hash] of Object.entries(shown)) {
    try {
      const copy = copyOf(project, state, hash);
      const real = wasShown(hash) && !signature(copy) && files.locate(path);
      if (!real || Deno.statSync(real).size > MAX_COPIED_BYTES) continue;
      const bytes = Deno.readFileSync(real);
      if (await files.withHashes([path], () => files.hash(path)) === hash) replaceFile(copy, bytes);
    } catch {
      // The decision stands without a copy. The page then compares with what it showed.
    }
  }
}

/** What a file said at the last decision that covered it, if that was made in this checkout. */
export function decidedText(project: Project, state: State, path: string): string | undefined {
  const hash = own(state.gates.findLast(({ shown }) => own(shown, path))?.shown, path);
  return hash && readText(copyOf(project, state, hash));
}

function copyOf(project: Project, { slug }: State, hash: string): string {
  // A ledger comes with a clone, so its hashes are not trusted to be plain names.
  return project.store(`shown/${slug}/${digest(hash)}`);
}
