import type { BuiltinArgument, BuiltinSpec } from "../../workflow/builtin_spec.ts";
import type { Json, Values } from "../../base/json.ts";
import type { OutputType } from "../../workflow/plan.ts";
import type { State } from "../state.ts";
import type { Files } from "../world.ts";

/** What a built-in may use besides its arguments. */
export interface BuiltinContext {
  /** The project's files, which are in memory during a scenario. */
  files: Files;
  /** `maestro.config.yaml`. */
  config: Values;
  /** Milliseconds since the epoch. */
  now: number;
  /** The absolute path of the project. Only a built-in that declares `needsHost` may use it. */
  root: string;
  /** Runs `work` while no other process is in a section of the same name. */
  exclusive<T>(name: string, work: () => T | Promise<T>): Promise<T>;
  /**
   * Whether a git stash holds a file that git does not track. Writing it again would make `stash pop` fail.
   *
   * @internal
   */
  isStashed?(path: string): Promise<boolean>;
  /** Absent under `maestro builtin`. `workflow` is the file that holds the step. */
  run?: { state: Readonly<State>; step: string; workflow: string };
}

/** What a built-in gives back. */
export interface BuiltinResult<Outputs = Values> {
  /** What later steps can cite. */
  outputs: Outputs;
  /** Any complaint fails the step or check, and reaches the retry. The outputs are kept. */
  complaints?: string[];
}

/** Gets arguments that already match its spec. Throwing a `MaestroError` fails the step with that message. */
export type Builtin<Args = Values, Outputs = Values> = (
  args: Args,
  context: BuiltinContext,
) => BuiltinResult<Outputs> | Promise<BuiltinResult<Outputs>>;

/** A catalog row. The code is loaded only when the built-in is called. */
export interface BuiltinEntry extends BuiltinSpec {
  /** It calls `files.glob`, whose matcher is loaded only on demand. */
  globs?: true;
  /** It works on Maestro's own files, and hides secrets from itself where it reads any other. */
  stores?: true;
  /** Gives its code. */
  load(): Builtin | Promise<Builtin>;
}

/** Built-ins by the name that `call:` and `checks:` use. */
export type Builtins = Readonly<Record<string, BuiltinEntry>>;

/** The part of a pack that running a workflow needs. */
export interface BuiltinPack {
  /** Names the pack in errors. */
  name: string;
  /** No two packs of a project may use the same name. */
  builtins?: Builtins;
}

/** The TypeScript type of a declared argument or output. */
export type ValueOf<Type extends OutputType> = Type extends Json[] ? Type[number]
  : {
    scalar: string | number | boolean;
    string: string;
    number: number;
    boolean: boolean;
    list: Json[];
    object: Values;
    any: Json;
  }[Type & Exclude<OutputType, Json[]>];

/** The type of one argument. `shape` narrows a list or object that another built-in of the pack made. */
export type ArgumentOf<Argument extends BuiltinArgument> = "shape" extends keyof Argument
  ? NonNullable<Argument["shape"]>
  : ValueOf<Argument["type"]>;

/** The arguments that the code of a built-in gets. */
export type ArgumentsOf<Args extends BuiltinSpec["args"]> = "*" extends keyof Args ? Values
  :
    & { [Name in keyof Args as Args[Name] extends { required: true } ? Name : never]: ArgumentOf<Args[Name]> }
    & { [Name in keyof Args]?: ArgumentOf<Args[Name]> };

/** The outputs that the code of a built-in owes. */
export type OutputsOf<Outputs extends BuiltinSpec["outputs"]> = "*" extends keyof Outputs ? Values
  : { -readonly [Name in keyof Outputs]: ValueOf<Outputs[Name]> };

/** A catalog row whose code is checked against what it declares. */
export type BuiltinDefinition<Args extends BuiltinSpec["args"], Outputs extends BuiltinSpec["outputs"]> =
  & Omit<BuiltinEntry, "args" | "outputs" | "load">
  & {
    args: Args;
    outputs: Outputs;
    load():
      | NoInfer<Builtin<ArgumentsOf<Args>, OutputsOf<Outputs>>>
      | Promise<NoInfer<Builtin<ArgumentsOf<Args>, OutputsOf<Outputs>>>>;
  };

/** Makes a catalog row, inferring the types of its code's arguments and outputs from those that it declares. */
export function defineBuiltin<
  const Args extends BuiltinSpec["args"],
  const Outputs extends BuiltinSpec["outputs"],
>(
  definition: BuiltinDefinition<Args, Outputs>,
): BuiltinEntry {
  // `callBuiltin` checks the arguments against `args` before the code sees them.
  return definition as unknown as BuiltinEntry;
}
