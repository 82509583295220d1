/**
 * What a caller gives the runner, and what it gets back.
 *
 * @module
 */
import type { Values } from "../../base/json.ts";
import type { AgentAction, AskAction } from "../../run/actions.ts";
import type { Report, Trace } from "../../run/events.ts";
import type { Reporter } from "../../run/state.ts";

/** What the runner tells whoever it asks. */
export interface WorkContext {
  /** The run that the step belongs to, which may be a child run. */
  slug: string;
  /** Aborts when the work is no longer wanted: the step timed out or moved on, or the runner is stopping. */
  signal: AbortSignal;
}

/** What the runner tells an agent. */
export interface AgentContext extends WorkContext {
  /** Where to work, as an absolute path: the step's worktree, or else the project. */
  folder: string;
}

/** A result that the engine refuses, or an error thrown in its place, fails the attempt with that reason. */
export type AgentResult = ({ outputs: Values } | { fail: string; final?: boolean }) & {
  telemetry?: Values;
  /** Added to the reason if the attempt fails, since it may be the cause. */
  remark?: string;
  /** @default "engine" */
  via?: Reporter;
};

/** The ledger's trace, and what only the runner knows. */
export type Progress =
  & { slug: string }
  & (
    | Trace
    | { kind: "started"; step: string }
    /** Its process or agent has stopped. `log` is given when a script failed. */
    | { kind: "stopped"; step: string; log?: string }
    | { kind: "refused"; step: string; reason: string }
  );

/** What the runner cannot do by itself. */
export interface RunnerOptions {
  /** Does an agent step, whose `prompt` is whole. Without it, the run parks at one. */
  agent?(action: AgentAction, context: AgentContext): AgentResult | Promise<AgentResult>;
  /** How many agents work at once. @default 4 */
  agentsAtOnce?: number;
  /** Gets a person's answer, one question at a time. After it gives none, nothing more is asked. */
  ask?(question: AskAction, context: WorkContext): Report | undefined | Promise<Report | undefined>;
  /** Hears of each move. */
  onProgress?(progress: Progress): void;
  /** Stops all work and leaves the run resumable. */
  signal?: AbortSignal;
}

/** Something that the runner cannot do itself. */
export type Obstacle =
  & { slug: string; step: string }
  & (
    | { kind: "question"; question: AskAction }
    /** `claimed`: a lead has been given the step. */
    | { kind: "agent" | "claimed" | "paused" }
    | { kind: "unresolved"; reason: string }
  );

/** Why the runner stopped. */
export type Ending =
  | { status: "done"; outputs: Values }
  | { status: "failed"; reason: string }
  | { status: "parked"; waiting: Obstacle[] }
  /** By the signal, or by `limits.run_seconds`. */
  | { status: "interrupted" | "out-of-time" };
