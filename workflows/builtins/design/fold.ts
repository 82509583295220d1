// Folds open corrections into copies of the documents. The approved originals are never edited.
import { type Builtin, type BuiltinContext, type Json, quoteAll, toText } from "../../../engine/pack.ts";
import { type Feature, featureOf } from "../feature.ts";
import { awaiting, openCorrections } from "./corrections.ts";
import { isCurrent } from "./documents.ts";
import { CASES, designDocuments, documentFiles, PRD } from "./layout.ts";
import { faultsOf } from "./validity.ts";

export const FINAL = "final-design/";
export const FOLD = "correction-fold.json";

export interface Fold {
  corrections: string[];
  /** The hash of each final document, by its name in the folder of copies. */
  files: Record<string, string>;
}

type Applied = { slug?: string; applied?: Json[] };

function designFiles(feature: Feature): string[] {
  return Object.keys(feature.hashes(designDocuments(feature).flatMap(documentFiles)));
}

export const planFold: Builtin<{ slug?: string }, { count: number; folder: string }> = (args, context) => {
  const feature = featureOf(args, context);
  const { files } = context;
  for (const name of designFiles(feature)) {
    files.write(feature.path(FINAL + name), files.read(feature.path(name))!);
  }
  return { outputs: { count: openCorrections(feature).length, folder: feature.path(FINAL) } };
};

async function foldFaults(context: BuiltinContext, feature: Feature, applied: string[]): Promise<string[]> {
  const corrections = openCorrections(feature);
  const ids = corrections.map(({ id }) => id);
  const edited = (name: string): boolean => feature.hash(FINAL + name) !== feature.hash(name);
  const faults: string[] = [];
  if (String([...applied].sort()) !== String([...ids].sort())) {
    faults.push(`"applied" must list exactly ${quoteAll(ids)}`);
  }
  for (const correction of corrections) {
    const named = awaiting(feature, correction);
    if (correction.scope === "cross-cutting" ? named.some(edited) : named.every(edited)) continue;
    faults.push(
      `${correction.id} is not folded into ${named.map((name) => feature.path(FINAL + name)).join(", ")}`,
    );
  }
  for (const name of designDocuments(feature)) {
    if (!isCurrent(feature, name)) {
      faults.push(`${feature.path(name)} is not as it was approved: put it back`);
    }
    // One that is as it was approved has passed already, perhaps under the rules of an earlier release.
    if (edited(name) || (name === CASES && edited(PRD))) {
      faults.push(...await faultsOf(context, feature, name, FINAL));
    }
  }
  return faults;
}

export const validateFold: Builtin<Applied> = async (args, context) => ({
  outputs: {},
  complaints: await foldFaults(context, featureOf(args, context), (args.applied ?? []).map(toText)),
});

export const sealFold: Builtin<Applied, { sha256: string }> = async (args, context) => {
  const feature = featureOf(args, context);
  const corrections = (args.applied ?? []).map(toText);
  const complaints = await foldFaults(context, feature, corrections);
  const files = Object.fromEntries(designFiles(feature).map((name) => [name, feature.hash(FINAL + name)]));
  return {
    outputs: { sha256: complaints.length ? "" : feature.write(FOLD, { corrections, files }) },
    complaints,
  };
};
