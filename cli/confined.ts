/**
 * Whether this call runs inside a harness's own sandbox, where git cannot make a worktree and no second sandbox
 * can start. Such a sandbox is known by what it does: it makes `.git` read-only.
 */
export function isConfined(root: string): boolean {
  try {
    Deno.openSync(Deno.statSync(`${root}/.git`).isFile ? `${root}/.git` : `${root}/.git/HEAD`, {
      write: true,
    }).close();
    return false;
  } catch (error) {
    // A mount says EROFS, and macOS EPERM. A file that is merely someone else's says EACCES.
    return /\(os error (?:30|1)\)/.test(String(error));
  }
}
