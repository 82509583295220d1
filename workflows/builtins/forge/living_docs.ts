// The living docs that a retrospective updates describe the feature, so they go into its pull request.
import { type BuiltinContext, type BuiltinResult, git, gitPaths, type Json } from "../../../engine/pack.ts";
import { openWork, syncedTip, type Work } from "../delivery/work.ts";
import { type Feature, featureOf } from "../feature.ts";
import { LIVING_DOCS, uncommitted } from "../workspace/history.ts";
import { ROOT } from "../workspace/repos.ts";
import { commitPaths } from "./documents.ts";

/** A released repository, as `confirm_release` gives it. */
export type Released = { name: string; path: string; branch: string; base: string; commit: string };

const RECORD = "living-docs-commit.json";

/** The commit that holds the living docs, and the released one that it lies on. */
export function livingDocsCommit(feature: Feature): { commit: string; parent: string } | undefined {
  return feature.read(RECORD);
}

export async function placeLivingDocs(
  { repos }: { repos: Released[] },
  context: BuiltinContext,
): Promise<BuiltinResult<{ folder: string; work: Json; note: string }>> {
  const [repo] = repos;
  const inOwnCheckout = (why: string): BuiltinResult<{ folder: string; work: Json; note: string }> => ({
    outputs: { folder: "docs/", work: "", note: `Commit any changes in docs/ yourself: ${why}.` },
  });
  if (repo?.name !== ROOT) {
    return inOwnCheckout("the living docs are in no repository that has a pull request");
  }
  // The branch lacks them, and a second copy there would stop the pull that brings it back.
  if ((await uncommitted(context.root, repo.path, ["--", ...LIVING_DOCS])).length) {
    return inOwnCheckout("the living docs had uncommitted changes, so they could not go on the branch");
  }
  const work = await openWork(context, repo, { branch: repo.branch, base: repo.base });
  return { outputs: { folder: `${work.folder}/docs/`, work, note: "" } };
}

export async function commitLivingDocs(
  { repos, work }: { repos: Released[]; work?: Work },
  context: BuiltinContext,
): Promise<BuiltinResult<{ repos: Released[] }>> {
  const [repo] = repos;
  // A branch that has gained anything else is checked again, and asked about, before it is pushed.
  if (!work || await syncedTip(context, work) !== repo.commit) return { outputs: { repos } };
  const { root } = context;
  const { folder } = await openWork(context, repo, { branch: repo.branch, base: repo.base });
  const listing = ["ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", ...LIVING_DOCS];
  const pages = (await gitPaths(root, folder, listing)).filter((path) => path.endsWith(".md"));
  if (!pages.length) return { outputs: { repos } };

  const feature = featureOf({}, context);
  await git(root, folder, ["--literal-pathspecs", "add", "--", ...pages]);
  await commitPaths(context, feature, { ...work, folder }, pages, `Update the docs for ${feature.slug}`);
  const commit = await syncedTip(context, work);
  feature.write(RECORD, { commit, parent: repo.commit });
  return { outputs: { repos: [{ ...repo, commit }] } };
}
