/**
 * A simulated walk, worded for a terminal and as JSON.
 *
 * @module
 */
import type { Values } from "../../engine/base/json.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import { truncate } from "../../engine/base/text.ts";
import type { Trace } from "../../engine/run/events.ts";
import { Simulation } from "../../engine/simulation/simulation.ts";
import { siteOf } from "../../engine/simulation/sites.ts";
import { isSkip } from "../../engine/simulation/visits.ts";
import { columns } from "../terminal/columns.ts";

export interface WalkRow {
  step: string;
  type: string;
  /** An agent's model, or the built-in that is called. */
  uses?: string;
  /** What happened there, where it was more than plain success. */
  notes: string[];
}

/** A row for each step entered. The walk is taken again, because a later visit replaces what an earlier one used. */
export async function rowsOf(walk: Simulation): Promise<WalkRow[]> {
  const simulation = Simulation.start(walk.run.plan, walk.world.setup, walk.builtins);
  const { run, traces } = simulation;
  const rows: WalkRow[] = [];
  const latest = new Map<string, WalkRow>();
  let read = 0;
  const catchUp = (): void => {
    for (; read < traces.length; read++) {
      const trace = traces[read];
      if (trace.kind === "entered") {
        const { step } = trace;
        const { node } = siteOf(run.plan, step);
        const uses = node.type === "builtin" ? node.call : run.entry(step)?.model;
        rows.push({
          step,
          type: node.type,
          ...(uses && { uses }),
          notes: isSkip(trace, traces[read + 1]) ? ["skipped"] : [],
        });
        latest.set(step, rows.at(-1)!);
      } else if (trace.kind !== "ended") latest.get(trace.step)?.notes.push(...notesOf(trace));
    }
  };
  catchUp();
  for (const { step, reply } of walk.moves) {
    const { outputs = {}, option, takes } = reply;
    const said = option && run.entry(step)!.pending_ask
      ? [`person chooses ${option}`]
      : takes
      ? [`takes ${takes} s`]
      : [];
    latest.get(step)!.notes.push(...said, ...listed(outputs));
    await simulation.give(step, reply);
    catchUp();
  }
  return rows;
}

export function describeRows(rows: WalkRow[]): string[] {
  return rows.length
    ? columns(rows.map(({ step, type, uses = "", notes }) => [step, type, uses, notes.join("; ")])).split(
      "\n",
    )
    : [];
}

export function listed(values: Values): string[] {
  return Object.entries(values).map(([name, value]) => `${name}=${truncate(toText(value), 60) || '""'}`);
}

function notesOf(trace: Trace): string[] {
  if (trace.kind === "finished") return trace.status === "failed" ? ["fails"] : [];
  if (trace.kind === "cancelled") return ["cancelled"];
  if (trace.kind !== "routed") return [];
  const { by, choice, why, to } = trace;
  if (by === "route") return why ? [`${why} -> ${to}`] : [];
  return [`${by === "option" ? `person chooses ${choice}` : by} -> ${to}`];
}
