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
import { withoutSecrets } from "../run/secrets.ts";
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
  tier: Tier = "package",
): Promise<BuiltinContext> {
  if (calls.some((call) => BUILTINS[call]?.globs)) await project.files.enableGlobs();
  const { root } = project;
  const trusted = tier === "package" || calls.every((call) => BUILTINS[call]?.stores);
  const files = trusted ? project.files : withoutSecrets(project.files, root);
  const exclusive: BuiltinContext["exclusive"] = (name, work) => project.exclusive(name, work);
  return { files, root, config: await project.config(), now: Date.now(), exclusive, run };
}

export async function checkStep(
  project: Project,
  run: Run,
  step: string,
  checks: Check[],
): Promise<string[]> {
  const { file: workflow, tier } = locate(run, step).scope.workflow;
  const calls = checks.map(({ call }) => call);
  return runChecks(checks, await builtinContext(project, { state: run.state, step, workflow }, calls, tier));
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
