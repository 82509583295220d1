/**
 * The work that Maestro does itself between two holds of the run's lock.
 *
 * @module
 */
import type { Served } from "../run/actions.ts";
import type { Report, RunEvent } from "../run/events.ts";
import { builtinCallOf } from "../run/tasks/launch.ts";
import { limit } from "../run/settings.ts";
import { builtinNamed } from "../run/builtins/call.ts";
import type { Driver } from "./driver.ts";
import { loadBuiltins, runBuiltinStep } from "./builtins.ts";
import { autoBuiltins, autoScripts, catchUp, runsAutomatically } from "./offer.ts";

export type AutoScript = NonNullable<Served["auto_scripts"]>[number];

/** Such a step may be slow, and whoever waits for it loses nothing by waiting. */
const AUTOMATIC_WAIT_SECONDS = 3600;

/** Calls that race each other must not both run the same built-in. */
export function withAutomaticStepsLock<T>({ project, slug }: Driver, work: () => Promise<T>): Promise<T> {
  return project.exclusive(`chores-${slug}`, work, AUTOMATIC_WAIT_SECONDS);
}

/**
 * Does one round: the built-ins that are ready, short sandboxed scripts if asked, and news of child runs.
 *
 * @param ran Gets a row for each step that was run.
 * @returns Whether the run moved.
 */
export function runAutomaticSteps(driver: Driver, ran: AutoScript[], withScripts: boolean): Promise<boolean> {
  const { project } = driver;
  return withAutomaticStepsLock(driver, async () => {
    const { state, calls, scripts, parents } = await driver.transact(async (session) => {
      const frontier = await catchUp(session);
      const { run } = session;
      const automatic = runsAutomatically();
      const scripts = automatic && withScripts ? autoScripts(run, frontier) : [];
      return {
        state: run.state,
        calls: automatic ? autoBuiltins(run, frontier).map((step) => builtinCallOf(run, step)) : [],
        scripts: scripts.slice(0, limit(run.world.config, "concurrency")).map((step) => ({
          step,
          token: run.entry(step)!.token!,
        })),
        parents: frontier.parents,
      };
    });

    const events: RunEvent[] = [];
    const timed = async (step: string, work: Promise<Report | undefined>): Promise<Report | undefined> => {
      const started = performance.now();
      const result = await work;
      const failed = result?.type === "fail" ||
        (result?.type === "complete" && Boolean(result.complaints?.length));
      const seconds = Math.round(performance.now() - started) / 1000;
      if (result) {
        ran.push({ step, exit_code: result.type === "exit" ? result.exitCode : Number(failed), seconds });
      }
      return result;
    };
    for (const call of calls) {
      // The plan is a tracked file, so its word is not enough to run what fetches or merges.
      if (builtinNamed(await loadBuiltins(project), call.call).kind === "served") continue;
      events.push((await timed(call.step, runBuiltinStep(project, state, call)))!);
    }
    if (scripts.length) {
      const { runAttempt } = await import("./exec.ts");
      await Promise.all(scripts.map((attempt) => timed(attempt.step, runAttempt(driver, attempt))));
    }
    if (parents.length) {
      const { syncChildRuns: tendChildRuns } = await import("./child_runs.ts");
      for (const step of parents) events.push(...await tendChildRuns(driver, step));
    }
    return await driver.sendIfCurrent(events) || scripts.length > 0;
  });
}
