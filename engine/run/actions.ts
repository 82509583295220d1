/**
 * What the engine asks of a lead. Field names are the protocol.
 *
 * @module
 */
import type { Json, Values } from "../base/json.ts";
import type { GateDecision, Question } from "./state.ts";

/** Have an agent do a step. */
export interface AgentAction {
  /** Tells the kinds of action apart. */
  action: "run_agent" | "run_lead";
  /** The step's path. */
  step: string;
  /** Names this attempt; a report repeats it. */
  token: string;
  /** The role to dispatch. */
  agent_type: string;
  /** The model to use. */
  model: string;
  /** What Claude Code uses instead, when an alias has made `model` another maker's. */
  claude_model?: string;
  /** The skill to follow. */
  skill: string | null;
  /** Set when it works in a checkout of its own. */
  isolate: "worktree" | null;
  /** The names that the report must hold. */
  outputs: string[];
  /** The files that it must leave. */
  artifacts: string[];
  /** The only tools that it may use. */
  tools?: string[];
  /** Seconds that it may take. */
  timeout?: number;
  /** The whole prompt, or, beside `prompt_file`, a pointer to it. */
  prompt: string;
  /** The file that holds the whole prompt. */
  prompt_file?: string;
}

/** Have several agents work at once. */
export interface WaveAction {
  /** Tells the kinds of action apart. */
  action: "run_agents";
  /** One action for each. */
  agents: AgentAction[];
  /** How many more workers are ready than fit in one action. Later calls serve them. */
  more?: number;
}

/** Run a command. */
export interface ScriptAction {
  /** Tells the kinds of action apart. */
  action: "run_script";
  /** The step's path. */
  step: string;
  /** Names this attempt; a report repeats it. */
  token: string;
  /** The program and its arguments. */
  argv: string[];
  /** Seconds that it may take. */
  timeout: number;
  /** Where it starts, if not at the project's root. */
  cwd?: string;
  /** In the short form only: it cannot run inside a harness's own sandbox. */
  outside_sandbox?: true;
  /** Runs `argv`, records the result and serves the next action. */
  command: string;
}

/** Have a person choose. */
export interface GateAction {
  /** Tells the kinds of action apart. */
  action: "ask_gate";
  /** The step's path. */
  step: string;
  /** Names this attempt; a report repeats it. */
  token: string;
  /** The words to show. */
  prompt: string;
  /** Those with `input` also take text. */
  options: { id: string; label: string; input?: string }[];
  /** Set when Maestro, and not the workflow, asked. */
  synthesized?: GateDecision["synthesized"] | "diverged";
  /** The files that the decision covers. */
  show?: string[];
  /** The paths in the gate's `show` at which there is no file to see. The prompt names them too. */
  missing?: string[];
  /** The lead cannot record this decision: it must come through a hook, MCP, the page or a terminal. */
  confirm?: "direct";
  /** In the short form: how to have a direct gate answered, where no hook can take the answer. */
  hint?: string;
}

/** Have a person type the text that their choice takes. */
export interface InputAction {
  /** Tells the kinds of action apart. */
  action: "ask_input";
  /** The step's path. */
  step: string;
  /** Names this attempt; a report repeats it. */
  token: string;
  /** The words to show. */
  prompt: string;
  /** The id of the chosen option. */
  option: string;
  /** The output that the text becomes. */
  field: string;
  /** As at its gate: the lead cannot record this text. */
  confirm?: "direct";
  /** As at its gate. */
  hint?: string;
}

/** A question as it is served. */
export interface AskedQuestion extends Omit<Question, "id" | "question"> {
  /** Names it in the answer. */
  section: string;
  /** The words to show. */
  prompt: string;
}

/** @internal */
interface InterviewContext {
  step: string;
  token: string;
  skill: string | null;
  presentation: "chat" | "popup";
  context: Json;
  confirmed: Record<string, string>;
  progress: { confirmed: number; total: number };
}

/** Put one question to a person. */
export interface InterviewAction extends InterviewContext, AskedQuestion {
  /** Tells the kinds of action apart. */
  action: "ask_interview";
}

/** Put several questions to a person. */
export interface InterviewBatchAction extends InterviewContext {
  /** Tells the kinds of action apart. */
  action: "ask_interview_batch";
  /** In the order to ask them. */
  questions: AskedQuestion[];
}

/** Nothing can be done yet. */
export interface WaitAction {
  /** Tells the kinds of action apart. */
  action: "wait";
  /** Claimed steps; the first few when there are many. */
  in_flight: string[];
  /** What to do meanwhile. */
  hint: string;
  /** A person has paused the run. */
  paused?: true;
  /** Child runs that have yet to finish. Each is driven under its own slug. */
  children?: string[];
  /** Seconds until a retry or a timeout is due. */
  due_in?: number;
}

/** The run has finished. */
export interface DoneAction {
  /** Tells the kinds of action apart. */
  action: "done";
  /** What it gave, by name. */
  outputs: Values;
  /** One line for a person. */
  summary: string;
  /** The run that this one is a child of. */
  parent_slug?: string;
}

/** The run has failed. */
export interface FailedAction {
  /** Tells the kinds of action apart. */
  action: "failed";
  /** Why it failed. */
  reason: string;
  /** The run that this one is a child of. */
  parent_slug?: string;
}

/** The actions that only a person can answer. */
export type AskAction = GateAction | InputAction | InterviewAction | InterviewBatchAction;

/** The one thing to do next. */
export type Action =
  | AgentAction
  | WaveAction
  | ScriptAction
  | AskAction
  | WaitAction
  | DoneAction
  | FailedAction;

/** One line of the lead's todo list. */
export interface TodoItem {
  /** Its text. */
  content: string;
  /** As the harnesses' todo tools spell it. */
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

/** Whether an action is for a person. */
export function isAsk(action: Action): action is AskAction {
  return action.action.startsWith("ask_");
}
