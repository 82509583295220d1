/**
 * What the page and the server say to each other.
 *
 * @module
 */
import type { AskAction } from "../engine/run/actions.ts";
import type { Answered, Decided, InputGiven } from "../engine/run/events.ts";
import type { RunSummary } from "../engine/run/history/summary.ts";
import type { Moment } from "../engine/run/history/timeline.ts";
import type { State } from "../engine/run/state.ts";
import type { Values } from "../engine/base/json.ts";
import type { Plan } from "../engine/workflow/plan.ts";

export interface Save {
  path: string;
  text: string;
  /** The text that the page believes is there; `null` for no file. */
  base: string | null;
}

export interface Saved {
  /** What was there instead, in which case nothing was written. */
  conflict?: string | null;
}

/** Nothing was done, since not all of these harms were accepted. */
export interface Refused {
  harms: string[];
}

/** What a project with no workflows is offered. */
export interface Starters {
  /** Those that the pack can be installed for. */
  harnesses: { name: string; title: string; detected: boolean }[];
  examples: { id: string; description: string; text: string; scenarios?: string }[];
}

/** A person's answer. It always names the question it answers, and the server alone says how it came. */
export type Answer = (Omit<Decided, "via"> | Omit<InputGiven, "via"> | Omit<Answered, "via">) & {
  token: string;
};

export interface RunRequest {
  slug: string;
  workflow: string;
  inputs: Values;
  /** Start over the run of this name, which met an obstacle as it started. */
  again?: boolean;
}

export interface Started {
  warnings: string[];
  /** Why the run cannot take its first step. */
  obstacle?: string;
}

/** `halted`: its workflow was edited. `stuck`: a step lacks a value. `waiting`: a person can answer now. */
export type Standing = State["run"]["status"] | "waiting" | "paused" | "halted" | "stuck" | "cancelled";

/** A question as the inbox lists it. */
export interface Ask {
  step: string;
  token: string;
  title: string;
  /** The item or branch that it is about; empty if there is none. */
  item: string;
}

/** The server adds to the summary of a live run what takes its plan to tell. */
export interface RunRow extends RunSummary {
  standing?: Standing;
  /** The first of the `askCount` questions that can be answered now. */
  asks?: Ask[];
  askCount?: number;
}

/** A run's totals with its child runs', as its report has them. */
export interface Figures {
  elapsed_ms: number;
  waiting_ms: number;
  tokens: number;
  /** How many tokens it may have used before a person is asked. */
  budget?: number;
}

/** The name of a shown file that makes a gate one about code. */
export const EVIDENCE_FILE = /(?:^|\/)evidence\.md$/;

/** What a run changed in one repository, and what is known of that. */
export interface CodeChange {
  /** That of the evidence. */
  path: string;
  repo: string;
  base: string;
  commit: string;
  /** Markdown. */
  evidence: string;
  /** The end of what the tests printed, if this checkout has it. */
  log?: string;
  diff: { patch: string } | { absent: string };
}

export type RunControl =
  | { type: "pause" }
  | { type: "resume" }
  | { type: "cancel"; reason?: string }
  | { type: "rewind"; step: string }
  | { type: "rebase"; dryRun: boolean };

export interface Controlled {
  /** The files that a rewind leaves on disk, or what a rebase does to each step. */
  notes: string[];
}

/** One version of something typed. Without a value, it is the removal of that version. */
export interface Kept {
  key: string;
  at: number;
  value?: unknown;
}

export interface KeptList {
  /** Tells apart the projects that are served on one port in turn. */
  project: string;
  entries: Kept[];
}

export interface RunView {
  plan: Plan;
  state: State;
  standing: Standing;
  questions: AskAction[];
  /** Steps that a pause is holding back. */
  held: string[];
  /** Workflow files that changed since the run took them up, which halts it. */
  edited: string[];
  /** The routes that were followed, as `routesIn` names them. */
  routes: string[];
  /** The latest moments, oldest first, and how many came before them. */
  timeline: Moment[];
  earlier: number;
}

/** What a step was told, and what it printed. */
export interface StepTexts {
  prompt?: string;
  /** The prompt is not the one that was sent, which this checkout lacks, but rendered from today's values. */
  rerendered?: boolean;
  command?: string;
  log?: string;
}

/** A file of a run: its text, a picture, or why neither can be shown. `decided` is its text at the last decision. */
export type RunFile = { text: string; decided?: string } | { image: string } | { absent: string };
