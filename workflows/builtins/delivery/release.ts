// What the release gate is told, in Maestro's words rather than an agent's, and the check that it still holds.
import {
  type Builtin,
  type BuiltinContext,
  type Json,
  MaestroError,
  own,
  type Values,
} from "../../../engine/pack.ts";
import { decidedDirectly } from "../decisions.ts";
import { isApproved } from "../design/effective.ts";
import { designOutlineOf, EFFECTIVE } from "../design/layout.ts";
import { type Feature, featureOf } from "../feature.ts";
import { short } from "../workspace/history.ts";
import type { BuildManifest } from "./manifest.ts";
import { poolOf } from "./pool.ts";
import type { QaResult } from "./qa.ts";
import { QA_REPORT, QA_RESULT } from "./qa_files.ts";

const RELEASE = "release.json";

/** Writes the facts as they are now, so a file that a person approved keeps its hash only while they hold. */
async function renderRelease(
  context: BuiltinContext,
  feature: Feature,
): Promise<BuildManifest & { qa: string; approved: boolean }> {
  const approved = isApproved(context, feature);
  const { built, due } = await poolOf(context, feature);
  const result = feature.read<QaResult>(QA_RESULT);
  const tested = result && built.length === Object.keys(result.commits).length &&
    built.every(({ name, commit }) => own(result.commits, name) === commit);
  const qa = !tested
    ? "NOT RUN on these commits"
    : result.passed
    ? result.evidence
    : `FAILING: ${result.evidence}`;
  const release = { repositories: built, deferred: due.map(({ name }) => name), qa };
  feature.write(RELEASE, { ...release, design: feature.hash(EFFECTIVE) });
  return { ...release, approved };
}

export const describeRelease: Builtin<
  { slug?: string },
  { design_approved: boolean; summary: string; pages: Json[] }
> = async (args, context) => {
  const feature = featureOf(args, context);
  const { repositories, deferred, qa, approved } = await renderRelease(context, feature);
  const lines = [
    ...repositories.map(({ name, branch, commit, evidence }) =>
      `${name}, ${branch} at ${short(commit)}. ${evidence.replaceAll("\n", "\n  ")}`
    ),
    ...deferred.map((name) => `${name}: DEFERRED, and not in this release`),
    `QA: ${qa}`,
  ];
  // A small feature has no review pack, since its reports are short enough to read as they are.
  const pages = designOutlineOf(feature).small
    ? [...repositories.map(({ name }) => `repos/${name}/review.md`), QA_REPORT].filter((name) =>
      feature.hash(name)
    )
    : ["review-pack.md"];
  const summary = lines.map((line) => `- ${line}`).join("\n");
  return { outputs: { design_approved: approved, summary, pages: pages.map((name) => feature.path(name)) } };
};

export const confirmRelease: Builtin<Values, { repos: Json[]; deferred: string; deferred_count: number }> =
  async (args, context) => {
    const feature = featureOf(args, context);
    const { repositories, deferred, approved } = await renderRelease(context, feature);
    const decided = ["approve", "pull_request"].some((option) =>
      decidedDirectly(context, feature.path(RELEASE), option)
    );
    if (!approved || !decided) {
      throw new MaestroError("transition", "The design or a branch is not what the release approval covered");
    }
    const repos = repositories.map(({ name, path, branch, base, commit }) => ({
      name,
      path,
      branch,
      base,
      commit,
    }));
    return { outputs: { repos, deferred: deferred.join(", "), deferred_count: deferred.length } };
  };
