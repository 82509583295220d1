import type { OutputType } from "./plan.ts";

/** What lint, help and the builder know of a built-in without loading its code. */
export interface BuiltinSpec {
  summary: string;
  /**
   * - `check`: only reads. Usable under `checks:` and in self-serve workflows.
   * - `capability`: touches nothing but collections. Usable in self-serve workflows.
   * - `step`: may write project files and run git with hooks off. Runs inside any serving call.
   * - `served`: fetches or merges, so it is served as `run_script` for the harness to permit.
   */
  kind: "check" | "capability" | "step" | "served";
  args: Record<string, { type: OutputType; required?: boolean; description: string }>;
  outputs: Record<string, OutputType>;
  /** Needs git or a real directory, so a simulation cannot run it and takes a reply instead. */
  needsHost?: boolean;
}

export type BuiltinCatalog = Readonly<Record<string, BuiltinSpec>>;
