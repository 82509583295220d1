// Shorthand for the rows of the pack's catalog.
import type { OutputType } from "../../engine/workflow/plan.ts";
import type { BuiltinEntry } from "../../engine/builtins/builtin.ts";

type Argument = BuiltinEntry["args"][string];

export function needs(type: OutputType, description: string): Argument {
  return { type, required: true, description };
}

export function takes(type: OutputType, description: string): Argument {
  return { type, description };
}

export const SLUG = takes("string", "The feature's run; in a workflow, that run");
export const REPO = takes("string", "The repository; optional when there is only one");
