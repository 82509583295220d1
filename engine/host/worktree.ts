import { join, normalize, relative, resolve } from "pathe";
import type { Worktree } from "../run/state.ts";
import { digest } from "../base/digest.ts";
import { MaestroError } from "../base/errors.ts";
import { isWithin } from "./environment.ts";
import { commitOf, git, tryGit } from "./git.ts";

export const WORKTREES = ".maestro/local/worktrees";

/** The committer of the merges that Maestro makes for testing, which are nobody's work. */
export const OWN_EMAIL = "maestro@localhost";

/** Few enough paths for one command line on any system. */
const PATHS_PER_CALL = 100;

export interface WorktreeRequest {
  /** A folder of the repository, relative to the project. */
  repo: string;
  branch: string;
  /** Where a new branch starts. @default "HEAD" */
  base?: string;
}

/** Git fails when one repository gains two worktrees at once. */
let queue: Promise<unknown> = Promise.resolve();

/**
 * Gives the worktree of a branch, making whatever is missing. A branch that exists, here or on a remote,
 * keeps its commits.
 *
 * @throws {MaestroError} If there is no such repository or commit, or the branch is checked out elsewhere.
 */
export function ensureWorktree(root: string, request: WorktreeRequest): Promise<Worktree> {
  const made = queue.then(() => makeWorktree(root, request));
  queue = made.catch(() => {});
  return made;
}

async function makeWorktree(root: string, request: WorktreeRequest): Promise<Worktree> {
  const { branch } = request;
  const repo = relative(root, resolve(root, request.repo)) || ".";
  const top = await repositoryTop(root, repo);
  if (
    branch.startsWith("-") || !(await tryGit(root, repo, ["check-ref-format", `refs/heads/${branch}`])).ok
  ) {
    throw new MaestroError(
      "setup",
      `"${branch}" cannot name a git branch`,
      'Change the step\'s "branch" input',
    );
  }
  const wanted = request.base || "HEAD";
  const start = await commitOf(root, repo, wanted);
  if (!start) {
    const advice = wanted === "HEAD" ? "Make a first commit" : 'Fetch it, or change the step\'s "base" input';
    throw new MaestroError("setup", `Cannot start a worktree: "${repo}" has no commit "${wanted}"`, advice);
  }

  const hash = digest(`${relative(root, top)}\n${branch}`).slice(0, 8);
  const name = `${branch.replace(/[^\w.-]+/g, "-").slice(-48)}-${hash}`;
  const path = `${WORKTREES}/${name}`;
  const folder = join(root, path);
  if (!isCheckout(folder)) {
    // Git may still list one whose folder was deleted.
    await tryGit(root, repo, ["worktree", "remove", folder]);
    const target = await commitOf(root, repo, `refs/heads/${branch}`)
      ? [folder, branch]
      : ["-b", branch, folder, await publishedTip(root, repo, branch) ?? start];
    const added = await tryGit(root, repo, ["worktree", "add", "-q", ...target]);
    if (!added.ok) {
      const advice = 'Switch that checkout to another branch, or change the step\'s "branch" input';
      throw new MaestroError("setup", `Cannot make a worktree of "${branch}": ${added.stderr}`, advice);
    }
    if (isWithin(top, root)) await hideRunFiles(root, join(folder, relative(top, root)));
  }
  const shared = await tryGit(root, repo, ["merge-base", start, `refs/heads/${branch}`]);
  return { path, repo, branch, base: shared.ok ? shared.stdout : start };
}

async function repositoryTop(root: string, repo: string): Promise<string> {
  const advice = 'Run "git init" there, or change the step\'s "repo_path" input';
  const found = await tryGit(root, repo, ["rev-parse", "--show-toplevel"]);
  if (!found.ok) {
    throw new MaestroError("setup", `Cannot make a worktree of "${repo}": ${found.stderr}`, advice);
  }
  const top = normalize(found.stdout);
  if (!isWithin(root, resolve(root, repo)) || !(isWithin(root, top) || isWithin(top, root))) {
    throw new MaestroError("setup", `Cannot make a worktree of "${repo}": it is outside the project`);
  }
  return top;
}

export function isCheckout(folder: string): boolean {
  try {
    return Deno.statSync(join(folder, ".git")).isFile;
  } catch {
    return false;
  }
}

/** Where a remote has the branch, as it does when another clone began the work. */
async function publishedTip(root: string, repo: string, branch: string): Promise<string | undefined> {
  const format = ["--count=1", "--sort=-committerdate", "--format=%(objectname)"];
  return await git(root, repo, ["for-each-ref", ...format, `refs/remotes/*/${branch}`]) || undefined;
}

/** Makes git blind to the worktree's copy of the ledgers, without touching the repository's settings. */
async function hideRunFiles(root: string, project: string): Promise<void> {
  const runs = join(project, ".maestro/runs");
  Deno.mkdirSync(runs, { recursive: true });
  const tracked = (await git(root, runs, ["ls-files", "-z"])).split("\0").filter(Boolean);
  while (tracked.length) {
    await git(root, runs, ["update-index", "--skip-worktree", "--", ...tracked.splice(0, PATHS_PER_CALL)]);
  }
  Deno.writeTextFileSync(join(runs, ".gitignore"), "*\n");
}
