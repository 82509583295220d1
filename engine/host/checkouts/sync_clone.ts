/**
 * Keeping a clone's branch and the repository's the same.
 *
 * @module
 */
import { join } from "pathe";
import { MaestroError } from "../../base/errors.ts";
import { commitOf, git, gitFolders, isAncestor, tryGit } from "../git.ts";
import { FETCH, SYNCED } from "./clone.ts";
import { copyMissing } from "./copy.ts";
import { moveWithSubmodules } from "./move.ts";

/**
 * Brings a clone's commits into the repository's branch, or those that a person added there into the clone.
 *
 * @throws {MaestroError} If both have moved, or git refuses.
 */
export async function syncClone(root: string, repo: string, folder: string, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const [inRepository, inClone, synced] = await Promise.all([
    commitOf(root, repo, ref),
    commitOf(root, folder, ref),
    commitOf(root, folder, SYNCED),
  ]);
  if (!inClone || (inClone === inRepository && inClone === synced)) return;
  if (inRepository && inClone === synced) {
    const checkOut = () => git(root, folder, ["checkout", "-q", "-B", branch, inRepository]);
    await moveWithSubmodules(root, repo, folder, `HEAD..${inRepository}`, checkOut);
  } else if (
    !inRepository || inRepository === synced || await isAncestor(root, folder, inRepository, inClone)
  ) {
    const fetched = await tryGit(root, repo, [...FETCH, folder, `+${ref}:${ref}`]);
    if (!fetched.ok) {
      const advice = `If ${branch} is checked out in "${repo}", switch to another branch`;
      throw new MaestroError("setup", `Cannot take the commits in ${folder}: ${fetched.stderr}`, advice);
    }
    const { common } = await gitFolders(root, repo);
    await copyMissing(root, join(folder, ".git/lfs/objects"), join(common, "lfs/objects"));
  } else {
    throw new MaestroError(
      "transition",
      `${branch} has new commits both in "${repo}" and in the checkout ${folder}`,
      `In that checkout, run: git merge ${inRepository}`,
    );
  }
  await git(root, folder, ["update-ref", SYNCED, ref]);
}
