// Chooses the validator that fits each document.
import type { Builtin, BuiltinContext, BuiltinResult, Files, Values } from "../../../engine/pack.ts";
import type { Feature } from "../feature.ts";
import { VALIDATOR_BUILTINS } from "../validators/catalog.ts";
import { CASES, CONTRACT, documentAt, HLD, OPEN_QUESTIONS, PRD, repoOfLld } from "./layout.ts";

/** Lists the documents that were written elsewhere. */
export const IMPORTED = "imported.json";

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
  const repo = repoOfLld(name);
  if (repo) return await check("validate_lld", { repo });
  if (name === HLD) {
    return await check(
      "validate_hld",
      feature.hash(folder + OPEN_QUESTIONS) ? { open_questions: at(OPEN_QUESTIONS) } : {},
    );
  }
  if (name === CONTRACT) return await check("validate_openapi");
  if (name === CASES) return await check("trace_criteria", { prd: at(PRD) });
  if (name !== PRD) return await check("validate_tasks");
  // A team that brought its own PRD keeps its own headings.
  const compatible = feature.read<{ documents: string[] }>(IMPORTED)?.documents.includes(PRD) ?? false;
  return await check("validate_prd", { compatible });
}

/** The text of a faulty PRD with its criteria mended, if that leaves no fault. Nothing is written. */
async function mendedPrd(context: BuiltinContext, feature: Feature): Promise<string | undefined> {
  const { files } = context;
  const path = feature.path(PRD);
  if (files.kind(path) !== "file") return undefined;
  let mended: string | undefined;
  const draft: Files = {
    kind: (name) => files.kind(name),
    hash: (name) => files.hash(name),
    list: (name) => files.list(name),
    glob: (pattern) => files.glob(pattern),
    read: (name) => name === path && mended || files.read(name),
    write: (_, text) => void (mended = text),
    remove: () => {},
  };
  const drafting = { ...context, files: draft };
  await (await VALIDATOR_BUILTINS.fix_prd.load())({ path }, drafting);
  return mended && !(await faultsOf(drafting, feature, PRD)).length ? mended : undefined;
}

export const validateDocument: Builtin = async ({ path, untidy }, context): Promise<BuiltinResult> => {
  const { feature, name } = documentAt(context.files, String(path));
  const faults = await faultsOf(context, feature, name);
  const mendable = untidy && name === PRD && faults.length > 0 && await mendedPrd(context, feature);
  return { outputs: {}, complaints: mendable ? [] : faults };
};

export const tidyDocument: Builtin = async ({ path }, context) => {
  const { feature, name } = documentAt(context.files, String(path));
  const mended = name === PRD && (await faultsOf(context, feature, name)).length > 0 &&
    await mendedPrd(context, feature);
  if (mended) context.files.write(feature.path(PRD), mended);
  return { outputs: { changed: Boolean(mended) } };
};
