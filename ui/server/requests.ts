/**
 * The shapes of what the page sends. Anything else is refused before it reaches a file or a run.
 *
 * @module
 */
import * as v from "valibot";
import { MaestroError } from "../../engine/base/errors.ts";
import { isValues, tryParseJson, type Values } from "../../engine/base/json.ts";
import type { InterviewResponse } from "../../engine/run/events.ts";

const text = v.string();
const addressed = { step: text, token: v.pipe(text, v.nonEmpty()) };

export const SAVE = v.strictObject({ path: text, text, base: v.nullable(text) });

export const RUN = v.strictObject({
  slug: text,
  workflow: text,
  inputs: v.custom<Values>(isValues),
  again: v.optional(v.boolean()),
});

export const CONTROL = v.variant("type", [
  v.strictObject({ type: v.literal("pause") }),
  v.strictObject({ type: v.literal("resume") }),
  v.strictObject({ type: v.literal("cancel"), reason: v.optional(text) }),
  v.strictObject({ type: v.literal("rewind"), step: text }),
  v.strictObject({ type: v.literal("rebase"), dryRun: v.boolean() }),
]);

export const KEPT = v.strictObject({ key: text, at: v.number(), value: v.optional(v.unknown()) });

export const KEPT_LIST = v.strictObject({ project: text, entries: v.array(KEPT) });

export const PROMOTION = v.strictObject({ ids: v.array(text), accepted: v.array(text) });

export const INSTALL = v.strictObject({ harnesses: v.pipe(v.array(text), v.nonEmpty()) });

export const ANSWER = v.variant("type", [
  v.strictObject({ type: v.literal("decide"), ...addressed, option: text, input: v.optional(text) }),
  v.strictObject({ type: v.literal("gate-input"), ...addressed, input: text, back: v.optional(v.boolean()) }),
  // The engine judges each response, and words what is wrong with one.
  v.strictObject({
    type: v.literal("interview"),
    ...addressed,
    responses: v.custom<Record<string, InterviewResponse>>(isValues),
  }),
]);

/** @throws {MaestroError} If the body is not JSON of that shape. */
export async function bodyOf<S extends v.GenericSchema>(
  request: { text(): Promise<string> },
  schema: S,
): Promise<v.InferOutput<S>> {
  const result = v.safeParse(schema, tryParseJson(await request.text()));
  if (result.success) return result.output;
  throw new MaestroError("usage", `Cannot read the request: ${v.summarize(result.issues)}`);
}
