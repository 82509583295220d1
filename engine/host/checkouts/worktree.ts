/**
 * The checkout in which workers change one branch: making it, finding it and removing it.
 *
 * @module
 */
import { dirname, join, relative } from "pathe";
import { describeError, MaestroError } from "../../base/errors.ts";
import { someOf } from "../../base/text.ts";
import type { Worktree } from "../../run/state.ts";
import type { WorktreeRequest } from "../../run/tasks/isolation.ts";
import { gitEntryIn, NESTED_CHECKOUTS } from "../../store/checkouts.ts";
import { isWithin } from "../environment.ts";
import { commitOf, git, isAncestor, tryGit } from "../git.ts";
import { makeClone } from "./clone.ts";
import { removeFolder } from "./copy.ts";
import { followRemote, publishedTip } from "./follow.ts";
import { checkoutMode, checkoutName, type CheckoutSite, findCheckout, placeForCheckout } from "./place.ts";
import { copyIgnored, fillCheckout, hideRunFiles } from "./prepare.ts";
import { followProject } from "./relocate.ts";
import { type Repository, repositoryAt } from "./repository.ts";
import { syncClone } from "./sync_clone.ts";
import { UNPUSHED, unpushedSubmodules, unsavedIn } from "./unsaved.ts";

/** The committer of the commits that Maestro makes for testing, which are nobody's work. */
export const OWN_EMAIL = "maestro@localhost";

/** Git fails when one repository gains two worktrees at once. */
let queue: Promise<unknown> = Promise.resolve();

/**
 * Gives the checkout of a branch, making whatever is missing. A branch that exists, here or on a remote,
 * keeps its commits.
 *
 * @throws {MaestroError} If there is no such repository or commit, the branch is checked out elsewhere, or the
 * run has worked on it and this clone lacks it.
 */
export function ensureWorktree(site: CheckoutSite, request: WorktreeRequest): Promise<Worktree> {
  const made = queue.then(() => makeWorktree(site, request));
  queue = made.catch(() => {});
  return made;
}

async function makeWorktree(site: CheckoutSite, request: WorktreeRequest): Promise<Worktree> {
  const { root } = site;
  const repository = await repositoryAt(root, request.repo);
  const { repo, top, prefix } = repository;
  const wanted = request.base || "HEAD";
  const start = await commitOf(root, repo, wanted);
  if (!start) {
    const advice = wanted === "HEAD" ? "Make a first commit" : 'Fetch it, or change the step\'s "base" input';
    throw new MaestroError("setup", `Cannot start a worktree: "${repo}" has no commit "${wanted}"`, advice);
  }
  let { branch } = request;
  let folder = await findWorktree(site, repository, branch);
  const { holds } = request;
  if (holds && !await isAncestor(root, repo, holds, `refs/heads/${branch}`)) {
    await followBranch(site, repository, branch, holds);
  }
  const inPlace = !folder && checkoutMode(site) === "in-place" && !request.apart;
  if (inPlace && request.unnamed) branch = await git(root, repo, ["branch", "--show-current"]) || branch;

  const made = await ensureBranch(root, repo, { ...request, branch }, start);
  try {
    if (inPlace) await switchTo(root, repo, branch);
    // The list of ignored files to bring along may have grown.
    else if (folder) await copyIgnored(root, top, folder);
    else folder = await addCheckout(site, repository, request);
  } catch (error) {
    if (made) await tryGit(root, repo, ["branch", "-D", branch]);
    throw error;
  }
  const tip = (await commitOf(root, repo, `refs/heads/${branch}`))!;
  const shared = await tryGit(root, repo, ["merge-base", start, tip]);
  return {
    path: relative(root, folder ?? top) || ".",
    repo,
    branch,
    base: shared.ok ? shared.stdout : start,
    tip,
    ...(prefix && { prefix }),
    ...(made && { made }),
  };
}

export function worktreeName(root: string, { top }: Repository, branch: string): string {
  return checkoutName(relative(root, top), branch);
}

/** The absolute folder of a branch's checkout, if it has one. The repository then has all of its commits. */
export async function findWorktree(
  site: CheckoutSite,
  repository: Repository,
  branch: string,
): Promise<string | undefined> {
  await followProject(site);
  const folder = findCheckout(site, worktreeName(site.root, repository, branch));
  if (folder && gitEntryIn(folder) === "folder") await syncClone(site.root, repository.repo, folder, branch);
  return folder;
}

/** Takes up what another clone has pushed to a run's branch. */
export async function followBranch(
  site: CheckoutSite,
  repository: Repository,
  branch: string,
  holds?: string,
): Promise<void> {
  const folder = await findWorktree(site, repository, branch);
  await followRemote(site.root, repository, { branch, holds, folder });
  // A checkout that is a clone now has more than the repository.
  await findWorktree(site, repository, branch);
}

/** Gives whether the branch is a new one. */
async function ensureBranch(
  root: string,
  repo: string,
  { branch, earlier, holds, from, fresh }: WorktreeRequest,
  start: string,
): Promise<boolean> {
  if (
    branch.startsWith("-") || !(await tryGit(root, repo, ["check-ref-format", `refs/heads/${branch}`])).ok
  ) {
    const advice = 'Change the step\'s "branch" input';
    throw new MaestroError("setup", `"${branch}" cannot name a git branch`, advice);
  }
  if (await commitOf(root, repo, `refs/heads/${branch}`)) return false;
  const published = fresh ? undefined : await publishedTip(root, repo, branch);
  if (earlier !== undefined && (!published || (holds && !await commitOf(root, repo, holds)))) {
    throw new MaestroError(
      "setup",
      `This run has work on the branch ${branch}, which this clone of "${repo}" lacks`,
      `Push it first from the clone that has it, and fetch it here. To go on without that work: git branch ${branch} ${start}`,
    );
  }
  const origin = published ?? (from && await commitOf(root, repo, `refs/heads/${from}`) || start);
  await git(root, repo, ["branch", "--no-track", branch, origin]);
  return !published;
}

async function switchTo(root: string, repo: string, branch: string): Promise<void> {
  if (await git(root, repo, ["branch", "--show-current"]) === branch) return;
  await git(root, repo, ["switch", "-q", "--no-guess", branch]);
}

async function addCheckout(
  site: CheckoutSite,
  repository: Repository,
  request: WorktreeRequest,
): Promise<string> {
  const { root } = site;
  const { repo, top } = repository;
  const { branch, earlier } = request;
  const name = worktreeName(root, repository, branch);
  // The steps of such a run have this very path among their inputs.
  const nested = earlier?.startsWith(`${NESTED_CHECKOUTS}/`);
  const folder = nested ? join(root, NESTED_CHECKOUTS, name) : placeForCheckout(site, name);
  // Git may still list one whose folder was deleted.
  await tryGit(root, repo, ["worktree", "remove", folder]);
  if (checkoutMode(site) === "clone" && !request.apart) await makeClone(root, top, folder);
  else {
    const added = await tryGit(root, repo, ["worktree", "add", "-q", "--no-checkout", folder, branch]);
    if (!added.ok) {
      const advice = /already (checked out|used)/.test(added.stderr)
        ? 'Switch that checkout to another branch, or change the step\'s "branch" input'
        : undefined;
      throw new MaestroError("setup", `Cannot make a worktree of "${branch}": ${added.stderr}`, advice);
    }
  }
  try {
    await fillCheckout(root, top, folder, [branch]);
    if (isWithin(top, root)) await hideRunFiles(root, join(folder, relative(top, root)));
  } catch (cause) {
    await discardCheckout(root, repo, folder);
    throw new MaestroError(
      "setup",
      `Cannot prepare a checkout of "${branch}": ${describeError(cause)}`,
      cause instanceof MaestroError && cause.advice
        ? undefined
        : "Make that filter or submodule work in a fresh checkout, or set checkouts.mode to in-place",
      { cause },
    );
  }
  return folder;
}

/** Makes a checkout that of a branch which has been renamed to `branch`. Gives its new folder. */
export async function renameCheckout(
  root: string,
  repository: Repository,
  folder: string,
  branch: string,
): Promise<string> {
  const moved = join(dirname(folder), worktreeName(root, repository, branch));
  // Git's own move refuses a worktree that has a submodule.
  Deno.renameSync(folder, moved);
  if (gitEntryIn(moved) === "file") await git(root, repository.repo, ["worktree", "repair", moved]);
  else await git(root, moved, ["branch", "-M", branch]);
  return moved;
}

/** Why a checkout cannot go without losing work that is in no commit of the repository, if it cannot. */
export async function workOnlyIn(root: string, top: string, folder: string): Promise<string | undefined> {
  const changes = await unsavedIn(root, top, folder);
  if (changes.length) return `it has uncommitted changes (${someOf(changes)})`;
  const submodules = await unpushedSubmodules(root, folder);
  if (submodules.length) return `the submodule ${someOf(submodules)} has ${UNPUSHED}`;
  const saved = gitEntryIn(folder) === "folder"
    ? ["--branches", "--glob=refs/stash*", "--not", "--alternate-refs", "--remotes", "--glob=refs/maestro/*"]
    : ["--not", "--branches", "--remotes", "--tags"];
  return await git(root, folder, ["rev-list", "-1", "HEAD", ...saved])
    ? "it has commits that are on no branch of the repository"
    : undefined;
}

/** Removes a branch's checkout, unless that would lose work. The branch stays. */
export async function removeWorktree(site: CheckoutSite, repo: string, branch: string): Promise<boolean> {
  const repository = await repositoryAt(site.root, repo);
  const folder = await findWorktree(site, repository, branch);
  if (!folder || await workOnlyIn(site.root, repository.top, folder)) return false;
  await discardCheckout(site.root, repo, folder);
  return true;
}

/** Removes a checkout, whatever it holds. Git's own check would refuse any that has a submodule. */
export async function discardCheckout(root: string, repo: string, folder: string): Promise<void> {
  if (gitEntryIn(folder) === "file") await git(root, repo, ["worktree", "remove", "--force", folder]);
  else removeFolder(folder);
}
