/**
 * What the engine asks of a lead. Field names are the protocol.
 *
 * @module
 */
import type { Json, Values } from "../base/json.ts";
import type { GateDecision, Question } from "./state.ts";

export interface AgentAction {
  action: "run_agent" | "run_lead";
  step: string;
  token: string;
  agent_type: string;
  model: string;
  /** What Claude Code uses instead, when an alias has made `model` another maker's. */
  claude_model?: string;
  skill: string | null;
  isolate: "worktree" | null;
  outputs: string[];
  artifacts: string[];
  tools?: string[];
  timeout?: number;
  /** The whole prompt, or, beside `prompt_file`, a pointer to it. */
  prompt: string;
  prompt_file?: string;
}

export interface WaveAction {
  action: "run_agents";
  agents: AgentAction[];
  /** How many more workers are ready than fit in one action. Later calls serve them. */
  more?: number;
}

export interface ScriptAction {
  action: "run_script";
  step: string;
  token: string;
  argv: string[];
  timeout: number;
  cwd?: string;
  /** Runs `argv`, records the result and serves the next action. */
  command: string;
}

export interface GateAction {
  action: "ask_gate";
  step: string;
  token: string;
  prompt: string;
  options: { id: string; label: string; input?: string }[];
  synthesized?: GateDecision["synthesized"] | "diverged";
  /** The files that the decision covers. */
  show?: string[];
  /** The paths in the gate's `show` at which there is no file to see. The prompt names them too. */
  missing?: string[];
  /** The lead cannot record this decision: it must come through a hook, MCP, the page or a terminal. */
  confirm?: "direct";
}

export interface InputAction {
  action: "ask_input";
  step: string;
  token: string;
  prompt: string;
  option: string;
  field: string;
}

export interface AskedQuestion extends Omit<Question, "id" | "question"> {
  section: string;
  prompt: string;
}

interface InterviewContext {
  step: string;
  token: string;
  skill: string | null;
  presentation: "chat" | "popup";
  context: Json;
  confirmed: Record<string, string>;
  progress: { confirmed: number; total: number };
}

export interface InterviewAction extends InterviewContext, AskedQuestion {
  action: "ask_interview";
}

export interface InterviewBatchAction extends InterviewContext {
  action: "ask_interview_batch";
  questions: AskedQuestion[];
}

export interface WaitAction {
  action: "wait";
  /** Claimed steps; the first few when there are many. */
  in_flight: string[];
  hint: string;
  paused?: true;
  /** Child runs that have yet to finish. Each is driven under its own slug. */
  children?: string[];
  /** Seconds until a retry or a timeout is due. */
  due_in?: number;
}

export interface DoneAction {
  action: "done";
  outputs: Values;
  summary: string;
  parent_slug?: string;
}

export interface FailedAction {
  action: "failed";
  reason: string;
  parent_slug?: string;
}

/** The actions that only a person can answer. */
export type AskAction = GateAction | InputAction | InterviewAction | InterviewBatchAction;

export type Action =
  | AgentAction
  | WaveAction
  | ScriptAction
  | AskAction
  | WaitAction
  | DoneAction
  | FailedAction;

export interface TodoItem {
  content: string;
  status: "pending" | "in_progress" | "completed";
}

/** An action with what the serving call did on the way to it. */
export type Served = Action & {
  todo?: TodoItem[];
  /** The report carried a token that had been reported already, so nothing was recorded. */
  repeat?: true;
  auto_scripts?: { step: string; exit_code: number; seconds: number }[];
  batch?: { step: string; status: "done" | "failed-recorded" | "repeat" | "error"; error?: string }[];
};

export function isAsk(action: Action): action is AskAction {
  return action.action.startsWith("ask_");
}
