import type { OutputType } from "./plan.ts";

/** One argument of a built-in. */
export interface BuiltinArgument {
  /** Text is read as this type. */
  type: OutputType;
  /** It must be given. @default false */
  required?: boolean;
  /** Never set. Its type says what a list or object holds, to `defineBuiltin`. */
  shape?: unknown;
  /** For help and the builder. */
  description: string;
}

/** What lint, help and the builder know of a built-in without loading its code. */
export interface BuiltinSpec {
  /** One line for help and the builder. */
  summary: string;
  /**
   * - `check`: only reads. Usable under `checks:` and in self-serve workflows.
   * - `capability`: touches nothing but collections. Usable in self-serve workflows.
   * - `step`: may write project files and run git with hooks off. Runs inside any serving call.
   * - `served`: fetches or merges, so it is served as `run_script` for the harness to permit.
   */
  kind: "check" | "capability" | "step" | "served";
  /** By name; `*` stands for any. */
  args: Record<string, BuiltinArgument>;
  /** By name; `*` stands for one for each argument. */
  outputs: Record<string, OutputType>;
  /** Needs git or a real directory, so a simulation cannot run it and takes a reply instead. */
  needsHost?: boolean;
}

/** Specs by the name that `call:` and `checks:` use. */
export type BuiltinCatalog = Readonly<Record<string, BuiltinSpec>>;
