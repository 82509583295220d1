import { exists } from "../engine/store/project.ts";

/**
 * Whether this call runs inside a harness's own sandbox, where git cannot make a worktree and no second sandbox
 * can start. Such a sandbox is known by what it does: it makes `.git` read-only.
 */
export function isConfined(root: string): boolean {
  if (!exists(`${root}/.git`)) return false;
  try {
    Deno.openSync(Deno.statSync(`${root}/.git`).isFile ? `${root}/.git` : `${root}/.git/HEAD`, {
      write: true,
    }).close();
    return false;
  } catch (error) {
    return !(error instanceof Deno.errors.NotFound);
  }
}
