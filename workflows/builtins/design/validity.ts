// Chooses the validator that fits each document.
import { type Builtin, type BuiltinContext, overrideFiles, type Values } from "../../../engine/pack.ts";
import type { Feature } from "../feature.ts";
import { VALIDATOR_BUILTINS } from "../validators/catalog.ts";
import {
  CASES,
  CONTRACT,
  documentAt,
  HLD,
  importedDocuments,
  OPEN_QUESTIONS,
  PRD,
  repoOfLld,
} from "./layout.ts";

/** @param folder Where copies are, to check those instead; it ends with `/`. */
export async function faultsOf(
  context: BuiltinContext,
  feature: Feature,
  name: string,
  folder = "",
): Promise<string[]> {
  const at = (other: string): string => feature.path(folder + other);
  const check = async (validator: string, args: Values = {}): Promise<string[]> => {
    const validate = await VALIDATOR_BUILTINS[validator].load();
    return (await validate({ path: at(name), ...args }, context)).complaints ?? [];
  };
  // A team that brought its own document keeps its own headings.
  const compatible = importedDocuments(feature).includes(name);
  const repo = repoOfLld(name);
  if (repo) return await check("validate_lld", { repo, compatible });
  if (name === HLD) {
    const open_questions = feature.hash(folder + OPEN_QUESTIONS) ? at(OPEN_QUESTIONS) : "";
    return await check("validate_hld", { open_questions, compatible });
  }
  if (name === CONTRACT) return await check("validate_openapi");
  if (name === CASES) return await check("trace_criteria", { prd: at(PRD) });
  if (name !== PRD) return await check("validate_tasks");
  return await check("validate_prd", { compatible });
}

/** The text of a faulty PRD with its criteria mended, if that leaves no fault. Nothing is written. */
async function mendedPrd(context: BuiltinContext, feature: Feature): Promise<string | undefined> {
  const { files } = context;
  const path = feature.path(PRD);
  if (files.kind(path) !== "file") return undefined;
  let mended: string | undefined;
  const draft = overrideFiles(files, {
    read: (name) => name === path && mended || files.read(name),
    write: (_, text) => void (mended = text),
    remove: () => {},
  });
  const drafting = { ...context, files: draft };
  await (await VALIDATOR_BUILTINS.fix_prd.load())({ path }, drafting);
  return mended && !(await faultsOf(drafting, feature, PRD)).length ? mended : undefined;
}

export const validateDocument: Builtin<{ path: string; untidy?: boolean }> = async (
  { path, untidy },
  context,
) => {
  const { feature, name } = documentAt(context.files, path);
  const faults = await faultsOf(context, feature, name);
  const mendable = untidy && name === PRD && faults.length > 0 && await mendedPrd(context, feature);
  return { outputs: {}, complaints: mendable ? [] : faults };
};

export const tidyDocument: Builtin<{ path: string }, { changed: boolean }> = async ({ path }, context) => {
  const { feature, name } = documentAt(context.files, path);
  const mended = name === PRD && (await faultsOf(context, feature, name)).length > 0 &&
    await mendedPrd(context, feature);
  if (mended) context.files.write(feature.path(PRD), mended);
  return { outputs: { changed: Boolean(mended) } };
};
