// Brings a branch up to date with its remote and its base, by merging alone.
import {
  type BuiltinContext,
  type BuiltinResult,
  gitPaths,
  isAncestor,
  MaestroError,
  moveWithSubmodules,
  own,
  someOf,
  tryGit,
} from "../../../engine/pack.ts";
import { openWork, syncedTip, type Work } from "../delivery/work.ts";
import { featureOf } from "../feature.ts";
import { isAsChecked } from "./documents.ts";
import { originOf } from "./origin.ts";
import { errorTail } from "./program.ts";
import { type PullRecord, pullRecordOf, writeRecord } from "./record.ts";
import { defaultBranch, fetchBranch, mainRemote, pushRemote } from "./remotes.ts";

type CaughtUp = {
  work: Work;
  commit: string;
  pushed: boolean;
  changed: boolean;
  merge: string;
  conflicts: string;
};

export async function catchUpBranch(
  { work, commit }: { work: Work; commit: string },
  context: BuiltinContext,
): Promise<BuiltinResult<CaughtUp>> {
  const { root } = context;
  const { repo, repo_path: path, branch } = work;
  const feature = featureOf({}, context);
  const record = pullRecordOf(context, work) ?? await newRecord(context, work);
  const incoming: [name: string, commit?: string][] = [];
  let { base } = work;
  if (record) {
    writeRecord(feature, repo, record);
    const { remote, push_remote, head, target } = record;
    const [theirs, onto] = [
      await fetchBranch({ root, path, name: push_remote }, head),
      await fetchBranch({ root, path, name: remote }, target),
    ];
    if (theirs && !await isOwn(context, work, record, theirs)) {
      throw new MaestroError(
        "setup",
        `${push_remote}/${head} holds other work, or its history was rewritten`,
        "Maestro never overwrites a branch. Settle that by hand, and retry",
      );
    }
    incoming.push([`${push_remote}/${head}`, theirs], [`${remote}/${target}`, onto]);
    // What the target has gained is not this change's to answer for.
    if (onto && !await isAncestor(root, path, onto, base)) base = onto;
  }
  for (const [name, theirs] of incoming) {
    if (!theirs || await isAncestor(root, path, theirs, await syncedTip(context, work))) continue;
    const { folder } = await openWork(context, { name: repo, path }, { branch, base: work.base });
    const message = `Merge branch '${name}' into ${record?.head}`;
    const merge = () =>
      tryGit(root, folder, ["merge", "--ff", "--no-autostash", "--message", message, theirs]);
    const merged = await moveWithSubmodules(root, path, folder, `HEAD...${theirs}`, merge);
    if (merged.ok) continue;
    const conflicts = await gitPaths(root, folder, ["diff", "--name-only", "--diff-filter=U", "-z"]);
    await tryGit(root, folder, ["merge", "--abort"]);
    if (!conflicts.length) {
      throw new MaestroError("setup", `Cannot merge ${name} into ${branch}: ${errorTail(merged.stderr)}`);
    }
    return {
      outputs: {
        work,
        commit: "",
        pushed: false,
        changed: true,
        merge: theirs,
        conflicts: `${name} conflicts in ${someOf(conflicts)}`,
      },
    };
  }
  const tip = await syncedTip(context, work);
  const changed = !await isAsChecked(root, feature, { ...work, base }, commit, tip);
  return {
    outputs: {
      work: { ...work, base },
      commit: tip,
      pushed: tip === record?.pushed,
      changed,
      merge: "",
      conflicts: "",
    },
  };
}

/** Whether a remote's branch continues what this run pushed or took over. */
async function isOwn(
  context: BuiltinContext,
  work: Work,
  { pushed }: PullRecord,
  theirs: string,
): Promise<boolean> {
  const { root } = context;
  return await isAncestor(root, work.repo_path, theirs, await syncedTip(context, work)) ||
    (pushed !== undefined && await isAncestor(root, work.repo_path, pushed, theirs));
}

/** The target is the base, or else the branch that the run started on; if the remote has neither, its default. */
async function newRecord(
  context: BuiltinContext,
  { repo, repo_path, branch }: Work,
): Promise<PullRecord | undefined> {
  const remote = await mainRemote(context, repo_path);
  if (!remote) return undefined;
  const wanted = own(originOf(featureOf({}, context))?.repos, repo)?.target;
  const isName = wanted && wanted !== branch &&
    (await tryGit(context.root, repo_path, ["check-ref-format", `refs/heads/${wanted}`])).ok;
  const target = isName && await fetchBranch(remote, wanted)
    ? wanted
    : await defaultBranch(remote) ?? (wanted || "main");
  return { branch, remote: remote.name, push_remote: (await pushRemote(remote)).name, head: branch, target };
}
