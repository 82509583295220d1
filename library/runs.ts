// A run as a program sees it: the driver without its ledger, claims and sessions.
import * as rebasing from "../engine/operations/history/rebase.ts";
import * as revisiting from "../engine/operations/history/rewind.ts";
import * as starting from "../engine/operations/init.ts";
import type { AgentAction, AskAction, ScriptAction, Served } from "../engine/run/actions.ts";
import type { JournalRecord } from "../engine/run/change.ts";
import type { Completed, Exited, Report, RunEvent } from "../engine/run/events.ts";
import type { Effect } from "../engine/run/history/effects.ts";
import type { Destination } from "../engine/run/history/revisit.ts";
import type { State } from "../engine/run/state.ts";
import { Driver as EngineDriver, type NextOptions } from "../engine/runtime/driver.ts";
import { execStep } from "../engine/runtime/exec.ts";
import * as runner from "../engine/runtime/runner/runner.ts";
import type { Ending, RunnerOptions } from "../engine/runtime/runner/types.ts";
import * as waiting from "../engine/runtime/wait.ts";
import { engineProject, type Project } from "./project.ts";

/** Drives one run. It keeps the run in memory between calls, and reloads when another process has moved it. */
export interface Driver {
  /** Where the run is. */
  readonly project: Project;
  /** Its name. */
  readonly slug: string;
  /** Whether the run has been started. A damaged one is an error, never "no". */
  exists(): boolean;
  /** Serves the next action, claiming any workers in it. */
  next(options?: NextOptions): Promise<Served>;
  /** Records a report, then serves the next action. */
  report(event: RunEvent, options?: NextOptions): Promise<Served>;
  /** Records each report on its own merits, then serves the next action with how each one fared. */
  reportAll(reports: Report[], options?: NextOptions): Promise<Served>;
  /** Records an event and serves nothing; false when it changed nothing. */
  send(event: RunEvent): Promise<boolean>;
  /** Says what is wrong with a result, and records nothing. */
  check(event: Completed | Exited): Promise<string[]>;
  /** All that is waiting for a person. */
  questions(): Promise<AskAction[]>;
  /** Claims ready agent steps, for a program that runs agents itself. */
  claimAgents(maxWorkers: number): Promise<AgentAction[]>;
  /** Every record since the run was first started, with its secrets masked. */
  journal(): Promise<JournalRecord[]>;
  /** The drivers of the child runs that this one is waiting for. */
  children(): Promise<Driver[]>;
}

class PublicDriver extends EngineDriver {
  /** See the type of this constant. */
  constructor(project: Project, slug: string) {
    super(engineProject(project), slug);
  }
}

/** Opens the run of a name, which need not have been started. */
export const Driver: new (project: Project, slug: string) => Driver = PublicDriver;

function engineDriver(driver: Driver): EngineDriver {
  if (driver instanceof EngineDriver) return driver;
  throw new TypeError("Cannot use a driver that was not made with new Driver() or initRun()");
}

/** @internal */
type Started = Omit<starting.StartedRun, "driver">;

/** What `initRun` did, with the run's driver. */
export type InitResult = Started & { driver: Driver };

/** Starts a run, or resumes the one that has that slug. */
export function initRun(project: Project, request: starting.InitRequest): Promise<InitResult> {
  return starting.initRun(engineProject(project), request);
}

/** Carries a run as far as it goes: scripts and built-ins by itself, agents and questions through `options`. */
export function driveRun(driver: Driver, options?: RunnerOptions): Promise<Ending> {
  return runner.driveRun(engineDriver(driver), options);
}

/** Runs a served script, as `maestro exec` does, records its result and serves the next action. */
export async function runScript(driver: Driver, action: ScriptAction, signal?: AbortSignal): Promise<Served> {
  await execStep(engineDriver(driver), action, signal);
  return await driver.next();
}

/** Serves the next action once there is one other than `wait`, or the time is up. */
export function waitForMove(driver: Driver, options?: waiting.WaitOptions): Promise<Served> {
  return waiting.waitForMove(engineDriver(driver), options);
}

/** A copy of the run's state, with real values. */
export function stateOf(driver: Driver): Promise<State> {
  return engineDriver(driver).read((run) => structuredClone(run.snapshot()));
}

/** Moves a run and its children onto their workflows as those are now, and says what that does to each step. */
export function rebase(driver: Driver, options?: rebasing.RebaseOptions): Promise<Effect[]> {
  return rebasing.rebase(engineDriver(driver), options);
}

/** Takes a run back to an earlier moment. */
export function rewind(driver: Driver, to: Destination): Promise<revisiting.Revisited> {
  return revisiting.rewind(engineDriver(driver), to);
}

/** Starts the run `slug` as a copy of another: as it is now, or as it was. */
export function fork(
  source: Driver,
  slug: string,
  to?: Destination,
): Promise<revisiting.Revisited> {
  return revisiting.fork(engineDriver(source), slug, to);
}
