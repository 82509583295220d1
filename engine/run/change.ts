/**
 * What a journal record says changed, and how to apply it. Replaying needs no workflow and repeats no
 * decision, so any later engine can read what this one wrote.
 *
 * @module
 */
import { own, type Values } from "../base/json.ts";
import type { Trace } from "./events.ts";
import {
  type Frame,
  type GateDecision,
  type Lane,
  type RunStatus,
  type State,
  type StepEntry,
  timestamp,
} from "./state.ts";

export const JOURNAL_FORMAT = 1;

/** The fields that changed; `null` removes one. */
export type Patch<T> = { [Key in keyof T]?: T[Key] | null };

export interface StateChange {
  run?: Patch<RunStatus>;
  /** Dropped first, then added in order. */
  cursors?: { drop: string[]; add: string[] };
  steps?: Record<string, Patch<StepEntry> | null>;
  /** By container, so that one item of a wide map costs one entry. */
  lanes?: Record<string, Record<string, Lane>>;
  frames?: Record<string, Frame | null>;
  /** Paths that leave `kept`. */
  unkept?: string[];
  gates?: GateDecision[];
  notes?: State["notes"];
}

/** One line of `journal.jsonl`. It holds either a `change` or, when a run starts over, a whole `state`. */
export interface JournalRecord {
  format: typeof JOURNAL_FORMAT;
  /** Counts from 1 without gaps. */
  seq: number;
  /** UTC, to the millisecond. */
  at: string;
  /** The cause: `type`, and where they apply `step`, `token`, `via`, `option`, `reason` and `telemetry`. */
  event: Values & { type: string };
  trace?: Trace[];
  change?: StateChange;
  state?: State;
}

/** The fields in which `after` differs from `before`, compared by identity. */
export function diff<T extends object>(before: Partial<T>, after: T): Patch<T> | undefined {
  const patch: Patch<T> = {};
  for (const key in before) if (before[key] !== undefined && after[key] === undefined) patch[key] = null;
  for (const key in after) {
    if (after[key] !== undefined && after[key] !== before[key]) patch[key] = after[key];
  }
  return Object.keys(patch).length ? patch : undefined;
}

/** Rebuilds a state from records, which must start with one that holds a whole state. It takes them over. */
export function replay(records: Iterable<JournalRecord>): State {
  let state!: State;
  let cursors = new Set<string>();
  for (const record of records) {
    if (record.state) cursors = new Set((state = record.state).run.cursors);
    if (record.change) applyChange(state, cursors, record.change);
    state.seq = record.seq;
    state.updated_at = timestamp(Date.parse(record.at));
  }
  state.run.cursors = [...cursors];
  return state;
}

function applyChange(state: State, cursors: Set<string>, change: StateChange): void {
  if (change.run) applyPatch(state.run, change.run);
  for (const path of change.cursors?.drop ?? []) cursors.delete(path);
  for (const path of change.cursors?.add ?? []) cursors.add(path);
  for (const [path, patch] of Object.entries(change.steps ?? {})) {
    if (patch) state.steps[path] = applyPatch(own(state.steps, path) ?? ({} as StepEntry), patch);
    else delete state.steps[path];
  }
  for (const [path, lanes] of Object.entries(change.lanes ?? {})) {
    Object.assign(state.steps[path].branches!, lanes);
  }
  for (const path of change.unkept ?? []) delete state.kept![path];
  if (change.frames) applyPatch(state.frames, change.frames);
  for (const decision of change.gates ?? []) state.gates.push(decision);
  for (const note of change.notes ?? []) state.notes.push(note);
}

function applyPatch<T extends object>(target: T, patch: Patch<T>): T {
  for (const key in patch) {
    const value = patch[key];
    if (value === null) delete target[key];
    else target[key] = value as T[typeof key];
  }
  return target;
}
