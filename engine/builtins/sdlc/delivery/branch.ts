// The branch that a change is made on, and what git says of the work there.
import { join, relative, resolve } from "pathe";
import { commitOf, git } from "../../../host/git.ts";
import { ensureWorktree } from "../../../host/worktree.ts";
import { MaestroError } from "../../../workflow/errors.ts";
import type { Builtin, BuiltinContext } from "../../builtin.ts";
import { featureOf } from "../feature.ts";
import { changedFiles, isAncestor, short, someOf, uncommitted } from "../workspace/history.ts";
import { type Repo, repoNamed } from "../workspace/repos.ts";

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

export const openBranch: Builtin = async (args, context) => {
  const repo = repoNamed(context.files, args.repo as string | undefined);
  const branch = String(args.branch);
  const feature = context.run && featureOf(args, context);
  const claim = `repos/${repo.name}/branch.json`;
  if (feature && feature.read<{ branch: string }>(claim)?.branch !== branch) {
    if (await tipOf(context.root, { repo_path: repo.path, branch })) {
      const advice = "Rename that branch, or use another slug";
      throw new MaestroError(
        "setup",
        `The branch ${branch} exists in ${repo.name}, and is not this run's`,
        advice,
      );
    }
    feature.write(claim, { branch });
  }
  const work = await openWork(context, repo, branch, args.base as string | undefined);
  return { outputs: { ...work, work, to_project: toProject(context.root, work.folder) } };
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
