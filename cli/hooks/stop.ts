/**
 * Keeping a lead at work while there is work that needs nobody else.
 *
 * @module
 */
import type { Driver } from "../../engine/runtime/driver.ts";
import type { Run } from "../../engine/run/run.ts";
import { frontierOf } from "../../engine/run/serve.ts";
import { runHere } from "./lead.ts";
import type { HookResponse } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";

/** How often a lead is kept from stopping while the run does not move. */
const MAX_NUDGES = 2;
/** Some harnesses deliver a nudge as if the person had typed it. */
export const NUDGE = /^The Maestro run "\S+" is not finished\./;

/** @param idle The harness knows that no subagent is running. Otherwise any worker that was served may be. */
export async function beforeStop(hook: Hook, idle = false): Promise<HookResponse> {
  const { conversation } = hook;
  // One that has started and no longer runs has a result on its way to the lead.
  const isInFlight = (token: string): boolean =>
    !idle || conversation.workers().some((worker) => worker.token === token);
  const lead = conversation.lead();
  const driver = runHere(hook, lead?.slug);
  if (!lead || !driver || lead.interrupted) return undefined;
  const { seq, advice } = await driver.read((run) => ({
    seq: run.state.seq,
    advice: adviceFor(run, driver, isInFlight),
  }));
  const times = lead.nudged?.seq === seq ? lead.nudged.times : 0;
  if (!advice || times >= MAX_NUDGES) return undefined;
  conversation.note({ nudged: { seq, times: times + 1 } });
  return {
    goOn: `The Maestro run "${lead.slug}" is not finished. ${advice} If you cannot go on, say why and stop.`,
  };
}

function adviceFor(run: Run, driver: Driver, isInFlight: (token: string) => boolean): string | undefined {
  const { status, pause, lost_proof } = run.state.run;
  if (status !== "running" || lost_proof || driver.editedFiles(run.plan).length) return undefined;
  const frontier = frontierOf(run, driver.claims.has);
  const { gates, inputs, interviews, leads, held, claimed, workers, scripts, builtins, dueAt } = frontier;
  // A lead's own step is often a talk with the person, and a lead that may not stop answers for them.
  const needsPerson = [gates, inputs, interviews, leads, held].some((steps) => steps.length);
  if (needsPerson || (pause && pause.at === undefined)) return undefined;
  if (claimed.some((step) => isInFlight(run.entry(step)!.token!))) return undefined;

  const slug = `--slug ${run.state.slug}`;
  if (claimed.length) {
    return `It served workers that are not running. Start those that "maestro next ${slug} --peek" shows.`;
  }
  if (workers.length || scripts.length || builtins.length) {
    return `Run "maestro next ${slug}" and do what it says.`;
  }
  return dueAt === undefined || frontier.parents.length ? undefined : `Run "maestro wait ${slug}".`;
}
