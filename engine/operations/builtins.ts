/**
 * Built-ins and checks, run against a real project.
 *
 * @module
 */
import { describeError } from "../workflow/errors.ts";
import type { Check } from "../workflow/plan.ts";
import { type Completed, type Failed, OUT_OF_TIME } from "../run/events.ts";
import type { BuiltinCall } from "../run/tasks/launch.ts";
import type { Run } from "../run/run.ts";
import { locate } from "../run/scope.ts";
import type { State } from "../run/state.ts";
import type { Project } from "../store/project.ts";
import type { BuiltinContext } from "../builtins/builtin.ts";
import { callBuiltin, runChecks } from "../builtins/call.ts";
import { BUILTINS } from "../builtins/catalog.ts";

/** @param calls The built-ins that will get it; by default, any. */
export async function builtinContext(
  project: Project,
  run?: BuiltinContext["run"],
  calls = Object.keys(BUILTINS),
): Promise<BuiltinContext> {
  if (calls.some((call) => BUILTINS[call]?.globs)) await project.files.enableGlobs();
  const { files, root } = project;
  const exclusive: BuiltinContext["exclusive"] = (name, work) => project.exclusive(name, work);
  return { files, root, config: await project.config(), now: Date.now(), exclusive, run };
}

export async function checkStep(
  project: Project,
  run: Run,
  step: string,
  checks: Check[],
): Promise<string[]> {
  const workflow = locate(run, step).scope.workflow.file;
  return runChecks(
    checks,
    await builtinContext(project, { state: run.state, step, workflow }, checks.map(({ call }) => call)),
  );
}

/** Calls a built-in step, without the run's lock, and gives the event that reports it. */
export async function runBuiltinStep(
  project: Project,
  state: State,
  { step, token, call, args, workflow, timeout }: BuiltinCall,
): Promise<Completed | Failed> {
  const report = { step, token, via: "engine" } as const;
  const started = Date.now();
  try {
    const result = await callBuiltin(
      call,
      args,
      await builtinContext(project, { state, step, workflow }, [call]),
    );
    if (!timeout || Date.now() - started <= timeout * 1000) return { type: "complete", ...report, ...result };
    return { type: "fail", ...report, reason: OUT_OF_TIME, final: true };
  } catch (error) {
    return { type: "fail", ...report, reason: describeError(error) };
  }
}
