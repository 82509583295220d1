// Shorthand for the rows of the pack's catalog.
import type { OutputType } from "../../engine/pack.ts";

export function needs<const Type extends OutputType>(
  type: Type,
  description: string,
): { type: Type; required: true; description: string } {
  return { type, required: true, description };
}

export function takes<const Type extends OutputType>(
  type: Type,
  description: string,
): { type: Type; description: string } {
  return { type, description };
}

export const SLUG_ARGUMENT = takes("string", "The feature's run; in a workflow, that run");
export const REPO = takes("string", "The repository; optional when there is only one");
