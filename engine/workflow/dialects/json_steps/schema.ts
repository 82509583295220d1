import * as v from "valibot";
import { isValues, own } from "../../../base/json.ts";
import {
  anything,
  closed,
  either,
  type Fields,
  flag,
  listOf,
  mapOf,
  numberIn,
  oneOf,
  optional,
  required,
  text,
} from "../../schema/schema_parts.ts";
import { filled, steps } from "../shape.ts";

const phase = closed("a phase", {
  id: required(filled, "What steps call it."),
  title: optional(text, "The name shown to people."),
});

export const JSON_WORKFLOW = closed("a workflow", {
  $schema: optional(text, "For editors."),
  schema: optional(numberIn("integer", 1, 1), "The version of the dialect."),
  id: required(filled, "The workflow's id."),
  title: optional(text, "The name shown to people."),
  description: optional(text, "What it does."),
  tag: optional(text, "A label for lists."),
  hint: optional(text, "What to prepare before a run."),
  phases: optional(listOf(phase), "The lines of the todo list."),
  config: optional(mapOf(anything), "Values for {config.NAME}."),
  steps: required(steps(1), "Its steps, in order."),
});

export const OUTPUT_TYPES = {
  str: "string",
  int: "number",
  float: "number",
  bool: "boolean",
  list: "list",
  obj: "object",
} as const;

const outputType = oneOf(...Object.keys(OUTPUT_TYPES) as (keyof typeof OUTPUT_TYPES)[]);
const output = either(
  isValues,
  closed("an output", {
    type: required(outputType, "Its type."),
    enum: optional(listOf(anything, 1), "The values that it may have."),
  }),
  outputType,
);

const path = required(filled, "A file in the workspace.");
const collection = required(filled, "The name of a collection.");
const listOrText = either(Array.isArray, listOf(anything, 1), filled);

const check = closed("a check", {
  file_nonempty: optional(closed("file_nonempty", { path }), "The file holds more than white space."),
  choice_in: optional(
    closed("choice_in", {
      path,
      key: required(filled, "A top-level field of the file."),
      allowed: required(listOrText, "The values that it may have."),
    }),
    "A field of the JSON file has an allowed value.",
  ),
  collection_has: optional(closed("collection_has", { collection, path }), "The document has been ingested."),
});

const TYPES = ["agent", "sandbox", "gate", "capability", "map", "switch"] as const;
const CALLS = ["ingest_to_collection", "upsert_context_card"] as const;

function step<const Type extends (typeof TYPES)[number], F extends Fields>(type: Type, fields: F) {
  return closed(`${type === "agent" ? "an" : "a"} ${type} step`, {
    type: required(oneOf(type), "What kind of step this is."),
    phase: optional(filled, "One of the workflow's phases. Default: that of the step around it."),
    name: optional(text, "Its name in {steps.NAME.FIELD} and revise_to."),
    ...fields,
  });
}

const TASK = {
  check: optional(check, "What must hold when it completes."),
  outputs: optional(mapOf(output), "The fields that it must report, with their types."),
  timeout: optional(
    numberIn("number", 1, 31_536_000),
    "Seconds for one attempt. Default: 60 for a sandbox step.",
  ),
  reads: optional(listOf(filled), "More files whose change makes it run again."),
  cache: optional(flag, "Whether to skip it while the files that it names are unchanged."),
};

const STEPS = {
  agent: step("agent", {
    ...TASK,
    prompt: required(filled, "What the agent is to do."),
    out: optional(text, "The file that holds its answer."),
    kind: optional(oneOf("json", "text", "markdown"), "json: out must parse."),
    tools: optional(listOf(filled), "The only tools that it may use."),
    retries: optional(numberIn("integer", 0, 1000), "Further attempts. Default: 0."),
  }),
  sandbox: step("sandbox", { ...TASK, run: required(filled, "A shell command.") }),
  gate: step("gate", {
    title: required(filled, "The question."),
    summary_from: optional(text, "The files to show, or a reference to the value to show."),
    allow: optional(listOf(filled, 1), "The choices. Default: approve, reject."),
    revise_to: optional(text, "The step that the choice revise goes back to."),
  }),
  map: step("map", {
    over: required(
      either(
        isValues,
        closed('"over"', { range: required(filled, "How many numbers, from 0.") }),
        either(Array.isArray, listOf(anything), filled),
      ),
      "A pattern of files, a list or a range.",
    ),
    as: optional(filled, "The item's name. Default: item."),
    do: required(steps(1), "The steps to run for each item."),
    concurrency: optional(numberIn("integer", 0, 1_000_000), "Items at once. Default: 8 agents or commands."),
    key_by: optional(text, "Ignored: work is recognised by its content."),
  }),
  switch: step("switch", {
    on: required(filled, "The value to look at."),
    cases: required(mapOf(steps(0)), "The steps for each value."),
    default: optional(steps(0), "The steps for any other value."),
  }),
};

const CAPABILITIES = {
  ingest_to_collection: step("capability", {
    call: required(oneOf(CALLS[0]), "Its name."),
    collection,
    path,
  }),
  upsert_context_card: step("capability", {
    call: required(oneOf(CALLS[1]), "Its name."),
    collection,
    keys: required(listOrText, "The terms that the card explains."),
    title: optional(text, "Its heading."),
    body: optional(text, "Its text."),
  }),
};

type StepSchema = (typeof STEPS)[keyof typeof STEPS] | (typeof CAPABILITIES)[keyof typeof CAPABILITIES];

export type StepFields = v.InferOutput<StepSchema>;
export type FieldsOf<Type> = Extract<StepFields, { type: Type }>;

/** Blames only `key`, since which other keys are right depends on it. It accepts nothing that reaches it. */
function unknownKind(noun: string, key: string, known: readonly string[]): v.GenericSchema {
  const only = (input: unknown): unknown => isValues(input) ? { [key]: input[key] ?? null } : input;
  return v.pipe(v.unknown(), v.transform(only), closed(noun, { [key]: required(oneOf(...known), "") }));
}

export const JSON_STEP = v.lazy((input) => {
  const { type, call } = isValues(input) ? input : {} as Record<string, unknown>;
  if (type !== "capability") {
    return own<StepSchema>(STEPS, String(type)) ?? unknownKind("a step", "type", TYPES);
  }
  return own<StepSchema>(CAPABILITIES, String(call)) ?? unknownKind("a capability step", "call", CALLS);
}) as v.GenericSchema<unknown, StepFields>;
