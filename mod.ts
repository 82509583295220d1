/**
 * Maestro as a library: the compiler, the driver and the runner that the command line is made of.
 *
 * @example Drive a run one action at a time, as a lead agent does
 * ```ts
 * import { deepStrictEqual } from "node:assert";
 * import { initRun, Project } from "@maestro/engine";
 *
 * const project = new Project(Deno.makeTempDirSync());
 * project.files.write(
 *   "greet.yaml",
 *   `
 * inputs: { name: { required: true } }
 * nodes: [{ id: greet, instruction: "Greet \${inputs.name}", outputs: { greeting: string } }]
 * outputs: { said: "\${steps.greet.outputs.greeting}" }`,
 * );
 * const { driver } = await initRun(project, { slug: "hello", workflow: "greet.yaml", inputs: { name: "world" } });
 *
 * deepStrictEqual((await driver.next()).action, "run_agent");
 * const action = await driver.report({ type: "complete", step: "greet", outputs: { greeting: "Hi" }, via: "lead" });
 * deepStrictEqual(action.action === "done" && action.outputs, { said: "Hi" });
 * Deno.removeSync(project.root, { recursive: true });
 * ```
 *
 * @example Let the runner do scripts and built-ins, and supply the agent yourself
 * ```ts
 * import { deepStrictEqual } from "node:assert";
 * import { driveRun, initRun, Project } from "@maestro/engine";
 *
 * const project = new Project(Deno.makeTempDirSync());
 * project.files.write(
 *   "count.yaml",
 *   `
 * nodes:
 *   - id: each
 *     type: map
 *     over: [one, three]
 *     steps: [{ id: count, instruction: "\${loop.item}", outputs: { letters: number } }]
 * outputs: { counts: "\${steps.each.outputs.results}" }`,
 * );
 * const { driver } = await initRun(project, { slug: "count", workflow: "count.yaml" });
 * const ending = await driveRun(driver, {
 *   agent: ({ prompt }) => ({ outputs: { letters: prompt.indexOf("\n") } }),
 * });
 * deepStrictEqual(ending, { status: "done", outputs: { counts: [{ letters: 3 }, { letters: 5 }] } });
 * Deno.removeSync(project.root, { recursive: true });
 * ```
 *
 * @example Lint text that is on no disk
 * ```ts
 * import { deepStrictEqual } from "node:assert";
 * import { BUILTINS, compile } from "@maestro/engine";
 *
 * const text = "nodes:\n  - { id: a, instruction: Work, nxet: end }\n";
 * const { problems } = compile("a.yaml", { read: () => text, list: () => [], builtins: BUILTINS });
 * deepStrictEqual(problems.map(({ code, line, suggestion }) => [code, line, suggestion]), [["unknown-key", 2, "next"]]);
 * ```
 *
 * @module
 */
export { compile, type Compiled } from "./engine/workflow/compile.ts";
export { describeError, type ErrorKind, MaestroError } from "./engine/base/errors.ts";
export type { Json, Values } from "./engine/base/json.ts";
export type { Node, OutputType, Plan, Workflow } from "./engine/workflow/plan.ts";
export type { Position, Problem } from "./engine/workflow/problem.ts";
export { formatProblems } from "./engine/workflow/problem_format.ts";
export type { Sources } from "./engine/workflow/sources.ts";
export { type CompiledWorkflow, LintError } from "./engine/operations/compile.ts";

export type * from "./engine/run/actions.ts";
export type { JournalRecord } from "./engine/run/change.ts";
export type * from "./engine/run/events.ts";
export type { Effect } from "./engine/run/history/effects.ts";
export {
  reportOf,
  type ReportOptions,
  type RunReport,
  type StepTotals,
} from "./engine/run/history/report.ts";
export type { RunSummary } from "./engine/run/history/summary.ts";
export { type Moment, timelineOf } from "./engine/run/history/timeline.ts";
export type {
  GateDecision,
  Question,
  Reporter,
  RunStatus,
  State,
  StepEntry,
  StepStatus,
  Via,
  Worktree,
} from "./engine/run/state.ts";
export type { FileKind, Files } from "./engine/run/world.ts";

export type { Pack } from "./engine/pack.ts";
export * from "./engine/run/builtins/builtin.ts";
export type * from "./engine/workflow/builtin_spec.ts";
export type { Call, Command, Flag, Handler } from "./engine/runtime/command.ts";
export { SDLC_PACK } from "./workflows/builtins/pack.ts";

export { BUILTINS, compileOrRefuse, findProject, listRuns, Project, sourcesOf } from "./library/project.ts";
export * from "./library/runs.ts";
export { runScenarios } from "./library/scenarios.ts";
export type { InitRequest } from "./engine/operations/init.ts";
export type { RebaseOptions } from "./engine/operations/history/rebase.ts";
export type { Destination } from "./engine/run/history/revisit.ts";
export type { Revisited } from "./engine/operations/history/rewind.ts";
export type { FileResult, ScenarioResult } from "./engine/operations/testing/scenarios.ts";
export type { NextOptions } from "./engine/runtime/driver.ts";
export type * from "./engine/runtime/runner/types.ts";
export type { WaitOptions } from "./engine/runtime/wait.ts";
