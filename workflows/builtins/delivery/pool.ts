// Which designed repositories are built, and which are still due. A record holds only while its design and branch do.
import { type Builtin, type BuiltinContext, type Json, own, ownBranch } from "../../../engine/pack.ts";
import { designOfRepo } from "../design/effective.ts";
import { designedRepos } from "../design/layout.ts";
import { type Feature, featureOf } from "../feature.ts";
import { originOf } from "../forge/origin.ts";
import { lockOf } from "../workspace/lock.ts";
import { forEachRepo, pickNames, type Repo, repoNamed, ROOT } from "../workspace/repos.ts";
import type { Verdict } from "./evidence.ts";
import { requireTip, tipOf, type Work } from "./work.ts";

export type Implementation = Repo & {
  branch: string;
  base: string;
  commit: string;
  /** The digest of the design that it was built from. */
  design: string;
  verdict: Verdict;
  evidence: string;
  /** What must be put right before it counts again. */
  rework?: string;
};

/** One file each, so that repositories built at once never contend for one. */
function recordOf(repo: string): string {
  return `repos/${repo}/implementation.json`;
}

export async function poolOf(
  { files, root, run }: Pick<BuiltinContext, "files" | "root" | "run">,
  feature: Feature,
): Promise<{ built: Implementation[]; due: (Repo & { rework: string })[] }> {
  const repos = designedRepos(feature).map((name) => repoNamed(files, name));
  const rated = await forEachRepo(repos, async (repo) => {
    const record = feature.read<Implementation>(recordOf(repo.name));
    if (record && run) record.branch = ownBranch(run.state, record.branch);
    const holds = record && !record.rework && record.design === designOfRepo(feature, repo.name) &&
      record.commit === await tipOf(root, { repo_path: repo.path, branch: record.branch });
    return { repo, record, holds };
  });
  return {
    built: rated.filter(({ holds }) => holds).map(({ record }) => {
      const { name, path, branch, base, commit, design, verdict, evidence } = record!;
      return { name, path, branch, base, commit, design, verdict, evidence };
    }),
    due: rated.filter(({ holds }) => !holds).map(({ repo, record }) => ({
      ...repo,
      rework: record?.rework ?? "",
    })),
  };
}

function sendBack(feature: Feature, repos: string[], rework: string): string[] {
  return repos.filter((repo) => {
    const record = feature.read<Implementation>(recordOf(repo));
    return record && feature.write(recordOf(repo), { ...record, rework });
  });
}

export const openBatch: Builtin<{ slug?: string; feedback?: string }, { ask: boolean; due: string }> = async (
  args,
  context,
) => {
  const feature = featureOf(args, context);
  const designed = designedRepos(feature);
  if (args.feedback) sendBack(feature, designed, args.feedback);
  const { due } = await poolOf(context, feature);
  const ask = designed.length > 1 && due.length > 0 && !due.some(({ rework }) => rework);
  return { outputs: { ask, due: due.map(({ name }) => name).join(", ") } };
};

export const selectBatch: Builtin<{ slug?: string; pick?: string }, { repos: Json[] }> = async (
  args,
  context,
) => {
  const feature = featureOf(args, context);
  const { due } = await poolOf(context, feature);
  const returned = due.filter(({ rework }) => rework).map(({ name }) => name);
  const all = due.map(({ name }) => name);
  const names = returned.length ? returned : args.pick ? pickNames(args.pick, all) : all;
  const { commits } = lockOf(feature);
  const branch = originOf(feature)?.branch ?? `feature/${feature.slug}`;
  const repos = due.filter(({ name }) => names.includes(name)).map((repo) => ({
    ...repo,
    branch: `${branch}${repo.name === ROOT ? "" : `-${repo.name.replace(/[^\w-]+/g, "-")}`}`,
    base: own(commits, repo.name) ?? "HEAD",
    design: designOfRepo(feature, repo.name),
  }));
  return { outputs: { repos } };
};

export const recordImplementation: Builtin<
  {
    slug?: string;
    work: Work;
    commit: string;
    design: string;
    verdict: Verdict;
    evidence: string;
    choice?: string;
  },
  { built: boolean }
> = async (args, context) => {
  const { work, commit, design, verdict, evidence } = args;
  const feature = featureOf(args, context);
  const { repo, repo_path, branch, base } = work;
  if (args.choice === "defer") {
    context.files.remove(feature.path(recordOf(repo)));
    return { outputs: { built: false } };
  }
  await requireTip(context, work, commit);
  feature.write(recordOf(repo), {
    name: repo,
    path: repo_path,
    branch,
    base,
    commit,
    design,
    verdict,
    evidence,
  });
  return { outputs: { built: true } };
};

export const requestRework: Builtin<
  { slug?: string; repos: Json[]; note: string; guidance?: string },
  { repos: Json[] }
> = (args, context) => {
  const note = [args.guidance, args.note].filter(Boolean).join("\n").trim();
  return { outputs: { repos: sendBack(featureOf(args, context), args.repos.map(String), note) } };
};
