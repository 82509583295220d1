import { isValues, type Json, mapValues } from "../../base/json.ts";
import type { DocumentPath } from "../problem.ts";

/** Rebuilds a value with every string in it replaced. `change` is told where each one stands. */
export function rewriteStrings(
  value: Json,
  path: DocumentPath,
  change: (text: string, path: DocumentPath) => Json,
): Json {
  if (typeof value === "string") return change(value, path);
  if (Array.isArray(value)) return value.map((item, index) => rewriteStrings(item, [...path, index], change));
  return isValues(value)
    ? mapValues(value, (item, key) => rewriteStrings(item, [...path, key], change))
    : value;
}
