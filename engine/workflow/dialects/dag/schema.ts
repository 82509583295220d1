import * as v from "valibot";
import { isValues } from "../../../base/json.ts";
import type { DocumentPath, Finding } from "../../problem.ts";
import {
  anything,
  asTyped,
  closed,
  either,
  expanding,
  flag,
  listOf,
  mapOf,
  matching,
  numberIn,
  oneOf,
  oneOrMore,
  optional,
  required,
  text,
} from "../../schema/schema_parts.ts";
import type { Draft } from "../draft.ts";
import { filled, readShape, steps } from "../shape.ts";

/** This dialect ignores keys that it does not know. */
const OPEN = { level: "warning" } as const;

export const INPUT_TYPES = {
  string: "string",
  path: "string",
  number: "number",
  integer: "number",
  int: "number",
  float: "number",
  boolean: "boolean",
  bool: "boolean",
  list: "list",
  array: "list",
  json: "json",
  object: "json",
} as const;

const inputType = oneOf(...Object.keys(INPUT_TYPES) as (keyof typeof INPUT_TYPES)[]);

const input = closed("an input", {
  name: required(filled, "Its name in ${inputs.NAME}."),
  type: optional(
    expanding(inputType, (typed) => typeof typed === "string" ? typed.toLowerCase() : typed),
    "Default: string.",
  ),
  required: optional(flag, "Refuse to start without it."),
  default: optional(asTyped, "Its value when none is given."),
  description: optional(text, "What it is for."),
}, OPEN);

const output = closed("an output", {
  name: required(filled, "Its key in output_mapping."),
  type: optional(text, "For readers; it is not checked."),
  required: optional(flag, "For readers; it is not checked."),
  description: optional(text, "What it holds."),
}, OPEN);

export const DAG_WORKFLOW = closed("a workflow", {
  id: required(matching(/^\S+$/, "text without spaces"), "The workflow's id."),
  name: optional(text, "The name shown to people."),
  version: optional(text, "The author's own version."),
  description: optional(text, "What it does."),
  status: optional(text, "Shown by maestro workflows."),
  inputs: optional(listOf(input), "What it takes."),
  outputs: optional(listOf(output), "What it gives."),
  steps: required(steps(1), "Its steps, in any order."),
  output_mapping: optional(mapOf(anything), "The value of each output."),
}, OPEN);

export const DAG_STEP = closed("a step", {
  id: required(filled, "Its name in depends_on and placeholders."),
  type: optional(
    oneOf("skill", "workflow", "subworkflow", "parallel", "if", "condition", "for_each", "loop"),
    "Repeats which kind it is.",
  ),
  name: optional(text, "The name shown to people."),
  description: optional(text, "What it does."),
  skill: optional(filled, "The skill to invoke."),
  workflow: optional(filled, "The workflow to embed."),
  parallel: optional(steps(1), "Steps to run at once."),
  if: optional(filled, "When false, neither this step nor its dependents run.", true),
  for_each: optional(either(Array.isArray, listOf(asTyped), filled), "The items to run the body for."),
  body: optional(steps(1), "The steps to run for each item, in order."),
  inputs: optional(mapOf(asTyped), "Values for the skill or workflow."),
  depends_on: optional(oneOrMore(filled), "Steps that must finish first."),
  on_error: optional(anything, "What a failure leads to. Default: fail."),
  fallback: optional(
    either(isValues, mapOf(v.unknown()), filled),
    "With on_error: fallback, the id of the step to run instead, or that step itself.",
  ),
  timeout_seconds: optional(numberIn("number", 0, 31_536_000), "How long one attempt may take."),
}, OPEN);

export type DagFields = v.InferOutput<typeof DAG_STEP>;

/** Like `readShape`. An unknown key that was surely meant to do something is an error: ignoring it changes the run. */
export function readOpen<T>(
  draft: Draft,
  schema: v.GenericSchema<unknown, T>,
  value: unknown,
  path: DocumentPath,
): T | undefined {
  return readShape(draft, schema, value, path, (finding): Finding => {
    if (finding.code !== "unknown-key") return finding;
    const key = finding.path.at(-1);
    if (key === "then" || key === "else") {
      const message = `"if" has no "${key}": put those steps beside it, with "depends_on" naming it`;
      return { ...finding, level: "error", message, suggestion: undefined };
    }
    const suggestion = key === "needs" ? "depends_on" : finding.suggestion;
    return suggestion ? { ...finding, level: "error", message: `Unknown key "${key}"`, suggestion } : finding;
  });
}
