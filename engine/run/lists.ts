/**
 * Reading text as a list.
 *
 * @module
 */
import { isValues, type Json, tryParseReported } from "../base/json.ts";
import type { State } from "./state.ts";

/**
 * A list, from a list, JSON text, lines, or one line with commas. Commas are for what someone typed: given the
 * run's `state`, what one of its scripts printed is split at lines alone, and each is kept as it is.
 */
export function toList(value: Json | undefined, state?: State): Json[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== "string") return value === undefined || value === null ? [] : [value];
  const parsed = value.trimStart().startsWith("[") ? tryParseReported(value) : undefined;
  if (Array.isArray(parsed)) return parsed;
  const lines = value.split("\n").filter((line) => line.trim());
  const typed = (lines.length > 1 ? lines.map((line) => line.replace(/,\r?$/, "")) : value.split(","))
    .map((item) => item.trim()).filter(Boolean);
  const differ = typed.length !== lines.length || typed.some((item, index) => item !== lines[index]);
  return differ && state && wasPrinted(state, value) ? lines : typed;
}

/** Asks by value, since stdout may have come by way of `set`, an input or a parent run. */
export function wasPrinted({ steps, parent }: State, text: string): boolean {
  const printed = (step: unknown): boolean =>
    isValues(step) &&
    ((isValues(step.outputs) && step.outputs.stdout === text) ||
      (isValues(step.steps) && Object.values(step.steps).some(printed)));
  return Object.values(steps).some(printed) || Object.values(parent?.outer.steps ?? {}).some(printed);
}
