import type { Values } from "../base/json.ts";
import type { DocumentPath } from "../workflow/problem.ts";
import type { StepStatus } from "../run/state.ts";
import type { Setup } from "./memory_world.ts";
import type { Reply } from "./reply.ts";
import type { StepPattern } from "./step_pattern.ts";

/** The replies under one key of `replies`. */
export interface Rule {
  pattern: StepPattern;
  replies: Reply[];
  /** A lone reply is given every time; those of a list, once each. */
  repeats: boolean;
  /** Written for all the scenarios of a file, so this one need not use it. */
  shared?: boolean;
  at: DocumentPath;
}

export interface TextExpectation {
  contains?: string[];
  lacks?: string[];
}

export interface Expectations {
  status?: "done" | "failed" | "waiting";
  reason?: string;
  waiting?: string[];
  path?: string[];
  inside?: Record<string, string[]>;
  reached?: string[];
  never?: string[];
  outputs?: Values;
  steps?: Record<string, { status?: StepStatus; visits?: number; model?: string; outputs?: Values }>;
  prompts?: Record<string, TextExpectation & { visit?: number }>;
  files?: Record<string, TextExpectation>;
}

export interface Scenario {
  name: string;
  setup: Setup;
  /** In the order in which they are asked. */
  rules: Rule[];
  /** Agent steps, scripts and interviews with no reply wait, as gates do. */
  waits?: boolean;
  /** Steps to answer first, one reply each. */
  order?: string[];
  expect: Expectations;
  at: DocumentPath;
}

/**
 * A way in which a run differed from its scenario.
 *
 * @internal
 */
export interface Failure {
  message: string;
  /** Further lines. */
  details?: string[];
  at: DocumentPath;
}

/** In an expected path: any steps, or none. */
export const ANY_STEPS = "...";
