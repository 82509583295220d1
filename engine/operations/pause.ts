/**
 * Pausing a run together with its child runs, and lifting that.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { graphsUnder } from "../workflow/graph.ts";
import { didYouMean } from "../base/suggest.ts";
import type { RunEvent } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import { findPlace, rootScope } from "../run/scope.ts";
import type { Driver } from "../runtime/driver.ts";

/**
 * Pauses now or, given `at`, once the run comes to that step.
 *
 * @throws {MaestroError} If there is no such step, or the run has ended.
 */
export async function pauseRun(driver: Driver, at?: string): Promise<void> {
  if (at !== undefined) await driver.read((run) => refuseUnknownStep(run, at));
  await sendDown(driver, { type: "pause", at });
}

/** Lifts a pause; false when there was none. */
export function resumeRun(driver: Driver): Promise<boolean> {
  return sendDown(driver, { type: "unpause" });
}

/** Tells a run, and the child runs that are still going. */
async function sendDown(driver: Driver, event: RunEvent): Promise<boolean> {
  const changed = await driver.send(event);
  for (const child of await driver.children()) {
    if (await child.read((run) => run.state.run.status === "running")) await sendDown(child, event);
  }
  return changed;
}

/** A pause at a mistyped step would never come. */
function refuseUnknownStep(run: Run, at: string): void {
  const graphs = graphsUnder(run.plan, [rootScope(run).graph]);
  const ids = [...graphs].flatMap(({ nodes }) => nodes.map(({ id }) => id));
  if (findPlace(run, at) || ids.includes(at)) return;
  throw new MaestroError(
    "transition",
    `Cannot find step "${at}"${didYouMean(at, ids)}`,
    "Name it by its path or its id",
  );
}
