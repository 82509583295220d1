// Decides which documents, questions and approvals apply to a feature.
import { type Builtin, type Json, toText } from "../../../engine/pack.ts";
import { featureOf } from "../feature.ts";
import { reposOf } from "../workspace/repos.ts";
import {
  CONTRACT,
  designedRepos,
  type DesignOutline,
  designOutlineOf,
  HLD,
  importedDocuments,
  lldOf,
  OUTLINE,
  SCOPE,
} from "./layout.ts";

type Size = "small" | "large";

export const sizeFeature: Builtin<
  { slug?: string; judged?: Size; chosen?: Size; repos?: Json[] },
  { size: Size }
> = (args, context) => {
  const feature = featureOf(args, context);
  const all = reposOf(context.files).map(({ name }) => name);
  const named = (args.repos ?? []).map((name) => toText(name).toLowerCase());
  const repos = all.length === 1 ? all : all.filter((name) => named.includes(name.toLowerCase()));
  const alone = repos.length === 1 && (all.length === 1 || named.length === 1);
  const small = alone && (args.chosen ?? args.judged) === "small";
  // A design that came with the feature is not preceded by another, written after the fact.
  const designed = alone && importedDocuments(feature).includes(lldOf(repos[0]));
  const hld = feature.hash(HLD) !== undefined || !(small || designed);
  const outline: DesignOutline = { small, hld, contract: feature.hash(CONTRACT) !== undefined };
  feature.write(OUTLINE, outline);
  if (!hld) feature.write(SCOPE, { repos });
  return { outputs: { size: small ? "small" : "large" } };
};

export const designOutline: Builtin<
  { slug?: string; pass?: number },
  { large: boolean; hld: boolean; approve_prd: boolean; approve_hld: boolean }
> = (args, context) => {
  const { small, hld } = designOutlineOf(featureOf(args, context));
  // A document gets a gate of its own only while much is still to be written from it.
  const approve_prd = !small && (args.pass ?? 1) === 1;
  const approve_hld = approve_prd && reposOf(context.files).length > 1;
  return { outputs: { large: !small, hld, approve_prd, approve_hld } };
};

export const planContract: Builtin<{ slug?: string }, { applies: boolean }> = async (args, context) => {
  const feature = featureOf(args, context);
  const outline = designOutlineOf(feature);
  if (outline.contract) return { outputs: { applies: true } };
  const { offersHttp } = await import("../validators/lld.ts");
  const applies = designedRepos(feature).map(lldOf).some((name) =>
    offersHttp(context.files.read(feature.path(name)) ?? "", importedDocuments(feature).includes(name))
  );
  if (applies) feature.write(OUTLINE, { ...outline, contract: true });
  return { outputs: { applies } };
};
