/**
 * Claude Code's hooks, which can carry the whole loop: results, answers and the next action.
 *
 * @module
 */
import type { Values } from "../../../engine/base/json.ts";
import type { HookAdapter, HookOccasion, ReturnedWorker, ToolCall } from "../events.ts";
import {
  commonOccasionOf,
  commonToolCallOf,
  encodeCommon,
  eventOf,
  forEvent,
  tokenUseOf,
} from "../shared/hook_format.ts";
import { fields, objects, text } from "../shared/payload.ts";
import { afterQuestions, beforeQuestions, QUESTION_TOOL, toolInputOf } from "./questions.ts";

/** Word from a background worker, or from the plugin, arrives like a prompt. */
const NOT_THE_PERSON = /^\s*<(?:task-notification|agent-message)\b|<maestro-hand-over>/;

export const HOOKS: HookAdapter = {
  decode: (payload) => isFromAnother(payload) ? undefined : eventOf(payload, occasionOf(payload)),
  encode: (response, payload) =>
    "ask" in response
      ? forEvent(payload, { updatedInput: toolInputOf(response.ask) })
      : encodeCommon(response, payload),
  toolNames: { powershell: ["bash"], multiedit: ["edit"], task: ["agent"] },
  records: "on-return",
  sessionFolderVariable: "CLAUDE_PROJECT_DIR",
  dialog: { questions: 4, options: 4 },
  tokenUse: (records) => tokenUseOf(records.map(({ message }) => fields(message)), "id"),
};

/** Cursor and Copilot run these hooks beside their own. Copilot sets this variable for hooks, and not for its shell. */
function isFromAnother(payload: Values): boolean {
  return Boolean(payload.conversation_id) || Deno.env.has("COPILOT_PROJECT_DIR");
}

function occasionOf(payload: Values): HookOccasion | undefined {
  const { hook_event_name: event, tool_name: tool, agent_id: agent } = payload;
  if (event === "PreToolUse") {
    return tool === QUESTION_TOOL && !agent
      ? beforeQuestions(payload)
      : { type: "before-tool", tool: toolCallOf(text(tool) ?? "", fields(payload.tool_input)) };
  }
  if (event === "PostToolUse") {
    return tool === QUESTION_TOOL
      ? afterQuestions(payload)
      : { type: "workers-return", workers: [dispatched(fields(payload.tool_response))] };
  }
  // The plugin's own event, for the workers that it starts.
  if (event === "WorkerReturned") return { type: "workers-return", workers: [returned(payload)] };
  if (event === "Stop") return isBusy(payload) ? undefined : { type: "lead-stops", idle: true };
  const prompt = text(payload.prompt) ?? "";
  return NOT_THE_PERSON.test(prompt)
    ? {
      type: "workers-return",
      workers: [...handBacksIn(prompt), ...noticesIn(prompt, text(payload.transcript_path))],
    }
    : commonOccasionOf(payload);
}

function toolCallOf(name: string, input: Values): ToolCall {
  if (name === "ToolSearch" || name === "SubagentHandback") return { name, alwaysAllowed: true };
  return name === "Skill" ? { name, skill: text(input.skill) } : commonToolCallOf(name, input);
}

function dispatched({ agentId, status, prompt, content }: Values): ReturnedWorker {
  return {
    agent: String(agentId),
    status: status === "completed" ? status : "running",
    prompt: text(prompt),
    reply: objects(content).map(({ text }) => text).join("\n"),
  };
}

function returned({ prompt, turn }: Values): ReturnedWorker {
  const { agentId, answer, reason, usage } = fields(turn);
  return {
    agent: String(agentId),
    status: reason === "answer" ? "completed" : "failed",
    prompt: text(prompt),
    reply: text(answer),
    summary: text(reason),
    tokenUse: tokenUseOf([{ model: fields(usage).model, usage }], "id"),
  };
}

/** In auto mode a worker hands its report back, and no notice follows. A report's own lines are indented. */
function handBacksIn(prompt: string): ReturnedWorker[] {
  return prompt.split(/^(?=<agent-message )/m).flatMap((message) => {
    const agent = /^<agent-message from="([^"]+)"/.exec(message)?.[1];
    return agent && /^\[Subagent hand-back\]/m.test(message) ? { agent, status: "completed" } : [];
  });
}

function noticesIn(prompt: string, leadTranscript = ""): ReturnedWorker[] {
  return prompt.split(/^<task-notification>$/m).slice(1).flatMap((notice) => {
    const field = (name: string): string | undefined =>
      new RegExp(`<${name}>(.*?)</${name}>`).exec(notice)?.[1];
    const [agent, status] = [field("task-id"), field("status")];
    if (!agent) return [];
    return {
      agent,
      status: status === "completed" || status === "failed" ? status : "stopped",
      summary: field("summary"),
      // One that crashed sent no event that could say where its transcript is.
      transcript: leadTranscript.replace(/\.jsonl$/, () => `/subagents/agent-${agent}.jsonl`),
    };
  });
}

/** Each of these wakes the lead when it ends. A development server never would. */
function isBusy({ background_tasks }: Values): boolean {
  return objects(background_tasks).some((task) =>
    task.type === "subagent" || /maestro (exec|wait)/.test(JSON.stringify(task))
  );
}
