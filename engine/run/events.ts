import type { Values } from "../base/json.ts";
import type { Secrets } from "./redact.ts";
import type { Reporter, Via, Worktree } from "./state.ts";

/** @internal */
interface Addressed {
  step: string;
  /** The attempt or question being answered. A report without one always counts. */
  token?: string;
}

/** @internal */
interface OnBranch {
  /** Where an isolated step left its branch. The driver fills it in. */
  tip?: string;
}

/** The result of an agent step or a built-in. */
export interface Completed extends Addressed, OnBranch {
  /** Tells the kinds of event apart. */
  type: "complete";
  /** What it gave, by name. */
  outputs: Values;
  /** The channel that it arrived through. */
  via: Reporter;
  /** Vouches for artifacts that were not touched. So does `"unchanged": true` among the outputs. */
  unchanged?: boolean;
  /** Token counts and the like, as the harness gave them. */
  telemetry?: Values;
  /** What failed checks said. The driver fills it in; any complaint fails the attempt. */
  complaints?: string[];
}

/** Why text is not exactly what was printed: only its end was kept, or some bytes were not UTF-8. */
export type StdoutFlaw = "cut" | "garbled";

/** The result of a script. */
export interface Exited extends Addressed, OnBranch {
  /** Tells the kinds of event apart. */
  type: "exit";
  /** As the process gave it. */
  exitCode: number;
  /** All that it printed. */
  stdout: string;
  /** Why `stdout` is not exactly what was printed. */
  stdoutFlaw?: StdoutFlaw;
  /** The channel that it arrived through. */
  via: Reporter;
  /** The project-relative file that holds its output. */
  log?: string;
  /** In a checkout of one commit: the tracked files that the script changed. */
  edited?: string[];
  /** Why the process did not run or end normally. */
  reason?: string;
  /** Token counts and the like, as the harness gave them. */
  telemetry?: Values;
  /** What its checks found wrong. */
  complaints?: string[];
}

/** An attempt did not succeed. */
export interface Failed extends Addressed {
  /** Tells the kinds of event apart. */
  type: "fail";
  /** Why it failed. */
  reason: string;
  /** The channel that it arrived through. */
  via: Reporter;
  /** Token counts and the like, as the harness gave them. */
  telemetry?: Values;
  /** Skips any retries that are left. */
  final?: boolean;
}

/** The reason of an attempt that passed its `timeout`. */
export const OUT_OF_TIME = "It ran out of time";

/** @internal */
interface Answer extends Addressed {
  /** The person's last words, where hooks heard them. The driver fills it in for an answer that a lead relays. */
  said?: string;
}

/** A person chose an option of a gate. */
export interface Decided extends Answer {
  /** Tells the kinds of event apart. */
  type: "decide";
  /** The id of the chosen option. */
  option: string;
  /** The text that was typed. */
  input?: string;
  /** The channel that it arrived through. */
  via: Via;
}

/** The text for an option that was chosen without it. */
export interface InputGiven extends Answer {
  /** Tells the kinds of event apart. */
  type: "gate-input";
  /** The text that was typed. */
  input: string;
  /** Takes the choice back, so that the gate is asked again. `input` is then not read. */
  back?: boolean;
  /** The channel that it arrived through. */
  via: Via;
}

/** Exactly one of the first five. */
export interface InterviewResponse {
  /** Takes the proposal. */
  accept?: boolean;
  /** Counts from 1. */
  option?: number;
  /** The person's own words. */
  answer?: string;
  /** Takes the proposal as an assumption. */
  assume?: boolean;
  /** Leaves it open, for this reason. */
  defer?: string;
  /** What a side discussion concluded. */
  discussion?: string;
}

/** A person answered questions of an interview. */
export interface Answered extends Answer {
  /** Tells the kinds of event apart. */
  type: "interview";
  /** By section. */
  responses: Record<string, InterviewResponse>;
  /** Further questions that the person raised. */
  raise?: string[];
  /** Accept only the current question, as `interview-record` does. */
  single?: boolean;
  /** The channel that it arrived through. */
  via: Via;
}

/** What leads, workers and people send. */
export type Report = Completed | Exited | Failed | Decided | InputGiven | Answered;

/** Whether an event is a person's answer. */
export function isAnswer(event: RunEvent): event is Decided | InputGiven | Answered {
  return event.type === "decide" || event.type === "gate-input" || event.type === "interview";
}

/** Everything that can move a run. */
export type RunEvent =
  | Report
  | { type: "note"; text: string; step?: string }
  | { type: "pause"; at?: string }
  | { type: "unpause" }
  /** A person ends the run. */
  | { type: "cancel"; reason?: string }
  /** A worker is due, but the run has used up `limits.tokens`. */
  | { type: "over-budget"; step: string }
  /** Ends a child run that its parent has stopped waiting for. */
  | { type: "abandon" }
  /** A resuming `init`: the claimed steps get new tokens, and proof is looked at again. */
  | { type: "resume"; claimed: string[] }
  | { type: "reset"; steps: string[]; cascade?: boolean }
  /** Catches up with the world: changed files at a gate, placeholders that now resolve, expired timeouts. */
  | { type: "refresh" }
  | { type: "worktree"; step: string; worktree: Worktree; owner?: string }
  | ChildNews & { type: "child-started"; slug: string }
  | ChildNews & {
    type: "child-ended";
    /** What the child knows to be secret. */
    secrets?: Secrets;
    outputs?: Values;
    failure?: string;
    skipped?: string;
    tokens?: number;
  };

/** @internal */
interface ChildNews {
  step: string;
  lane: string;
  /** The child's `parent.token`. News of an earlier attempt's child is dropped. */
  attempt: string;
}

/** What happened inside one event, in order: the material of the log, reports and coverage. */
export type Trace =
  | { kind: "entered"; step: string; visit: number }
  | { kind: "retried"; step: string; reason: string }
  | { kind: "finished"; step: string; status: "done" | "failed" | "skipped"; reason?: string }
  | {
    kind: "asked";
    step: string;
    about: "fail" | "exhausted" | "branch_fail" | "budget" | "proof";
    reason: string;
  }
  | {
    kind: "routed";
    step: string;
    to: string;
    by: "route" | "option" | "on_fail" | "on_exhausted";
    /** The index of the route, or the id of the option. */
    choice?: number | string;
    /** The conditions that held, each with the value it saw. */
    why?: string;
  }
  | { kind: "warned"; step: string; reason: string }
  | { kind: "cancelled"; step: string }
  | { kind: "ended"; status: "done" | "failed"; reason?: string };
