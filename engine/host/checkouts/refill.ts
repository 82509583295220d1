/**
 * Git moves a checkout and leaves its submodules behind. Tests would then run on the old ones, and the next commit
 * would undo the upgrade.
 *
 * @module
 */
import { join, normalize } from "pathe";
import { gitEntryIn } from "../../store/checkouts.ts";
import { commitOf, git, gitPaths } from "../git.ts";
import { removeFolder } from "./copy.ts";
import { fillSubmodules, submodulesOf } from "./prepare.ts";
import { repositoryAt } from "./repository.ts";
import { hasOwnCommits, unsavedIn } from "./unsaved.ts";

/**
 * Gives a checkout that has just moved the submodules of its new commit. One that holds work stays as it is, and so
 * do all in the user's own checkout.
 *
 * @param within The checkout, or a folder in it.
 * @throws {MaestroError} If a submodule that the user has cannot be fetched.
 */
export async function refillSubmodules(root: string, repo: string, within: string): Promise<void> {
  const { top: source } = await repositoryAt(root, repo);
  const folder = normalize(await git(root, within, ["rev-parse", "--show-toplevel"]));
  if (folder === source) return;
  const wanted = new Map((await submodulesOf(root, folder)).map(({ path, commit }) => [path, commit]));
  // One that the commit has dropped is now an untracked repository, which git lists as a folder.
  const untracked = await gitPaths(root, folder, ["ls-files", "-z", "--others", "--exclude-standard"]);
  const dropped = untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  for (const path of [...wanted.keys(), ...dropped]) {
    const inner = join(folder, path);
    const head = gitEntryIn(inner) && await commitOf(root, inner, "HEAD");
    if (!head || head === wanted.get(path) || !await wasCommitted(root, folder, path, head)) continue;
    if (await hasOwnCommits(root, inner) || (await unsavedIn(root, inner, inner)).length) continue;
    removeFolder(inner);
    if (wanted.has(path)) Deno.mkdirSync(inner);
  }
  await fillSubmodules(root, source, folder);
}

/** Whether any commit had a submodule at `head`. If none did, someone has put it there on purpose. */
async function wasCommitted(root: string, folder: string, path: string, head: string): Promise<boolean> {
  const search = [
    "log",
    "-1",
    "--format=%H",
    "--reflog",
    "--ignore-submodules=none",
    `--find-object=${head}`,
  ];
  return await git(root, folder, ["--literal-pathspecs", ...search, "HEAD", "--", path]) !== "";
}
