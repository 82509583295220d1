/**
 * Translates the DAG dialect and the JSON step dialect into the native language. Neither has an interpreter.
 *
 * @module
 */
import type { Values } from "../../base/json.ts";
import type { Dialect } from "../plan.ts";
import type { Sources } from "../sources.ts";
import { translateDag } from "./dag/translate.ts";
import { translateJsonSteps } from "./json_steps/translate.ts";
import type { Translation } from "./translation.ts";

export { detectDialect } from "./detect.ts";

/** `value` is a `Document.tree`, or plain JSON. A native workflow is given back as it is. */
export function translate(dialect: Dialect, value: unknown, sources: Sources): Translation {
  if (dialect === "dag") return translateDag(value, sources);
  if (dialect === "json-steps") return translateJsonSteps(value);
  return { document: value as Values, findings: [], origin: (path) => path };
}
