/**
 * Taking up the commits that another clone has added to a run's branch.
 *
 * @module
 */
import { relative } from "pathe";
import { MaestroError } from "../../base/errors.ts";
import { commitOf, git, isAncestor, tryGit } from "../git.ts";
import { moveWithSubmodules } from "./move.ts";
import type { Repository } from "./repository.ts";

/** Where a remote has the branch, as it does when another clone has worked on it. */
export async function publishedTip(root: string, repo: string, branch: string): Promise<string | undefined> {
  const format = ["--count=1", "--sort=-committerdate", "--format=%(objectname)"];
  return await git(root, repo, ["for-each-ref", ...format, `refs/remotes/*/${branch}`]) || undefined;
}

/**
 * Moves a branch and its checkout forward to where a remote has it. Commits that were dropped from it here stay out.
 *
 * @param holds The last commit that the run saw on the branch.
 * @param folder The branch's checkout, if it has one.
 * @throws {MaestroError} If the branch lacks the run's work, and cannot simply move forward to it.
 */
export async function followRemote(
  root: string,
  { repo }: Repository,
  { branch, holds, folder }: { branch: string; holds?: string; folder?: string },
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const [tip, published] = await Promise.all([commitOf(root, repo, ref), publishedTip(root, repo, branch)]);
  if (!tip || !published || await isAncestor(root, repo, published, tip)) return;
  const had = (await tryGit(root, repo, ["rev-list", "--walk-reflogs", ref, "--"])).stdout.split("\n");
  if (had.includes(published)) return;

  const where = folder ? relative(root, folder) : repo;
  if (await isAncestor(root, repo, tip, published)) {
    const isOut = await git(root, folder ?? repo, ["branch", "--show-current"]) === branch;
    const merge = () =>
      tryGit(root, folder ?? repo, ["merge", "-q", "--ff-only", "--no-autostash", published]);
    const moved = isOut
      ? await moveWithSubmodules(root, repo, folder ?? repo, `HEAD..${published}`, merge)
      : await tryGit(root, repo, ["fetch", "-q", "--no-write-fetch-head", ".", `${published}:${ref}`]);
    if (moved.ok) return;
    throw new MaestroError(
      "setup",
      `Cannot bring ${branch} up to ${published.slice(0, 10)}, which another clone pushed: ${moved.stderr}`,
      `Put that right in ${where}, and try again`,
    );
  }
  const isLacking = holds && !had.includes(holds) && await isAncestor(root, repo, holds, published) &&
    !await isAncestor(root, repo, holds, tip);
  if (!isLacking) return;
  throw new MaestroError(
    "setup",
    `${branch} has commits here, and other commits of this run on its remote`,
    `In ${where}, on that branch, run: git merge ${published}`,
  );
}
