/**
 * How a run stands, and what it asks of a person, as the list of runs and the run's own page both say it.
 *
 * @module
 */
import type { Json } from "../engine/base/json.ts";
import { truncate } from "../engine/base/text.ts";
import { nameOfItem } from "../engine/run/flow/lanes.ts";
import { wasCancelled } from "../engine/run/history/summary.ts";
import type { Run } from "../engine/run/run.ts";
import { findPlace } from "../engine/run/scope.ts";
import { frontierOf, questionsOf } from "../engine/run/serve.ts";
import { toText } from "../engine/workflow/templates/template.ts";
import type { Ask, Standing } from "./protocol.ts";

/** `edited` are the workflow files that changed since the run took them up. */
export function standingOf(run: Run, edited: string[]): Standing {
  const { status, pause } = run.state.run;
  // Two clones can disagree about a run that has ended in one of them.
  if (status !== "running" && !run.state.local?.diverged) {
    return wasCancelled(run.state.run) ? "cancelled" : status;
  }
  if (edited.length) return "halted";
  const frontier = frontierOf(run);
  if (questionsOf(run, frontier).length) return "waiting";
  if (frontier.held.length || (pause && pause.at === undefined)) return "paused";
  return frontier.unresolved.length ? "stuck" : "running";
}

export function itemName(item: Json): string {
  return nameOfItem(item) || toText(item);
}

/** What an open step's question is about: the step, or the one item or branch of it that failed. */
export function subjectOf(run: Run, step: string): string {
  const branch = run.entry(step)?.pending_ask?.branch;
  return branch === undefined ? step : `${step}[${branch}]`;
}

/** Names the items and branches that a path lies in, outermost first; empty if there is none. */
export function itemAt(run: Run, path: string): string {
  const names = Array.from(path.matchAll(/\[([^\]]+)\]/g), ({ 1: lane, index }) => {
    const item = run.entry(path.slice(0, index))?.items?.[Number(lane)];
    return item === undefined ? lane : itemName(item);
  });
  if (run.state.parent) names.unshift(itemName(run.state.parent.item));
  return names.map((name) => truncate(name, 80)).join(" › ");
}

export function askOf(run: Run, { step, token }: Pick<Ask, "step" | "token">): Ask {
  const node = findPlace(run, step)?.node;
  return { step, token, title: node?.label ?? node?.id ?? step, item: itemAt(run, subjectOf(run, step)) };
}
