import type { Values } from "../base/json.ts";
import type { InterviewResponse } from "../run/events.ts";

/** What one attempt of a step, or one question, is answered with. Whatever it leaves out is made up. */
export interface Reply {
  outputs?: Values;
  /** Fails the attempt with this reason. */
  fail?: string;
  /** With `fail`: skips the retries that are left. */
  final?: boolean;
  exit?: number;
  stdout?: string;
  /** The contents of the step's artifacts, in order. */
  artifact?: string[];
  /** Other files that the step writes. Paths take placeholders. */
  files?: Record<string, string>;
  /** Stands in for the step's checks: `pass`, or their complaint. */
  checks?: string;
  /** Seconds that pass before it arrives. */
  takes?: number;
  /** Runs a built-in, where it can run, instead of standing in for it. */
  real?: boolean;
  option?: string;
  input?: string;
  answers?: Record<string, InterviewResponse>;
  raise?: string[];
}

export const MADE_UP_FAILURE = "made-up failure";

/** A reply that was given. */
export interface Move {
  step: string;
  reply: Reply;
}

/** Whether a reply says how work went, rather than only what a person chose. */
export function isResult(reply: Reply): boolean {
  return reply.option === undefined || reply.fail !== undefined || reply.exit !== undefined ||
    reply.outputs !== undefined || reply.checks !== undefined;
}
