/**
 * Reads the language's own schema as a description of a form, so that a new key gets a field unasked.
 *
 * @module
 */
import type { Fields } from "../../../engine/workflow/schema/schema_parts.ts";

export type Shape =
  | { kind: "text" | "number" | "flag" | "any" | "step" }
  | { kind: "choice"; values: string[] }
  /** `alone`: a list of one may be written as its item. */
  | { kind: "list"; item: Shape; alone?: boolean }
  | { kind: "map"; item: Shape }
  | { kind: "group"; fields: Fields }
  /** A command with these fields, or a built-in check. */
  | { kind: "check"; fields: Fields };

/** The parts of a schema that tell its shape. */
interface Schema {
  type: string;
  fields?: Fields;
  json?: { type?: string | string[]; enum?: string[] };
  item?: Schema;
  value?: Schema;
  options?: Schema[];
}

export function shapeOf(schema: object): Shape {
  const { type, fields, json, item, value, options } = schema as Schema;
  if (fields) return { kind: "group", fields };
  if (type === "lazy") return { kind: "step" };
  if (item) return { kind: "list", item: shapeOf(item) };
  if (value) return { kind: "map", item: shapeOf(value) };
  if (options) {
    const [first, second] = options.map(shapeOf);
    if (options[1].item === options[0]) return { kind: "list", item: first, alone: true };
    if (first.kind === "group" && second.kind === "map") return { kind: "check", fields: first.fields };
    return second.kind === "number" || second.kind === "map" ? second : { kind: "any" };
  }
  if (json?.enum) return { kind: "choice", values: json.enum };
  if (json?.type === "boolean") return { kind: "flag" };
  if (json?.type === "integer" || json?.type === "number") return { kind: "number" };
  return { kind: json?.type ? "text" : "any" };
}
