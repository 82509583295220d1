/**
 * The state of a run: what `state.yaml` holds and what the journal rebuilds.
 *
 * @module
 */
import type { Json, Values } from "../base/json.ts";
import type { Secrets } from "./redact.ts";
import type { Node } from "../workflow/plan.ts";

/** @internal */
export const STATE_FORMAT = 1;

/** How every new state begins, before the journal has a record of it. */
export const NEW_STATE = { version: 1, run_format: 3, format: STATE_FORMAT, seq: 0 } as const;

/** The channel that a decision arrived through. The caller's entry point sets it, never a flag. */
export type Via = "lead" | "hook" | "mcp" | "ui" | "tty";

/** Who reported a result: a channel, or Maestro after doing the work itself. */
export type Reporter = Via | "engine";

/** All that is known of a run. */
export interface State {
  /** With `run_format`, the layout that this file shares with the Python reference. */
  version: 1;
  /** See `version`. */
  run_format: 3;
  /**
   * The version of what Maestro adds to that layout. A ledger of the reference has none.
   *
   * @internal
   */
  format: typeof STATE_FORMAT;
  /** The journal record that this state is the result of. */
  seq: number;
  /** That record's id. */
  head?: string;
  /** The run's name. */
  slug: string;
  /** When the run started, in UTC. */
  created_at: string;
  /** When it last moved, in UTC. */
  updated_at: string;
  /** The run's inputs, by name. */
  inputs: Values;
  /** `plan` is the digest of the compiled plan. */
  workflow: { file: string; name: string; sha256: string; plan: string };
  /** Identifies the lessons that were known at the start. */
  memory?: { sha256: string };
  /** Where the files of an imported Python run were kept. */
  upgrade?: { manifest: string; source_state_backup: string };
  /** Set on the child run of one map item. */
  parent?: Parent;
  /** Where the run stands. */
  run: RunStatus;
  /** The inputs of each subworkflow call, by step path. */
  frames: Record<string, Frame>;
  /** Each step that was entered, by path. */
  steps: Record<string, StepEntry>;
  /** Results of unchanged steps that a rebase has put ahead of the run again, by path. */
  kept?: Record<string, KeptResult>;
  /** Every decision, oldest first. */
  gates: GateDecision[];
  /** What people and the lead noted. */
  notes: { at: string; text: string; at_steps: string[] }[];
  /** What only this checkout knows. It is neither shared nor shown. */
  local?: {
    secrets?: Secrets;
    /** Some values came from another clone with masks in their place. */
    masked?: true;
    diverged?: Divergence;
  };
}

/**
 * Another clone has moved a step that this one has moved too.
 *
 * @internal
 */
export interface Divergence {
  /** The last record of the other line. */
  head: string;
  step: string;
  /** What each side did, in words. */
  ours: string;
  theirs: string;
  /** One side holds a decision that a person made directly, which the lead's word must not undo. */
  direct?: true;
}

/** Where a run stands. */
export interface RunStatus {
  /** Whether it has ended, and how. */
  status: "running" | "done" | "failed";
  /** The steps that wait for someone: active leaves, and containers with a question or child runs. */
  cursors: string[];
  /** How many attempts have started. Tokens derive from it, so it never goes back. */
  serial: number;
  /** How much of `serial` does not count towards `limits.steps`: all before the run last started over, and polls. */
  first_serial?: number;
  /** What its workers have reported using, and how much of that a person has since accepted. */
  tokens?: number;
  /** The count of tokens at which a person last let the run go on. */
  tokens_accepted?: number;
  /** The result, once it is done. */
  outputs?: Values;
  /** Why it failed. */
  reason?: string;
  /** Holds back one step; or serves nothing, and takes no report of an attempt that began `after` this serial. */
  pause?: { at?: string; after?: number };
  /** Whether the run has had any deadline or any child run, and so whether to look for them. */
  timed?: true;
  /** See `timed`. */
  has_children?: true;
  /** Set in a fork: its own name for each branch of the run that it came from. */
  forked?: Record<string, string>;
  /** Finished steps whose proof had vanished at a resume. A gate holds the run until someone decides. */
  lost_proof?: { token: string; files: Record<string, string[]> };
}

/**
 * It stands if its step is asked what `key` stands for.
 *
 * @internal
 */
export interface KeptResult {
  key: string;
  outputs: Values;
  proof: Record<string, string>;
}

/** @internal */
export interface Parent {
  slug: string;
  /** The map step in the parent, and the attempt of it that this child belongs to. */
  step: string;
  token: string;
  /** The segments of the item's path, from the main workflow down, such as `["design", "lld[0]"]`. */
  route: string[];
  index: number;
  item: Json;
  /** What the item could see of `steps` and `loop`, frozen when the child started. */
  outer: { steps: Values; loop: Values };
}

/** @internal */
export interface Frame {
  workflow: string;
  sha256: string;
  inputs: Values;
  /** Inputs that cite `${env.*}`. They are stored unexpanded and resolved again at launch. */
  deferred?: string[];
}

/** Where a step stands. */
export type StepStatus = "pending" | "running" | "done" | "failed" | "skipped";

/** All that is known of one step. */
export interface StepEntry {
  /** An active leaf is `pending` and among the cursors; only containers are `running`. */
  status: StepStatus;
  /** Failed attempts of this visit. */
  attempts: number;
  /** How often it was entered. */
  visits: number;
  /** What it gave, by name. */
  outputs: Values;
  /** Its type when it was entered. */
  node_type?: Node["type"];
  /** Who does an agent step. */
  execution?: "worker" | "lead";
  /** The model to use. */
  model?: string;
  /** The Claude name that an alias replaced with another maker's. */
  claude_model?: string;
  /** The skill to follow. */
  skill?: string;
  /** The files that it must leave. */
  artifact?: string[];
  /** Why the last attempt failed, or why the step was skipped. */
  reason?: string;
  /** When it began, in UTC. */
  started_at?: string;
  /** The same, in milliseconds since the epoch. */
  started_at_ms?: number;
  /** When it ended, in UTC. */
  finished_at?: string;
  /** How long it took. */
  duration_ms?: number;
  /** Token counts and the like, as the harness gave them. */
  telemetry?: Values;
  /** A question of Maestro's own that holds the step. */
  pending_ask?: {
    kind: "fail" | "exhausted" | "branch_fail" | "budget";
    reason: string;
    token: string;
    branch?: string;
  };
  /** The option that was chosen, while its text is awaited. */
  pending_gate_input?: { option: string; field: string; via: Via; said?: string };
  /** Its questions and the answers so far. */
  interview?: InterviewProgress;

  /** Names the current attempt. */
  token?: string;
  /** The token last reported, so that a repeat of it changes nothing. */
  reported?: string;
  /** The channel that it arrived through. */
  via?: Reporter;
  /** A strict placeholder had no value on entry, so the step cannot be served yet. */
  unresolved?: string;
  /** Config values as they were on entry, by placeholder name. */
  config?: Values;
  /** Hashes of artifacts that already existed when the visit began. */
  baseline?: Record<string, string>;
  /** Hashes of the artifacts that proved the step. */
  proof?: Record<string, string>;
  /** Artifacts that were vouched for though untouched. */
  unchanged?: string[];
  /** Hashes of the files that a gate is showing. */
  shown?: Record<string, string>;
  /** A retry is not served before this time. */
  not_before_ms?: number;
  /** When a running container with a `timeout` fails, or a script that is pending is no longer run again. */
  deadline_ms?: number;
  /** Its result is in, and waits for this one of its command checks, counting from 0. */
  checking?: number;
  /** What sent the run here, when that was a failure or a person's words. */
  cause?: Cause;
  /** What its result is cached under. */
  cache_key?: string;
  /** The result came from the cache. */
  cached?: true;
  /** The checkout that it works in. */
  worktree?: Worktree;
  /** In a dag: the fallback step whose result stands for this one's. */
  replaced_by?: string;

  /** A parallel's branches by id, or a map's started items by index. */
  branches?: Record<string, Lane>;
  /** A map's items, frozen on entry. */
  items?: Json[];
  /** How many lanes have started, and how many lanes or dag steps are still open. */
  started?: number;
  /** See `started`. */
  open?: number;
}

/** @internal */
export interface Cause {
  step: string;
  kind: "failure" | "feedback";
  text: string;
}

/** @internal */
export interface Lane {
  /** `asking`: it failed, and a person has yet to say what follows. */
  status: "running" | "done" | "failed" | "skipped" | "cancelled" | "asking";
  outputs?: Values;
  reason?: string;
  /** The slug of its child run. */
  run?: string;
  /** How many times it has been started again, so that a retry gets a child run of its own. */
  attempt?: number;
}

/** A checkout that steps work in. */
export interface Worktree {
  /** Project-relative, like `repo`. */
  path: string;
  /** The repository that it is a checkout of. */
  repo: string;
  /** The branch that it has checked out. */
  branch: string;
  /** The commit that the branch started from. */
  base: string;
  /** Where the branch stood when the step got it and, once it has reported, where it left it. */
  tip?: string;
  /** The way from the top of the checkout to `repo`, when that is one folder of its repository. */
  prefix?: string;
  /** The branch was made for this step. */
  made?: true;
}

/** One answer to a gate. */
export interface GateDecision {
  /** The step's path. */
  step: string;
  /** The id of the chosen option. */
  option: string;
  /** When, in UTC. */
  at: string;
  /** Which visit of the step, from 1. */
  visit: number;
  /** The channel that it arrived through. */
  via: Via;
  /** The text that was typed. */
  input?: string;
  /** Set when the text came through another channel than the choice. */
  input_via?: Via;
  /** What hooks heard the person say before the lead relayed this. */
  said?: string;
  /** Set when Maestro, and not the workflow, asked. */
  synthesized?: "fail" | "exhausted" | "branch_fail" | "budget" | "proof";
  /** Hashes of the files that were shown, by path. */
  shown?: Record<string, string>;
}

export type AnswerSource =
  | "accepted-proposal"
  | "chosen-alternative"
  | "user-answer"
  | "assumption"
  | "deferred";

/** One question of an interview. */
export interface Question {
  /** Names it in answers. */
  id: string;
  /** A few words for a heading. */
  title: string;
  /** What is asked. */
  question: string;
  /** A `direction` confirms the approach as a whole. */
  kind: "decision" | "direction";
  /** The suggested answer. */
  proposal: string;
  /** Why that is suggested. */
  why: string;
  /** The facts that an answer settles. */
  must_resolve: string[];
  /** Other answers worth weighing. */
  alternatives: { label: string; tradeoff: string }[];
}

/** @internal */
export interface InterviewProgress {
  /** Frozen on entry, so that an answer always belongs to the question that was asked. */
  questions: Question[];
  answers: Record<string, string>;
  turns: {
    section: string;
    source: AnswerSource;
    confirmed_at: string;
    via: Via;
    discussion?: string;
    said?: string;
  }[];
  raised: { text: string; raised_at: string }[];
}

export function isFinished(entry: StepEntry | undefined): boolean {
  return entry !== undefined && entry.status !== "pending" && entry.status !== "running";
}

/** Whether an open step is a question. */
export function awaitsPerson({ pending_ask, node_type }: Readonly<StepEntry>): boolean {
  return pending_ask !== undefined || node_type === "gate" || node_type === "interview";
}

/** UTC, to the second. */
export function timestamp(ms: number): string {
  return `${new Date(ms).toISOString().slice(0, 19)}Z`;
}

export const RUNS_FOLDER = ".maestro/runs";
export const MEMORY_FOLDER = ".maestro/memory";
export const INCOMING_FOLDER = `${MEMORY_FOLDER}/incoming`;
export const KNOWLEDGE_FOLDER = `${MEMORY_FOLDER}/knowledge`;

/** The tracked folder of a run. */
export function runFolder(slug: string): string {
  return `${RUNS_FOLDER}/${slug}`;
}
