import { describeError, MaestroError } from "../base/errors.ts";
import { isValues, type Json, own, tryParseReported, type Values } from "../base/json.ts";
import type { InputSpec, Workflow } from "../workflow/plan.ts";
import { type Lookup, renderValue, toText } from "../workflow/templates/template.ts";
import { truncate } from "../base/text.ts";
import { toList } from "./lists.ts";
import { select } from "./lookup.ts";
import type { Files } from "./world.ts";

/**
 * Applies a workflow's declarations to the inputs that it was given. Undeclared ones pass through.
 *
 * @param elsewhere Resolves what a default cites besides other inputs.
 * @param unexpanded Inputs that stand for a value to come, and so cannot be typed yet.
 * @throws {MaestroError} If one is missing or of the wrong type.
 */
export function bindInputs(
  workflow: Workflow,
  given: Values,
  files: Files,
  elsewhere: Lookup,
  unexpanded: string[] = [],
): Values {
  const supplied = { ...readInputsFile(workflow, files), ...given };
  const bound: Values = { ...supplied };
  const seen = new Set(unexpanded);
  const bind = (name: string): Json | undefined => {
    const spec = own(workflow.inputs, name);
    if (!spec || seen.has(name)) return own(bound, name);
    seen.add(name);
    let value = own(supplied, name);
    if (value === undefined && spec.default !== undefined) {
      value = renderValue(spec.default, (cited) => {
        const [root, other, ...keys] = cited.split(".");
        return root === "inputs" ? select(undefined, bind(other), keys) : elsewhere(cited);
      });
    }
    if (value !== undefined) return bound[name] = coerce(workflow, name, spec.type, value);
    if (!spec.required) return undefined;
    throw new MaestroError(
      "setup",
      `${workflow.file} needs the input "${name}"${spec.description ? ` (${spec.description.trim()})` : ""}`,
      `Give it as --input ${name}=VALUE, or under "inputs" of the step that calls the workflow`,
    );
  };
  for (const name of Object.keys(workflow.inputs)) bind(name);
  return bound;
}

export function isYes(value: Json): boolean {
  return /^(?:1|true|yes)$/i.test(toText(value).trim());
}

function readInputsFile({ inputs_file: path }: Workflow, files: Files): Values {
  const text = path && files.read(path);
  if (!text?.trim()) return {};
  let why = "it is not a JSON object";
  try {
    const values: Json = JSON.parse(text);
    if (isValues(values)) return tryParseReported(text) as Values;
  } catch (error) {
    why += ` (${describeError(error).replace(/\s+/g, " ")})`;
  }
  throw new MaestroError(
    "setup",
    `Cannot read inputs from ${path}: ${why}`,
    "Fix or remove it. JSON has double quotes, and no comments or trailing commas",
  );
}

const EXPECTED: Record<InputSpec["type"], string> = {
  string: "text",
  number: "a number, such as 3 or 0.5, of 15 digits at most",
  boolean: "true or false (also yes, no, 1 or 0)",
  list: 'a list, as a,b or ["a","b"]',
  json: "JSON",
};

/** @throws {MaestroError} If the value is not of the type, nor text that spells one. */
export function coerce(workflow: Workflow, name: string, type: InputSpec["type"], value: Json): Json {
  const typed = convert(type, value);
  if (typed !== undefined) return typed;
  throw new MaestroError(
    "setup",
    `Input "${name}" of ${workflow.file} cannot be ${truncate(JSON.stringify(value), 80)}`,
    `It must be ${EXPECTED[type]}`,
  );
}

function convert(type: InputSpec["type"], value: Json): Json | undefined {
  const text = toText(value).trim();
  switch (type) {
    case "string":
      // A list that a parent passes to an input with no declared type stays a list.
      return typeof value === "object" && value !== null ? value : toText(value);
    case "number":
      if (!text) return "";
      // A longer whole number, such as an id, would be rounded.
      if (/^[+-]?\d+$/.test(text) && !Number.isSafeInteger(+text)) return undefined;
      return /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i.test(text) && isFinite(+text) ? +text : undefined;
    case "boolean":
      return isYes(text) || (/^(?:0|false|no|)$/i.test(text) ? false : undefined);
    case "list":
      return text.startsWith("[") && !Array.isArray(tryParseReported(text)) ? undefined : toList(value);
    case "json":
      return typeof value === "string" && text ? tryParseReported(text) : value;
  }
}
