/** The shape of an overlay file. Steps are checked later, as part of the composed workflow. @module */
import type * as v from "valibot";
import { isValues } from "../../base/json.ts";
import { GUARANTEES, NODE, WORKFLOW } from "../schema/schema.ts";
import {
  anything,
  closed,
  either,
  listOf,
  mapOf,
  numberIn,
  optional,
  required,
  text,
} from "../schema/schema_parts.ts";

/** @param forEditors Describe steps and inputs in full, as a JSON Schema should. */
export function overlaySchema(forEditors = false) {
  const step = forEditors ? NODE : mapOf(anything);
  const edit = closed("an edit", {
    before: optional(text, "Insert ahead of this step, taking over every way into it."),
    after: optional(text, "Insert behind this step, taking over its way on. For a gate: GATE=option."),
    insert: optional(either(isValues, step, listOf(step, 1)), "A new step, or several in order."),
    step: optional(text, "The step whose keys to change."),
    set: optional(mapOf(anything), "New values. Maps are merged, and null deletes a key."),
    remove: optional(text, "The step to pass over. For a gate: GATE=option."),
  });
  return closed("an overlay", {
    $schema: optional(text, "Tells an editor where this schema is."),
    version: optional(numberIn("integer", 1, 1, { code: "bad-version" }), "The format: always 1."),
    extends: required(text, "The workflow to change: its id, or its path from the project's root."),
    description: optional(text, "What the overlay is for."),
    inputs: forEditors ? WORKFLOW.fields.inputs : optional(mapOf(anything), "Inputs to add."),
    guarantees: optional(GUARANTEES, "Guarantees to add to the workflow's own."),
    edits: optional(listOf(edit), "The changes, applied in order."),
  });
}

export type WrittenOverlay = v.InferOutput<ReturnType<typeof overlaySchema>>;
