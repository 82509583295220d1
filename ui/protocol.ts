/**
 * What the page and the server say to each other.
 *
 * @module
 */
import type { AskAction } from "../engine/run/actions.ts";
import type { Answered, Decided, InputGiven } from "../engine/run/events.ts";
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

/** A person's answer. It always names the question it answers, and the server alone says how it came. */
export type Answer = (Omit<Decided, "via"> | Omit<InputGiven, "via"> | Omit<Answered, "via">) & {
  token: string;
};

export interface RunRequest {
  slug: string;
  workflow: string;
  inputs: Values;
}

export interface RunView {
  plan: Plan;
  state: State;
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

/** A file of a run: its text, a picture, or why neither can be shown. */
export type RunFile = { text: string } | { image: string } | { absent: string };
