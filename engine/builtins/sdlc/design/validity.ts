// Chooses the validator that fits each document.
import type { Builtin, BuiltinContext, BuiltinResult } from "../../builtin.ts";
import type { Values } from "../../../workflow/json.ts";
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

export const validateDocument: Builtin = async ({ path }, context): Promise<BuiltinResult> => {
  const { feature, name } = documentAt(context.files, String(path));
  return { outputs: {}, complaints: await faultsOf(context, feature, name) };
};
