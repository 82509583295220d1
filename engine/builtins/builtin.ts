import type { BuiltinSpec } from "../workflow/builtin_spec.ts";
import type { Values } from "../base/json.ts";
import type { State } from "../run/state.ts";
import type { Files } from "../run/world.ts";

export interface BuiltinContext {
  files: Files;
  config: Values;
  /** Milliseconds since the epoch. */
  now: number;
  /** The absolute path of the project. Only a built-in that declares `needsHost` may use it. */
  root: string;
  /** Runs `work` while no other process is in a section of the same name. */
  exclusive<T>(name: string, work: () => T | Promise<T>): Promise<T>;
  /** Absent under `maestro builtin`. `workflow` is the file that holds the step. */
  run?: { state: Readonly<State>; step: string; workflow: string };
}

export interface BuiltinResult {
  outputs: Values;
  /** Any complaint fails the step or check, and reaches the retry. The outputs are kept. */
  complaints?: string[];
}

/** Gets arguments that already match its spec. Throwing a `MaestroError` fails the step with that message. */
export type Builtin = (args: Values, context: BuiltinContext) => BuiltinResult | Promise<BuiltinResult>;

/** A catalog row. The code is loaded only when the built-in is called. */
export interface BuiltinEntry extends BuiltinSpec {
  /** It calls `files.glob`, whose matcher is loaded only on demand. */
  globs?: true;
  /** It works on Maestro's own files, and hides secrets from itself where it reads any other. */
  stores?: true;
  load(): Promise<Builtin>;
}
