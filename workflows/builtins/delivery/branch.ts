// The branch that a change is made on, and what git says of the work there.
import { join, relative, resolve } from "pathe";
import {
  type Builtin,
  type BuiltinContext,
  commitOf,
  ensureWorktree,
  git,
  MaestroError,
  tryGit,
  WORKTREES,
} from "../../../engine/pack.ts";
import { type Feature, featureOf } from "../feature.ts";
import { changedFiles, isAncestor, PRODUCT_PATHS, short, someOf, uncommitted } from "../workspace/history.ts";
import { type Repo, repoNamed } from "../workspace/repos.ts";
import { stackSkills } from "./specialists.ts";

/** What `open_branch` gives, and the other built-ins take as `work`. */
export type Work = {
  repo: string;
  repo_path: string;
  branch: string;
  base: string;
  /** Where the repository's files are: the worktree, or the project's folder in it. */
  folder: string;
};

export async function openWork(
  context: BuiltinContext,
  repo: Repo,
  branch: string,
  from?: string,
): Promise<Work> {
  const { root } = context;
  const request = { repo: repo.path, branch, base: from };
  const { path, base } = await context.exclusive("worktrees", () => ensureWorktree(root, request));
  const prefix = await git(root, repo.path, ["rev-parse", "--show-prefix"]);
  return { repo: repo.name, repo_path: repo.path, branch, base, folder: join(path, prefix, ".") };
}

export function tipOf(
  root: string,
  { repo_path, branch }: Pick<Work, "repo_path" | "branch">,
): Promise<string | undefined> {
  return commitOf(root, repo_path, `refs/heads/${branch}`);
}

/** The way from a folder back to the project, for a script that runs there and reads a run's file. */
export function toProject(root: string, folder: string): string {
  return relative(resolve(root, folder), root);
}

function claimOf(repo: string): string {
  return `repos/${repo}/branch.json`;
}

/** The branch that this run made in a repository, if any. */
export function claimedBranch(feature: Feature, repo: string): string | undefined {
  return feature.read<{ branch: string }>(claimOf(repo))?.branch;
}

export const openBranch: Builtin = async (args, context) => {
  const repo = repoNamed(context.files, args.repo as string | undefined);
  const branch = String(args.branch);
  const feature = context.run && featureOf(args, context);
  if (feature && claimedBranch(feature, repo.name) !== branch) {
    await requireFreeName(context.root, repo, branch);
    feature.write(claimOf(repo.name), { branch });
  }
  const work = await openWork(context, repo, branch, args.base as string | undefined);
  const skills = stackSkills(context.files, work.folder);
  const edits = await uncommitted(context.root, repo.path, PRODUCT_PATHS);
  const left_out = edits.length
    ? `The branch was made without your uncommitted changes to ${someOf(edits)}.`
    : "";
  return { outputs: { ...work, work, skills, left_out, to_project: toProject(context.root, work.folder) } };
};

/** A remote's branch counts too: the worktree would start from it, and take in someone else's commits. */
async function requireFreeName(root: string, { name, path }: Repo, branch: string): Promise<void> {
  const refs = ["for-each-ref", "--count=1", "--format=%(refname:short)"];
  const taken =
    (await tryGit(root, path, [...refs, `refs/heads/${branch}`, `refs/remotes/*/${branch}`])).stdout;
  if (taken) {
    const advice = "Rename that branch, or use another slug";
    throw new MaestroError("setup", `The branch ${taken} exists in ${name}, and is not this run's`, advice);
  }
  const [prefix] = branch.split("/");
  if (await tipOf(root, { repo_path: path, branch: prefix })) {
    throw new MaestroError(
      "setup",
      `Git cannot make the branch ${branch} while ${name} has one called ${prefix}`,
      "Rename that branch, and start the run over",
    );
  }
}

/** Removes Maestro's worktree of a branch. Git refuses while it holds a change or a file that is not ignored. */
export async function removeWorktree(root: string, repo_path: string, branch: string): Promise<boolean> {
  const listed = (await git(root, repo_path, ["worktree", "list", "--porcelain"])).split("\n\n");
  const path = listed.map((entry) => entry.split("\n"))
    .find((lines) => lines.includes(`branch refs/heads/${branch}`))?.[0].slice("worktree ".length);
  if (!path?.startsWith(`${join(root, WORKTREES)}/`)) return false;
  return (await tryGit(root, repo_path, ["worktree", "remove", path])).ok;
}

/** @throws {MaestroError} If the branch is no longer at the commit that was checked. */
export async function requireTip(root: string, work: Work, commit: string): Promise<void> {
  if (await tipOf(root, work) === commit) return;
  throw new MaestroError(
    "transition",
    `${work.branch} is no longer at ${short(commit)}, the commit that was checked`,
  );
}

export const closeBranch: Builtin = async (args, { root }) => {
  const work = args.work as Work;
  if (args.commit) await requireTip(root, work, String(args.commit));
  return { outputs: { removed: await removeWorktree(root, work.repo_path, work.branch) } };
};

export const branchCommitted: Builtin = async (args, { root }) => {
  const work = args.work as Work;
  const { branch, base, folder } = work;
  const [commit = "", checkedOut, changes] = await Promise.all([
    tipOf(root, work),
    git(root, folder, ["branch", "--show-current"]),
    uncommitted(root, folder),
  ]);
  const changed = await changedFiles(root, folder, [base, commit], []) ?? [];
  const complaints = [
    checkedOut !== branch && `${folder} is not on the branch ${branch}: switch back to it`,
    changes.length > 0 &&
    `${folder} has uncommitted changes (${someOf(changes)}): commit, ignore or delete them`,
    !await isAncestor(root, folder, base, commit)
      ? `${branch} no longer starts from ${short(base)}: put its history back`
      : !changed.length && `${branch} changes nothing: commit the work there, in ${folder}`,
  ].filter((complaint) => typeof complaint === "string");
  return { outputs: { commit, file_count: changed.length }, complaints };
};
