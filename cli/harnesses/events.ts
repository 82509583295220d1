/**
 * The terms in which hooks think. A harness turns its own events into these, and a response into its own.
 *
 * @module
 */
import type { Values } from "../../engine/base/json.ts";
import type { TokenUse } from "../token_use.ts";

export interface HookAdapter {
  /** Nothing for an event that needs no answer, or that another harness sent. */
  decode(payload: Values): HookEvent | undefined;
  /** Nothing for a response that the harness has no way to take. */
  encode(response: NonNullable<HookResponse>, payload: Values): Values | undefined;
  /** Its tools, in lower case, that a step's `tools` calls something else. */
  toolNames: Record<string, string[]>;
  /**
   * When a result is recorded. `on-return` is as it reaches the lead, so that the next action goes with it.
   * `on-stop` is as its worker ends; the lead is told at the next `workers-return`. `on-stop-if-valid` is the same
   * for a harness that cannot send a worker back, and leaves any other result to the lead.
   */
  records: "on-return" | "on-stop" | "on-stop-if-valid";
  /** Names the folder that the session began in, for a harness whose hooks run wherever its agent has gone. */
  sessionFolderVariable?: string;
  /** A subagent is a conversation of its own, and its events do not say that it is one. */
  unmarkedWorkers?: true;
  /** A subagent's events look like its lead's, which waits while it runs. */
  sharedConversation?: true;
  /** After a tool call, a hook can make the lead's next one. */
  callsForLead?: true;
  /** Whether a rule of the person's may deny a call of Maestro, in a harness where a hook's `allow` would overrule it. */
  mayBeDenied?(root: string): Promise<boolean>;
  /**
   * For a harness in which the answer to `compacted` reaches no model: `announced` if it sends that event even so,
   * and `unannounced` if any moment may follow a compaction.
   */
  compaction?: "announced" | "unannounced";
  /** What a person types to let its agents into a folder, where nothing else can. */
  openFolder?(folder: string): string;
  /** The most that its question tool shows at once. Without it, hooks take no answers. */
  dialog?: { questions: number; options: number };
  /** The cost of each of a worker's requests, from the records of its transcript that have a `usage`. */
  tokenUse?(records: Values[], agent: string): TokenUse[];
}

export type HookEvent = EventSource & HookOccasion;

export interface EventSource {
  /** The lead's conversation, in a subagent's events too. */
  conversation: string;
  /** The subagent that the event is about. */
  agent?: string;
  /** In a shared conversation, the event is known to be the lead's. */
  fromLead?: true;
  /** The folder that relative paths start from. */
  cwd?: string;
}

export type HookOccasion =
  | { type: "before-tool"; tool: ToolCall }
  /** The harness is about to ask the person whether a call may go ahead. */
  | { type: "permission"; tool: ToolCall }
  | { type: "after-tool"; tool: ToolCall; output: string }
  | BeforeQuestions
  | AfterQuestions
  | WorkerStops
  /** The lead is about to hear of its subagents, and can be told something with it. */
  | { type: "workers-return"; workers: ReturnedWorker[] }
  | { type: "person-speaks"; text: string }
  /**
   * The lead is about to end its turn. `idle` is for a harness that knows that no subagent is running, and `message`
   * for one where gates are answered in chat.
   */
  | { type: "lead-stops"; idle?: boolean; message?: string }
  | { type: "compacted" };

export interface BeforeQuestions {
  type: "before-questions";
  call: string;
  questions: string[];
  /** The model has filled in answers itself. */
  prefilled?: boolean;
}

export interface AfterQuestions {
  type: "after-questions";
  call: string;
  /** What the person saw, with their answers. One that they skipped, or were away for, has none. */
  questions: (Omit<DialogQuestion, "title"> & { answer?: string; notes?: string })[];
}

export type DialogQuestion = {
  title: string;
  text: string;
  options: { label: string; description: string }[];
};

/** A subagent is about to end, and may be sent back to work. */
export interface WorkerStops {
  type: "worker-stops";
  reply: string;
  /** What it was dispatched with, where the harness says. */
  prompt?: string;
  model?: string;
  transcript?: string;
}

export interface ReturnedWorker {
  agent: string;
  /** `stopped` is by the person, on purpose. */
  status: "running" | "completed" | "failed" | "stopped";
  prompt?: string;
  reply?: string;
  /** The harness's own words on how it ended. */
  summary?: string;
  transcript?: string;
  /** What it cost, where the harness has counted that itself. */
  tokenUse?: TokenUse[];
}

/** A tool call, by what it does. Paths are as the agent gave them. */
export interface ToolCall {
  /** The harness's name for the tool; for an MCP tool, `mcp__SERVER__TOOL`. */
  name: string;
  /** A shell's command line. */
  command?: string;
  reads?: string[];
  writes?: string[];
  /** Where it looks, if it lists or searches. */
  searches?: string[];
  /** The prompt of the subagent that it starts. */
  dispatches?: string;
  /** The skill that it loads. */
  skill?: string;
  /** An MCP tool's arguments. */
  input?: Values;
  /** No `tools` takes it away, as with the harness's own plumbing. */
  alwaysAllowed?: true;
}

export type LeadCall = { role: string; prompt: string } | { command: string } | { question: string };

/** Nothing lets the harness carry on as it would have. */
export type HookResponse =
  | undefined
  /** Refuse the tool call. */
  | { deny: string }
  /** Let it go ahead without asking. */
  | { allow: true }
  /** Make this call for the lead, with no model request. */
  | { call: LeadCall }
  /** Show these questions in place of the model's. It grants no permission. */
  | { ask: DialogQuestion[] }
  /** Tell the lead. */
  | { context: string }
  /** Keep the agent from stopping. */
  | { goOn: string };
