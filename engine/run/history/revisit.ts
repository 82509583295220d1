import type { ContainerNode, Plan } from "../../workflow/plan.ts";
import { type JournalRecord, replay } from "../change.ts";

import type { Trace } from "../events.ts";
import { hasChildRuns } from "../flow/lanes.ts";
import { prepare } from "../flow/prepare.ts";
import { resetSteps } from "../flow/reset.ts";
import { Run } from "../run.ts";
import { locate } from "../scope.ts";
import type { State } from "../state.ts";
import type { World } from "../world.ts";
import { lineageOf, untilEntry } from "./lineage.ts";
import { fitToPlan } from "./reconcile.ts";

/** A moment of a run's past. */
export interface Destination {
  /** The step's path. */
  step: string;
  /** Which visit of the step; by default the last. @default the latest */
  visit?: number;
}

/** A copy of the state as it was when a step was entered, or as it is now. It takes the records over. */
export function stateAt(now: Run, records: JournalRecord[], to?: Destination): State {
  const lineage = lineageOf(records);
  const past = to && untilEntry(lineage, locate(now, to.step).path, to.visit);
  const { serial, pause, tokens, tokens_accepted } = now.state.run;
  const state = replay(past ?? lineage);
  // A pause is the person's wish of today, and no part of the past.
  delete state.run.pause;
  state.run = { ...state.run, serial, ...(pause && { pause }) };
  // Nor does going back unspend anything.
  Object.assign(state.run, tokens && { tokens }, tokens_accepted && { tokens_accepted });
  state.notes = [...now.state.notes];
  return state;
}

/**
 * Makes a state from another time or place ready to go on. Nothing that was handed out for it counts: open steps
 * get new tokens and new child runs, and files that are on disk by now are no proof.
 */
export function revisit(plan: Plan, state: State, world: World, step?: string): { run: Run; trace: Trace[] } {
  const run = new Run(plan, state, world);
  delete state.run.lost_proof;

  fitToPlan(run);
  const trace = run.settle()?.trace ?? [];
  // It was passed in the same moment as it was entered, or before the journal begins.
  if (step !== undefined && !run.cursors.has(step) && run.entry(step)?.status !== "running") {
    resetSteps(run, [step], false);
    trace.push(...run.settle()?.trace ?? []);
  }
  for (const path of run.cursors) reissue(run, path);
  for (const [path] of run.deadlines()) {
    const { timeout } = locate(run, path).node as ContainerNode;
    if (timeout) run.startClock(path, timeout);
  }
  run.settle();
  return { run, trace };
}

/** Gives an open step a new token, and measures its proof from now. */
export function reissue(run: Run, path: string): void {
  const place = locate(run, path);
  const entry = run.edit(path);
  entry.token = run.newToken();
  delete entry.reported;
  if (entry.pending_ask) entry.pending_ask = { ...entry.pending_ask, token: run.newToken() };
  if (hasChildRuns(run, place)) {
    for (const [id, { status }] of Object.entries(entry.branches!)) {
      if (status === "running") run.setLane(path, id, { status });
    }
  } else if (!entry.pending_ask) {
    const { interview } = entry;
    delete entry.baseline;
    delete entry.deadline_ms;
    prepare(run, place);
    if (interview?.turns.length) entry.interview = { ...entry.interview, ...interview };
  }
}
