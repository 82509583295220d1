// Merges each verified commit with its base or the user's branch, in a worktree that exists only to be tested.
import {
  type Builtin,
  type BuiltinContext,
  commitOf,
  git,
  gitPaths,
  type Json,
  MaestroError,
  moveWithSubmodules,
  OWN_EMAIL,
  removeWorktree,
  someOf,
  tryGit,
  type Values,
} from "../../../engine/pack.ts";
import { type Feature, featureOf } from "../feature.ts";
import { baseCommit } from "../forge/origin.ts";
import { readSealed } from "../stored.ts";
import { changedFiles, headOf, short } from "../workspace/history.ts";
import { forEachRepo, repoNamed, reposOf } from "../workspace/repos.ts";
import { trustedCommands } from "../workspace/trusted_commands.ts";
import { claimedBranch } from "./branch.ts";
import { checksFor } from "./checks.ts";
import { type BuildManifest, MANIFEST } from "./manifest.ts";
import type { Implementation } from "./pool.ts";
import { codeVariables, INTEGRATION } from "./qa_files.ts";
import { openWork, toProject } from "./work.ts";

export type MergedRepo = {
  name: string;
  folder: string;
  /** The user's commit, the verified one, and the merge of the two. */
  target: string;
  commit: string;
  merged: string;
  /** Whether the merge is other code than was verified, and so must be tested again. */
  differs: boolean;
  conflicts: string[];
};

const AS_MAESTRO = ["-c", "user.name=Maestro", "-c", `user.email=${OWN_EMAIL}`];
const MERGE = ["merge", "--ff", "--no-edit", "--no-gpg-sign", "--no-verify-signatures", "--end-of-options"];

export const mergeForTest: Builtin<
  { slug?: string; sha256: string },
  { sha256: string; folders: Values; variables: Values; exports: string; retest: Json[]; conflicts: string }
> = async (args, context) => {
  const feature = featureOf(args, context);
  const { repositories } = readSealed<BuildManifest>(
    context.files,
    feature.path(MANIFEST),
    args.sha256,
  );
  const repos = await forEachRepo(
    repositories,
    (repo) => merge(context, feature, repo),
  );
  const retest = [];
  for (const [index, { name, folder, merged, differs }] of repos.entries()) {
    if (!differs) continue;
    const { path, base } = repositories[index];
    const checks = await checksFor(context, path, await trustedCommands(context, name, base));
    retest.push({
      name,
      path,
      folder,
      commit: merged,
      ...checks,
      to_project: toProject(context.root, folder),
    });
  }
  const conflicted = repos.filter(({ conflicts }) => conflicts.length);
  return {
    outputs: {
      sha256: feature.write(INTEGRATION, { repos }),
      retest,
      ...codeVariables(
        repos.map(({ name, folder }, index) => ({ name, folder, path: repositories[index].path })),
      ),
      folders: Object.fromEntries(repos.map(({ name, folder }) => [name, folder])),
      conflicts: conflicted.map(describeConflict).join("\n"),
    },
  };
};

export const dropWorktrees: Builtin<{ slug?: string }, { removed: Json[] }> = async (args, context) => {
  const { files, root } = context;
  const feature = featureOf(args, context);
  const integration = integrationBranch(feature);
  const removed: string[] = [];
  for (const { name, merged } of feature.read<{ repos: MergedRepo[] }>(INTEGRATION)?.repos ?? []) {
    const { path } = repoNamed(files, name);
    if (await commitOf(root, path, integration) !== merged) continue;
    if (await removeWorktree(context, path, integration)) {
      await git(root, path, ["branch", "-D", integration]);
    }
  }
  for (const { name, path } of reposOf(files)) {
    const branch = claimedBranch(context, feature, name);
    if (branch && await removeWorktree(context, path, branch)) removed.push(branch);
  }
  return { outputs: { removed } };
};

function integrationBranch({ slug }: Feature): string {
  return `maestro/${slug}/integration`;
}

export function describeConflict({ name, target, conflicts }: MergedRepo): string {
  return `${name} conflicts with commit ${short(target)} in ${someOf(conflicts)}`;
}

async function merge(context: BuiltinContext, feature: Feature, repo: Implementation): Promise<MergedRepo> {
  const { root } = context;
  const { name, commit } = repo;
  const branch = integrationBranch(feature);
  const target = await baseCommit(root, feature, repo) ?? await headOf(root, repo);
  const { folder } = await openWork(context, repo, { branch, base: target, apart: true, fresh: true });
  const move = <Result>(range: string, run: () => Promise<Result>) =>
    moveWithSubmodules(root, repo.path, folder, range, run);
  await move(`HEAD..${target}`, () => git(root, folder, ["checkout", "-q", "--force", "-B", branch, target]));
  await git(root, folder, ["clean", "--quiet", "--force", "-d"]);
  const result = await move(
    `HEAD...${commit}`,
    () => tryGit(root, folder, [...AS_MAESTRO, ...MERGE, commit]),
  );
  const conflicts = result.ok
    ? []
    : await gitPaths(root, folder, ["diff", "--name-only", "--diff-filter=U", "-z"]);
  if (!result.ok) {
    await move(`${commit}..HEAD`, () => tryGit(root, folder, ["merge", "--abort"]));
    if (!conflicts.length) {
      throw new MaestroError("setup", `Cannot merge ${name} for testing: ${result.stderr}`);
    }
  }
  const merged = await git(root, folder, ["rev-parse", "HEAD"]);
  const changed = await changedFiles(root, folder, [commit, merged], ["--", ":/", ":(exclude).maestro"]);
  return { name, folder, target, commit, merged, differs: changed?.length !== 0, conflicts };
}
