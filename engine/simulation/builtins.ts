/**
 * Built-ins and checks on in-memory files. The catalog lies above this layer, so it comes in as a parameter.
 *
 * @module
 */
import type { BuiltinCatalog } from "../workflow/builtin_spec.ts";
import { describeError } from "../base/errors.ts";
import { own, type Values } from "../base/json.ts";
import type { Check, Node, OutputType } from "../workflow/plan.ts";
import { builtinCallOf } from "../run/tasks/launch.ts";
import type { Run } from "../run/run.ts";
import type { Place } from "../run/scope.ts";
import type { State } from "../run/state.ts";
import type { Files } from "../run/world.ts";
import type { MemoryFiles } from "./memory_files.ts";

interface Context {
  files: Files;
  config: Values;
  now: number;
  root: string;
  exclusive<T>(name: string, work: () => T | Promise<T>): Promise<T>;
  run: { state: State; step: string; workflow: string };
}

interface Result {
  outputs: Values;
  complaints?: string[];
}

export interface Builtins {
  specs: BuiltinCatalog;
  call(name: string, args: Values, context: Context): Promise<Result>;
  check(checks: Check[], context: Context): Promise<string[]>;
}

export function canRun({ specs }: Builtins, call: string): boolean {
  const spec = own(specs, call);
  return spec !== undefined && !spec.needsHost && spec.kind !== "served";
}

/** Whether a step's outputs follow from its arguments alone, so that no others are possible. */
export function isComputed(node: Node): boolean {
  return node.type === "builtin" && ["set", "compare", "concat"].includes(node.call);
}

/** The outputs that a step owes. */
export function declaredOutputs(specs: BuiltinCatalog, node: Node): Record<string, OutputType> {
  if (node.type === "agent" || node.type === "script") return node.outputs ?? {};
  if (node.type !== "builtin") return {};
  const { "*": open, ...fixed } = own(specs, node.call)?.outputs ?? {};
  const echoed = open ? Object.keys(node.with ?? {}).map((name) => [name, open]) : [];
  return { ...Object.fromEntries(echoed), ...fixed, ...node.outputs };
}

/** Runs a built-in step. It gives nothing when all that it could say is that a made-up file makes no sense. */
export async function runBuiltin(
  builtins: Builtins,
  run: Run,
  place: Place,
): Promise<Result | { failure: string } | undefined> {
  const { call, args } = builtinCallOf(run, place.path);
  const files = run.world.files as MemoryFiles;
  const judges = builtins.specs[call].kind === "check";
  if (judges && namesMadeUp(files, args)) return undefined;
  files.sawMadeUp = false;
  const result = await builtins.call(call, args, contextOf(run, place))
    .catch((error) => ({ failure: describeError(error) }));
  const meaningless = files.sawMadeUp && (judges || "failure" in result || result.complaints?.length);
  files.sawMadeUp = false;
  return meaningless ? undefined : result;
}

/** The complaints of the checks that can be run, and that read nothing made up. */
export async function runChecks(
  builtins: Builtins,
  run: Run,
  place: Place,
  checks: Check[],
): Promise<string[]> {
  const files = run.world.files as MemoryFiles;
  const complaints: string[] = [];
  for (const check of checks) {
    if (!canRun(builtins, check.call) || namesMadeUp(files, check.with)) continue;
    files.sawMadeUp = false;
    const found = await builtins.check([check], contextOf(run, place));
    if (!files.sawMadeUp) complaints.push(...found);
  }
  files.sawMadeUp = false;
  return complaints;
}

function namesMadeUp(files: MemoryFiles, { path }: Values): boolean {
  return typeof path === "string" && files.isMadeUp(path);
}

function contextOf({ world, state }: Run, { path, scope }: Place): Context {
  const { files, config, root } = world;
  const run = { state, step: path, workflow: scope.workflow.file };
  return { files, config, root, now: world.now(), exclusive: async (_, work) => await work(), run };
}
