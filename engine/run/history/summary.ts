import type { Values } from "../../base/json.ts";
import { nameOfItem } from "../flow/lanes.ts";
import { awaitsPerson, type State } from "../state.ts";

/** One row of the list of runs. */
export interface RunSummary {
  /** The run's name. */
  slug: string;
  /** Whether it has ended, and how; or why it cannot be opened. */
  status: State["run"]["status"] | "needs-upgrade" | "damaged";
  /** The path of its workflow. */
  workflow: string | null;
  /** The name of its workflow. */
  workflow_id?: string;
  /** The first few. */
  active: string[];
  /** The first of `active`. */
  current_step?: string | null;
  /** Whether a person is being asked something. */
  waiting: boolean;
  /** A person has paused the run. */
  paused?: boolean;
  /** It failed because a person ended it. */
  cancelled?: true;
  /** The run's inputs, by name. */
  inputs?: Values;
  /** When it began, in UTC. */
  started_at?: string;
  /** When it last moved, in UTC. */
  updated_at: string | null;
  /** When it ended, in UTC. */
  finished_at?: string | null;
  /** How long it took. */
  duration_ms?: number | null;
  /** The run that this one is a child of. */
  parent_slug: string | null;
  /** A child run's item. */
  repo: string | null;
  /** Why it cannot be opened. */
  error?: string;
}

const MAX_ACTIVE_LISTED = 20;

export function wasCancelled({ reason = "" }: State["run"]): boolean {
  return /^Cancelled(?::|$)/.test(reason);
}

export function summaryOf(
  { slug, workflow, run, steps, inputs, parent, created_at, updated_at }: State,
): RunSummary {
  const ends = run.status === "running"
    ? []
    : Object.values(steps).flatMap(({ finished_at }) => finished_at ?? []);
  const finished = run.status === "running" ? null : ends.sort().at(-1) ?? updated_at;
  return {
    slug,
    status: run.status,
    workflow: workflow.file,
    workflow_id: workflow.name,
    active: run.cursors.slice(0, MAX_ACTIVE_LISTED),
    current_step: run.cursors[0] ?? null,
    waiting: run.lost_proof !== undefined || run.cursors.some((step) => awaitsPerson(steps[step])),
    paused: run.pause !== undefined,
    ...(wasCancelled(run) && { cancelled: true }),
    inputs,
    started_at: created_at,
    updated_at,
    finished_at: finished,
    duration_ms: finished === null ? null : Date.parse(finished) - Date.parse(created_at),
    parent_slug: parent?.slug ?? null,
    repo: parent ? nameOfItem(parent.item) : null,
  };
}
