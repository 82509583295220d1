// Which commits the living docs describe.
import {
  type Builtin,
  type BuiltinContext,
  isAncestor,
  type Json,
  own,
  type Values,
} from "../../../engine/pack.ts";
import { readStored, writeStored } from "../stored.ts";
import { headOf, sameProduct } from "./history.ts";
import { forEachRepo, type Repo, reposOf } from "./repos.ts";

const STATE = ".maestro/index/living-docs.json";

type Described = Repo & { commit: string };

function stampsOf({ files }: BuiltinContext): Record<string, string> | undefined {
  return readStored<{ commits: Record<string, string> }>(files, STATE)?.commits;
}

/** The repositories that the docs have fallen behind. A project that keeps no living docs has none. */
export async function undocumented(context: BuiltinContext): Promise<(Described & { since: string })[]> {
  const { files, root } = context;
  const stamps = stampsOf(context);
  if (!stamps) return [];
  const stale = await forEachRepo(reposOf(files), async (repo) => {
    const since = own(stamps, repo.name) ?? "";
    const commit = await headOf(root, repo);
    // Docs written at a release describe a branch that is ahead until someone merges it.
    const covered = since &&
      (await sameProduct(root, repo.path, since, commit) || await isAncestor(root, repo.path, commit, since));
    return covered ? [] : [{ ...repo, commit, since }];
  });
  return stale.flat();
}

export const planKnowledge: Builtin<Values, { repos: Json[]; stale: Json[]; stale_count: number }> = async (
  _,
  context,
) => {
  const { files, root } = context;
  const repos = await forEachRepo(
    reposOf(files),
    async (repo) => ({ ...repo, commit: await headOf(root, repo) }),
  );
  const stale = await undocumented(context);
  return { outputs: { repos, stale, stale_count: stale.length } };
};

export const recordKnowledge: Builtin<{ repos?: Json[]; only_current?: boolean }, { recorded: Json[] }> = (
  args,
  context,
) =>
  context.exclusive("knowledge-state", async () => {
    const stamps = stampsOf(context);
    let described = (args.repos ?? []) as Described[];
    if (args.only_current) {
      // Adding one feature to the docs does not make up for what they already lacked.
      const stale = (await undocumented(context)).map(({ name }) => name);
      described = described.filter(({ name }) => stamps && !stale.includes(name));
    }
    const commits = { ...stamps, ...Object.fromEntries(described.map(({ name, commit }) => [name, commit])) };
    if (described.length) writeStored(context.files, STATE, { commits });
    return { outputs: { recorded: described.map(({ name }) => name) } };
  });
