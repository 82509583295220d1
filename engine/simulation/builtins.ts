/**
 * Built-ins and checks on in-memory files.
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
import type { BuiltinContext, BuiltinResult, Builtins } from "../run/builtins/builtin.ts";
import { callBuiltin, runChecks } from "../run/builtins/call.ts";
import type { MemoryFiles } from "./memory_files.ts";

export function canRun(builtins: Builtins, call: string): boolean {
  const spec = own(builtins, call);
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
): Promise<BuiltinResult | { failure: string } | undefined> {
  const { call, args } = builtinCallOf(run, place.path);
  const files = run.world.files as MemoryFiles;
  const judges = builtins[call].kind === "check";
  if (judges && namesMadeUp(files, args)) return undefined;
  files.sawMadeUp = false;
  const result = await callBuiltin(builtins, call, args, contextOf(run, place))
    .catch((error) => ({ failure: describeError(error) }));
  const meaningless = files.sawMadeUp && (judges || "failure" in result || result.complaints?.length);
  files.sawMadeUp = false;
  return meaningless ? undefined : result;
}

/** The complaints of the checks that can be run, and that read nothing made up. */
export async function simulateChecks(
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
    const found = await runChecks(builtins, [check], contextOf(run, place));
    if (!files.sawMadeUp) complaints.push(...found);
  }
  files.sawMadeUp = false;
  return complaints;
}

function namesMadeUp(files: MemoryFiles, { path }: Values): boolean {
  return typeof path === "string" && files.isMadeUp(path);
}

function contextOf({ world, state }: Run, { path, scope }: Place): BuiltinContext {
  const { files, config, root } = world;
  const run = { state, step: path, workflow: scope.workflow.file };
  return { files, config, root, now: world.now(), exclusive: async (_, work) => await work(), run };
}
