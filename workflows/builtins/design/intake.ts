// Gathers what a feature starts from: a request in words, files, and design documents written elsewhere.
import type { Builtin, BuiltinContext } from "../../../engine/pack.ts";
import { asStored, type Feature, featureOf } from "../feature.ts";
import { type Repo, reposOf } from "../workspace/repos.ts";
import { recordCorrection } from "./corrections.ts";
import { documentFiles, HLD, IMPORTED, importedDocuments, lldOf, OUTLINE, PRD } from "./layout.ts";
import { RECEIPTS } from "./receipts.ts";
import { Requirement } from "./requirement.ts";
import { faultsOf } from "./validity.ts";

/** Where a run that began under the Python Maestro has the corrections that override its design. */
const INHERITED_CORRECTIONS = "approved-corrections.md";

type Imports = { imported: string[]; unfit: string };

export const openFeature: Builtin<
  { slug?: string; request?: string; more?: string; spec?: string },
  Imports & { found: boolean; has_prd: boolean; repos: Repo[] }
> = async (args, context) => {
  const { files } = context;
  const feature = featureOf(args, context);
  // A run that starts over keeps its documents, but not an earlier run's approvals of them.
  if (context.run) [RECEIPTS, OUTLINE].forEach((name) => files.remove(feature.path(name)));

  const inherited = files.read(feature.path(INHERITED_CORRECTIONS))?.trim();
  if (inherited && files.list(feature.path("approved-corrections")).length) {
    recordCorrection(feature, { scope: "cross-cutting", repos: [], text: inherited }, context.now);
  }

  const requirement = new Requirement(feature);
  const { run } = context;
  const startsOver = run?.state.run.first_serial && run.state.steps[run.step].visits === 1;
  if (startsOver && args.request && requirement.differsFrom(args.request)) setDocumentsAside(feature);
  requirement.add(asStored(context, [args.request ?? "", args.more ?? ""]), args.spec);
  const imports = await importDocuments(context, feature, requirement);
  return {
    outputs: {
      found: !requirement.isEmpty(),
      has_prd: feature.hash(PRD) !== undefined,
      repos: reposOf(files),
      ...imports,
    },
  };
};

/** A run that starts over with another request must not build on the old one, nor on what was written for it. */
function setDocumentsAside(feature: Feature): void {
  const { files } = feature;
  const kept = `earlier/${files.list(feature.path("earlier")).length + 1}`;
  const names = [
    "requirement/request.md",
    ...files.list(feature.path(".")).filter((name) => /\.md$|^openapi\.yaml$/.test(name)),
    ...files.list(feature.path("lld")).map((name) => `lld/${name}`),
  ];
  for (const name of names) {
    const text = files.read(feature.path(name), true);
    if (text === undefined) continue;
    files.write(feature.path(`${kept}/${name}`), text);
    files.remove(feature.path(name));
  }
}

/** A PRD is always taken, and completed later. A design that is unfit to approve stays behind, as material. */
async function importDocuments(
  context: BuiltinContext,
  feature: Feature,
  requirement: Requirement,
): Promise<Imports> {
  const { files } = context;
  const llds = reposOf(files).map(({ name }) => lldOf(name));
  // The design of Spec Kit or Kiro names files and types, so in one repository it is that repository's.
  const designAs = llds.length === 1 ? llds[0] : HLD;
  const given = (name: string): string | undefined =>
    name === PRD
      ? requirement.spec()
      : requirement.read(name) ?? (name === designAs ? requirement.design() : undefined);
  const names = [PRD, HLD, ...llds].filter((name) => !feature.hash(name) && given(name));
  const imported: string[] = [];
  const unfit: string[] = [];
  if (!names.length) return { imported, unfit: "" };

  const earlier = importedDocuments(feature);
  feature.write(IMPORTED, { documents: [...earlier, ...names] });
  for (const name of names) {
    const parts = documentFiles(name).filter((part) => !feature.hash(part) && given(part));
    for (const part of parts) files.write(feature.path(part), given(part) ?? "");
    const [fault] = name === PRD ? [] : await faultsOf(context, feature, name);
    if (fault) {
      for (const part of parts) files.remove(feature.path(part));
      const why = fault.replace(feature.path(""), "");
      unfit.push(`Your ${name} is read as material only, since it is not valid: ${why}`);
    } else imported.push(name);
  }
  feature.write(IMPORTED, { documents: [...earlier, ...imported] });
  return { imported, unfit: unfit.join("\n") };
}
