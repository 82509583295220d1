import * as v from "valibot";
import type { DocumentPath, Finding } from "../problem.ts";
import { listOf, matching } from "../schema/schema_parts.ts";
import { checkShape } from "../schema/shape.ts";
import type { Draft } from "./draft.ts";

export const filled = matching(/\S/, "text with something in it");

/** Read one at a time later, so that a slip in one does not hide those in the others. */
export const steps = (min: number): v.GenericSchema<unknown, unknown[]> => listOf(v.unknown(), min);

/** The value as the schema reads it; `undefined`, with findings, when it has another shape. */
export function readShape<T>(
  draft: Draft,
  schema: v.GenericSchema<unknown, T>,
  value: unknown,
  path: DocumentPath,
  revise = (finding: Finding): Finding => finding,
): T | undefined {
  const shaped = checkShape(schema, value);
  for (const finding of shaped.findings) {
    draft.findings.push(revise({ ...finding, path: [...path, ...finding.path] }));
  }
  return shaped.value;
}
