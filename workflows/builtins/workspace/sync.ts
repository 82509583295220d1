// Fetching, fast-forwarding and pinning the workspace.
import {
  type Builtin,
  type BuiltinContext,
  git,
  type Json,
  MaestroError,
  own,
  someOf,
  tryGit,
  type Values,
} from "../../../engine/pack.ts";
import { restedOn } from "../design/footprint.ts";
import { type Feature, featureOf } from "../feature.ts";
import { baseCommit } from "../forge/origin.ts";
import { readSealed } from "../stored.ts";
import { changedFiles, sameProduct, short } from "./history.ts";
import { undocumented } from "./knowledge.ts";
import { LOCK, type Lock, lockOf } from "./lock.ts";
import { forEachRepo, type Repo, reposOf } from "./repos.ts";
import { canAdvance, remoteOf, type RepoStanding, repoStanding } from "./standing.ts";

const PLAN = "workspace-plan.json";

const GIVE_UP_WHEN_STALLED = ["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=30"];

export const listRepos: Builtin<Values, { repos: Json[]; has_remote: boolean }> = async (
  _,
  { files, root },
) => {
  const repos = reposOf(files);
  const remotes = await forEachRepo(repos, (repo) => remoteOf(root, repo));
  return { outputs: { repos, has_remote: remotes.some(Boolean) } };
};

export const fetchWorkspace: Builtin<Values, { unreachable: Json[] }> = async (_, { files, root }) => {
  // Git's own words are not kept: they can hold a URL with a token in it.
  const failed = await forEachRepo(reposOf(files), async (repo) => {
    const remote = await remoteOf(root, repo);
    const fetch = [...GIVE_UP_WHEN_STALLED, "fetch", "--quiet", "--"];
    return !remote || (await tryGit(root, repo.path, [...fetch, remote])).ok ? [] : [repo.name];
  });
  return { outputs: { unreachable: failed.flat() } };
};

export const planSync: Builtin<
  { slug?: string; unreachable?: Json[] },
  { attention: boolean; concerns: string; can_advance: boolean; sha256: string }
> = async (args, context) => {
  const feature = featureOf(args, context);
  const lock = lockOf(feature);
  const repos = await survey(context, feature);
  const concerns = await concernsOf(feature, repos, lock, args, context);
  return {
    outputs: {
      attention: concerns.some((concern) => !lock.acknowledged.includes(concern)),
      concerns: concerns.map((concern) => `- ${concern}`).join("\n"),
      can_advance: repos.some(canAdvance),
      sha256: feature.write(PLAN, { repos }),
    },
  };
};

export const applySync: Builtin<{ slug?: string; sha256: string }, { advanced: Json[] }> = async (
  args,
  context,
) => {
  const { files, root } = context;
  const path = featureOf(args, context).path(PLAN);
  const planned = readSealed<{ repos: RepoStanding[] }>(files, path, args.sha256).repos.filter(
    canAdvance,
  );
  const present = await survey(context, featureOf(args, context));
  for (const repo of planned) {
    if (present.some((now) => JSON.stringify(now) === JSON.stringify(repo))) continue;
    throw new MaestroError(
      "transition",
      `${repo.name} changed after the sync was planned, so nothing was moved`,
    );
  }
  for (const { path, upstream } of planned) {
    await git(root, path, [
      "merge",
      "--ff-only",
      "--no-autostash",
      "--no-overwrite-ignore",
      "--quiet",
      upstream!,
    ]);
  }
  return { outputs: { advanced: planned.map(({ name }) => name) } };
};

export const lockWorkspace: Builtin<
  { slug?: string; unreachable?: Json[]; choice?: string },
  { commits: Values }
> = async (args, context) => {
  const feature = featureOf(args, context);
  const earlier = lockOf(feature).commits;
  const repos = await survey(context, feature);
  const repin = args.choice === "sync" || args.choice === "current";
  const pins = await forEachRepo(repos, async (repo) => {
    const { name, head } = repo;
    const pinned = own(earlier, name);
    // A new pin reopens the design, so a commit that touches nothing it rests on leaves the old one.
    const stays = pinned &&
      (!repin || !await changesUnderDesign(feature, context.root, repo, [pinned, head]));
    return [name, stays ? pinned : head];
  });
  const commits: Record<string, string> = Object.fromEntries(pins);
  feature.write(LOCK, {
    commits,
    acknowledged: await concernsOf(feature, repos, { commits }, args, context),
  });
  return { outputs: { commits } };
};

function survey({ files, root }: BuiltinContext, feature: Feature): Promise<RepoStanding[]> {
  return forEachRepo(
    reposOf(files),
    async (repo) => repoStanding(root, repo, await baseCommit(root, feature, repo)),
  );
}

/** Names what the design rests on and differs between two commits; empty when nothing does. */
async function changesUnderDesign(
  feature: Feature,
  root: string,
  repo: Repo,
  commits: [string, string],
): Promise<string> {
  const changed = await changedFiles(root, repo.path, commits);
  return changed ? someOf(restedOn(feature, repo, changed)) : "a commit that this clone lacks";
}

async function concernsOf(
  feature: Feature,
  repos: RepoStanding[],
  { commits }: Pick<Lock, "commits">,
  { unreachable = [] }: { unreachable?: Json[] },
  context: BuiltinContext,
): Promise<string[]> {
  const stale = await undocumented(context);
  const concerns = await forEachRepo(repos, async (repo) => {
    const { name, state, head, upstream, dirty, checkout } = repo;
    const pinned = own(commits, name);
    const moved = pinned && await changesUnderDesign(feature, context.root, repo, [pinned, head]);
    const upstreamMatters = !pinned || !upstream ||
      await changesUnderDesign(feature, context.root, repo, [pinned, upstream]);
    return [
      unreachable.includes(name) && `${name} could not be fetched; "git fetch" there says why`,
      upstreamMatters && state === "behind" &&
      `${name} is behind its upstream, which is at ${short(upstream!)}`,
      upstreamMatters && state === "diverged" &&
      `${name} has diverged from its upstream at ${short(upstream!)}, so it cannot be moved`,
      !pinned && checkout && !await sameProduct(context.root, repo.path, checkout, head) &&
      `${name} is built from its base, ${short(head)}, but designed from the files checked out, which differ`,
      dirty && `${name} has uncommitted changes, which the work will not include`,
      moved &&
      `${name} is at ${short(head)}, but this feature is pinned to ${short(pinned)}; they differ in ${moved}`,
      (!pinned || moved) && stale.some((repo) => repo.name === name) &&
      `${name} has changed since the living docs were written`,
    ].flatMap((concern) => concern || []);
  });
  return concerns.flat();
}
