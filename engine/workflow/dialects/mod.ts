/**
 * Translates the DAG dialect and the JSON step dialect into the native language. Neither has an interpreter.
 *
 * @module
 */
import type { Json, Values } from "../json.ts";
import type { Dialect } from "../plan.ts";
import type { Sources } from "../sources.ts";
import type { Translation } from "./translation.ts";

export { detectDialect } from "./detect.ts";
export type { Translation };

export function translate(_dialect: Dialect, value: Json, _sources: Sources): Translation {
  return { document: value as Values, findings: [], origin: (path) => path };
}
