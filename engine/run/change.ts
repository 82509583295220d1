/**
 * What a journal record says changed, and how to apply it. Replaying needs no workflow and repeats no
 * decision, so any later engine can read what this one wrote.
 *
 * @module
 */
import { mapValues, own, type Values } from "../base/json.ts";
import type { Trace } from "./events.ts";
import type { Secrets } from "./redact.ts";
import {
  type Frame,
  type GateDecision,
  type Lane,
  type RunStatus,
  type State,
  type StepEntry,
  timestamp,
} from "./state.ts";

/** @internal */
export const JOURNAL_FORMAT = 2;

/** The fields that changed; `null` removes one. */
export type Patch<T> = { [Key in keyof T]?: T[Key] | null };

/** @internal */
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

/** One event. It holds either a `change` or, when a run starts over or is merged, a whole `state`. */
export interface JournalRecord {
  /**
   * The version of this layout.
   *
   * @internal
   */
  format: typeof JOURNAL_FORMAT;
  /** Tells it from a teammate's record of the same number. */
  id: string;
  /** The record that it follows and, for a merge, the last of those that it brought in. */
  parents: string[];
  /** One more than the number of records that led to it. */
  seq: number;
  /** UTC, to the millisecond. */
  at: string;
  /** The cause: `type`, and where they apply `step`, `token`, `via`, `option`, `reason` and `telemetry`. */
  event: Values & { type: string };
  /** The moves that the event caused. */
  trace?: Trace[];
  /** What it changed in the state. */
  change?: StateChange;
  /** The whole state, in place of a change. */
  state?: State;
  /** In the working ledger alone: the secrets that it is the first to hold, or that a person gave. */
  secrets?: Secrets;
  /** In the working ledger alone: it came from the shared one with masks in it. */
  masked?: true;
  /** In a history: it was made in another line, and takes effect through the next merge. */
  aside?: true;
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

/** Rebuilds a state from a history, which must start with a record that holds a whole state. */
export function replay(records: Iterable<JournalRecord>): State {
  let state!: State;
  let cursors = new Set<string>();
  let local: State["local"];
  for (const record of records) {
    if (record.secrets) local = { ...local, secrets: { ...local?.secrets, ...record.secrets } };
    if (record.masked) local = { ...local, masked: true };
    if (record.aside) continue;
    if (record.state) cursors = new Set((state = copyState(record.state)).run.cursors);
    if (record.change) applyChange(state, cursors, record.change);
    state.seq = record.seq;
    if (record.id) state.head = record.id;
    state.updated_at = timestamp(Date.parse(record.at));
  }
  state.run.cursors = [...cursors];
  return local ? { ...state, local } : state;
}

/** Copies all that a change can mutate. */
function copyState({ local: _, ...state }: State): State {
  const { run, frames, steps, kept, gates, notes } = state;
  return {
    ...state,
    run: { ...run },
    frames: { ...frames },
    steps: mapValues(steps, copyEntry),
    ...(kept && { kept: { ...kept } }),
    gates: [...gates],
    notes: [...notes],
  };
}

function copyEntry<T extends Patch<StepEntry>>(entry: T): T {
  return { ...entry, ...(entry.branches && { branches: { ...entry.branches } }) };
}

function applyChange(state: State, cursors: Set<string>, change: StateChange): void {
  if (change.run) applyPatch(state.run, change.run);
  for (const path of change.cursors?.drop ?? []) cursors.delete(path);
  for (const path of change.cursors?.add ?? []) cursors.add(path);
  for (const [path, patch] of Object.entries(change.steps ?? {})) {
    if (!patch) delete state.steps[path];
    else state.steps[path] = applyPatch(own(state.steps, path) ?? ({} as StepEntry), copyEntry(patch));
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
