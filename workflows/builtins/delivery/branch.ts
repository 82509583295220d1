// Opening and closing a change's branch, and what git says of the work there.
import { join } from "pathe";
import {
  branchUseOf,
  type BuiltinContext,
  type BuiltinResult,
  checkoutMode,
  git,
  isAncestor,
  MaestroError,
  ownBranch,
  removeWorktree,
  repositoryAt,
  someOf,
  tryGit,
  unsavedIn,
} from "../../../engine/pack.ts";
import { type Feature, featureOf } from "../feature.ts";
import { commitPattern, misnamedCommits } from "../forge/conventions.ts";
import { originOf } from "../forge/origin.ts";
import { changedFiles, short, uncommitted, WHOLE_PRODUCT } from "../workspace/history.ts";
import { type Repo, repoNamed } from "../workspace/repos.ts";
import { stackSkills } from "./specialists.ts";
import { noteUserEdits } from "./stray_edits.ts";
import { folderOf, openWork, requireTip, tipOf, toProject, type Work } from "./work.ts";

/** `start` tells a run from the one that it replaced with `init --force`. */
type Claim = { branch: string; start?: number };

function claimOf(repo: string): string {
  return `repos/${repo}/branch.json`;
}

/** The branch that this run made in a repository, if any. */
export function claimedBranch({ run }: BuiltinContext, feature: Feature, repo: string): string | undefined {
  const branch = feature.read<Claim>(claimOf(repo))?.branch;
  return branch && run ? ownBranch(run.state, branch) : branch;
}

export async function openBranch(
  args: { repo?: string; branch: string; base?: string },
  context: BuiltinContext,
): Promise<
  BuiltinResult<
    Work & {
      work: Work;
      skills: string[];
      left_out: string;
      to_project: string;
      commit: string;
      commit_pattern: string;
    }
  >
> {
  const { root, run, files } = context;
  const repo = repoNamed(files, args.repo);
  const branch = run ? ownBranch(run.state, args.branch) : args.branch;
  const edits = await uncommitted(root, repo.path, WHOLE_PRODUCT);
  const inPlace = checkoutMode(context) === "in-place";
  const uses = Object.values(run?.state.steps ?? {}).map(branchUseOf)
    .filter((use) => use?.branch === branch && use.repo === repo.path);
  let earlier = uses[0]?.path;
  if (run && earlier === undefined) {
    const feature = featureOf({}, context);
    const start = run.state.run.first_serial ?? 0;
    const isOwn = claimedBranch(context, feature, repo.name) === branch;
    if (branch && !isOwn) await requireFreeName(root, repo, branch);
    const claim = feature.read<Claim>(claimOf(repo.name));
    // A loop may have cleared the steps that opened it.
    if (isOwn && (claim?.start ?? 0) === start) earlier = "";
    else if (inPlace && edits.length) {
      const advice = "Commit or stash them, and start the run over";
      throw new MaestroError("setup", `Cannot work in place beside your changes to ${someOf(edits)}`, advice);
    } else await noteUserEdits(context, feature, repo);
  }
  const work = await openWork(context, repo, {
    branch,
    base: args.base,
    earlier,
    holds: uses.findLast((use) => use?.tip)?.tip,
    fresh: run && earlier === undefined,
  });
  if (run) {
    featureOf({}, context).write(claimOf(repo.name), { branch, start: run.state.run.first_serial ?? 0 });
  }
  const left_out = edits.length && !inPlace
    ? `The branch was made without your uncommitted changes to ${someOf(edits)}.`
    : "";
  const skills = stackSkills(files, work.folder);
  const commit = await tipOf(root, work) ?? "";
  const commit_pattern = subjectRule(context)?.source ?? "";
  return {
    outputs: {
      ...work,
      work,
      commit,
      commit_pattern,
      skills,
      left_out,
      to_project: toProject(root, work.folder),
    },
  };
}

function subjectRule(context: BuiltinContext): RegExp | undefined {
  return commitPattern(context.config, context.run && originOf(featureOf({}, context))?.ticket);
}

/** A remote's branch counts too: the checkout would start from it, and take in someone else's commits. */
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

export async function closeBranch(
  { work, commit }: { work: Work; commit?: string },
  context: BuiltinContext,
): Promise<BuiltinResult<{ removed: boolean }>> {
  if (commit) await requireTip(context, work, commit);
  return { outputs: { removed: await removeWorktree(context, work.repo_path, work.branch) } };
}

export async function branchCommitted(
  { work, may_be_empty }: { work: Work; may_be_empty?: boolean },
  context: BuiltinContext,
): Promise<BuiltinResult<{ commit: string; file_count: number }>> {
  const { root } = context;
  const { branch, base, repo_path } = work;
  const [folder, { top }] = await Promise.all([folderOf(context, work), repositoryAt(root, repo_path)]);
  const [commit = "", checkedOut, changes] = await Promise.all([
    tipOf(root, work),
    git(root, folder, ["branch", "--show-current"]),
    folder === repo_path
      ? uncommitted(root, folder, WHOLE_PRODUCT)
      : unsavedIn(root, top, join(root, folder)),
  ]);
  const changed = await changedFiles(root, folder, [base, commit], []) ?? [];
  const complaints = [
    checkedOut !== branch && `${folder} is not on the branch ${branch}: switch back to it`,
    changes.length > 0 &&
    `${folder} has uncommitted changes (${someOf(changes)}): commit, ignore or delete them`,
    !await isAncestor(root, folder, base, commit)
      ? `${branch} no longer starts from ${short(base)}: put its history back`
      : !changed.length && !may_be_empty && `${branch} changes nothing: commit the work there, in ${folder}`,
    commit && await misnamedCommits(root, work, subjectRule(context)) || false,
  ].filter((complaint) => typeof complaint === "string");
  return { outputs: { commit, file_count: changed.length }, complaints };
}
