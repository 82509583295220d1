// The branch that a change is made on, and where its files are.
import { join, relative, resolve } from "pathe";
import {
  type BuiltinContext,
  checkoutMode,
  type CheckoutSite,
  commitOf,
  ensureWorktree,
  findWorktree,
  MaestroError,
  repositoryAt,
  type WorktreeRequest,
} from "../../../engine/pack.ts";
import { short } from "../workspace/history.ts";
import type { Repo } from "../workspace/repos.ts";

/** What `open_branch` gives, and the other built-ins take as `work`. */
export type Work = {
  repo: string;
  repo_path: string;
  branch: string;
  base: string;
  /** Where the repository's files were when it was opened: the checkout, or the project's folder in it. */
  folder: string;
};

export async function openWork(
  context: BuiltinContext,
  repo: Repo,
  request: Omit<WorktreeRequest, "repo">,
): Promise<Work> {
  const { path, prefix = "", base, branch } = await context.exclusive(
    "worktrees",
    () => ensureWorktree(context, { ...request, repo: repo.path }),
  );
  return { repo: repo.name, repo_path: repo.path, branch, base, folder: join(path, prefix, ".") };
}

/**
 * Where a branch's files are now, which in another clone is not `work.folder`.
 *
 * @throws {MaestroError} If its checkout is gone.
 */
export async function folderOf(site: CheckoutSite, { repo_path, branch }: Work): Promise<string> {
  const repository = await repositoryAt(site.root, repo_path);
  const checkout = await findWorktree(site, repository, branch);
  if (checkout) return relative(site.root, join(checkout, repository.prefix));
  if (checkoutMode(site) === "in-place") return repo_path;
  throw new MaestroError("setup", `The checkout of ${branch} is gone`);
}

export function tipOf(
  root: string,
  { repo_path, branch }: Pick<Work, "repo_path" | "branch">,
): Promise<string | undefined> {
  return commitOf(root, repo_path, `refs/heads/${branch}`);
}

/** Where a branch is, with what a worker has committed in a clone. Empty if it is gone. */
export async function syncedTip(site: CheckoutSite, work: Work): Promise<string> {
  await findWorktree(site, await repositoryAt(site.root, work.repo_path), work.branch);
  return await tipOf(site.root, work) ?? "";
}

/** @throws {MaestroError} If the branch is no longer at the commit that was checked. */
export async function requireTip(site: CheckoutSite, work: Work, commit: string): Promise<void> {
  if (await syncedTip(site, work) === commit) return;
  throw new MaestroError(
    "transition",
    `${work.branch} is no longer at ${short(commit)}, the commit that was checked`,
  );
}

/** The way from a folder back to the project, for a script that runs there and reads a run's file. */
export function toProject(root: string, folder: string): string {
  return relative(resolve(root, folder), root) || ".";
}
