/**
 * Built-ins and checks, run against a real project.
 *
 * @module
 */
import { describeError } from "../base/errors.ts";
import type { Check, Tier } from "../workflow/plan.ts";
import { type Completed, type Failed, OUT_OF_TIME } from "../run/events.ts";
import type { BuiltinCall } from "../run/tasks/launch.ts";
import type { Run } from "../run/run.ts";
import { locate } from "../run/scope.ts";
import { hidingSecretFiles } from "../run/secrets.ts";
import type { State } from "../run/state.ts";
import { Ledger } from "../store/ledger.ts";
import { copiesInUse, withCopies } from "../store/run_files.ts";
import type { Project } from "../store/project.ts";
import type { BuiltinContext, Builtins } from "../run/builtins/builtin.ts";
import { callBuiltin, runChecks } from "../run/builtins/call.ts";
import { maskingWrites } from "../run/ledger/masking_files.ts";
import { builtinsOf } from "../builtins/catalog.ts";

export async function loadBuiltins(project: Project): Promise<Builtins> {
  return builtinsOf(await project.loadPacks());
}

/** @param calls The built-ins that will get it; by default, any. */
export async function builtinContext(
  project: Project,
  run?: BuiltinContext["run"],
  calls?: string[],
  tier: Tier = "package",
): Promise<BuiltinContext> {
  const builtins = await loadBuiltins(project);
  calls ??= Object.keys(builtins);
  if (calls.some((call) => builtins[call]?.globs)) await project.files.enableGlobs();
  const { root } = project;
  const trusted = tier === "package" || calls.every((call) => builtins[call]?.stores);
  const ledger = run && new Ledger(project, run.state.slug);
  const all = ledger ? withCopies(project.files, copiesInUse(ledger, ledger.filesAway())) : project.files;
  const files = maskingWrites(trusted ? all : hidingSecretFiles(all, root), run?.state.local?.secrets);
  const exclusive: BuiltinContext["exclusive"] = (name, work) => project.exclusive(name, work);
  const isStashed = async (path: string): Promise<boolean> =>
    (await (await import("./git_copies.ts")).stashedFiles(project, [path])).has(path);
  return { files, root, config: await project.config(), now: Date.now(), exclusive, isStashed, run };
}

export async function checkStep(
  project: Project,
  run: Run,
  step: string,
  checks: Check[],
): Promise<string[]> {
  const { file: workflow, tier } = locate(run, step).scope.workflow;
  const calls = checks.map(({ call }) => call);
  const context = await builtinContext(project, { state: run.state, step, workflow }, calls, tier);
  return runChecks(await loadBuiltins(project), checks, context);
}

/** Calls a built-in step, without the run's lock, and gives the event that reports it. */
export async function runBuiltinStep(
  project: Project,
  state: State,
  { step, token, call, args, workflow, tier, timeout }: BuiltinCall,
): Promise<Completed | Failed> {
  const report = { step, token, via: "engine" } as const;
  const started = Date.now();
  try {
    const result = await callBuiltin(
      await loadBuiltins(project),
      call,
      args,
      await builtinContext(project, { state, step, workflow }, [call], tier),
    );
    if (!timeout || Date.now() - started <= timeout * 1000) return { type: "complete", ...report, ...result };
    return { type: "fail", ...report, reason: OUT_OF_TIME, final: true };
  } catch (error) {
    return { type: "fail", ...report, reason: describeError(error) };
  }
}
