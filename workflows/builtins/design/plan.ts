// The one document of the `feature` workflow: written for it, or a spec that a person brought.
import { blockQuote, type Builtin, MaestroError } from "../../../engine/pack.ts";
import { asStored, featureOf } from "../feature.ts";
import { openMarkers } from "../validators/prd.ts";
import { repoNamed } from "../workspace/repos.ts";
import { writeCriteria } from "./criteria_page.ts";
import { Requirement } from "./requirement.ts";

const PLAN = "plan.md";

export const openPlan: Builtin<
  { slug?: string; request?: string; spec?: string; repo?: string },
  { ready: boolean; gaps: string; repo_path: string }
> = (args, context) => {
  const { files } = context;
  const feature = featureOf(args, context);
  const repo_path = repoNamed(files, args.repo).path;
  const requirement = new Requirement(feature);
  const words = asStored(context, args.request ?? "").trim();
  requirement.add([words], args.spec);
  if (requirement.isEmpty()) {
    throw new MaestroError(
      "usage",
      "Nothing says what to build",
      'Start over with the input "feature" or "spec"',
    );
  }
  const spec = requirement.spec();
  if (spec === undefined) return { outputs: { ready: false, gaps: "", repo_path } };
  // Words that come with a spec may narrow it, so they are approved with it.
  const request = words && blockQuote(words);
  files.write(
    feature.path(PLAN),
    request ? `${spec.trimEnd()}\n\n# The request, which outranks the above\n\n${request}\n` : spec,
  );
  const gaps = openMarkers(spec).map(({ line, marker }) => `Line ${line}: ${marker}`);
  if (!writeCriteria(feature, PLAN)) gaps.push("It has no acceptance criteria.");
  return { outputs: { ready: !gaps.length, gaps: gaps.join("\n"), repo_path } };
};

export const readPlan: Builtin<{ slug?: string }, { criteria_count: number }> = (args, context) => {
  const feature = featureOf(args, context);
  const criteria_count = writeCriteria(feature, PLAN);
  const complaints = criteria_count ? [] : [`${feature.path(PLAN)} has no acceptance criteria: add them`];
  return { outputs: { criteria_count }, complaints };
};
