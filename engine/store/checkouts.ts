/**
 * Where a project's checkouts lie, and how one leads back to its project.
 *
 * @module
 */
import { dirname, relative, resolve } from "pathe";

/** The default folder, beside the repository. Inside it, tools would find the project's files, and the reverse. */
export const CHECKOUTS = ".maestro-worktrees";

/** Where runs of version 0.1 have theirs. */
export const NESTED_CHECKOUTS = ".maestro/local/worktrees";

/** Beside a project's checkouts, and holds the way to it. The binary may read `.maestro` in any folder above. */
export const OWNER_FILE = ".maestro/project";

/** Only the parent of a folder with such a name is asked for its owner, so other paths cost no look at the disk. */
const CHECKOUT_NAME = /-[0-9a-f]{8}(?=\/|$)/g;

/** The checkout of Maestro's that an absolute path lies in, and the root of the project that it was made for. */
export function checkoutAround(path: string): { checkout: string; root: string } | undefined {
  for (const { index, 0: ending } of path.matchAll(CHECKOUT_NAME)) {
    const checkout = path.slice(0, index + ending.length);
    const folder = dirname(checkout);
    if (folder.endsWith(`/${NESTED_CHECKOUTS}`)) {
      return { checkout, root: folder.slice(0, -NESTED_CHECKOUTS.length - 1) };
    }
    try {
      return { checkout, root: resolve(folder, Deno.readTextFileSync(`${folder}/${OWNER_FILE}`).trim()) };
    } catch {
      // With no owner file that can be read, this folder is not a checkout.
    }
  }
}

/** The default folder for the checkouts of all projects beside this one, relative to `root`. */
export function sharedCheckoutsFolder(root: string): string {
  return relative(root, resolve(outermostCheckout(root), "..", CHECKOUTS));
}

/** The top of the repository that holds `root`; from a submodule or a nested worktree, of the one around that. */
export function outermostCheckout(root: string): string {
  let found = root;
  for (let folder = root; dirname(folder) !== folder; folder = dirname(folder)) {
    const kind = gitEntryIn(folder);
    if (kind === "folder") return folder;
    if (kind) found = folder;
  }
  return found;
}

/** Asks about `HEAD`, which is all that the compiled binary may know of a folder above it. */
export function gitEntryIn(folder: string): "folder" | "file" | undefined {
  try {
    Deno.lstatSync(`${folder}/.git/HEAD`);
    return "folder";
  } catch (error) {
    // In a worktree or a submodule, `.git` is a file.
    return (error as { code?: string }).code === "ENOTDIR" ? "file" : undefined;
  }
}
