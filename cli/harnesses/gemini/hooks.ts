/**
 * Gemini CLI's hooks. They cannot tell a worker from its lead, but can make the lead's next call for it.
 *
 * @module
 */
import { tryParseJson, type Values } from "../../../engine/base/json.ts";
import type { HookAdapter, HookOccasion, LeadCall, ReturnedWorker, ToolCall } from "../events.ts";
import { eventOf, forEvent } from "../shared/hook_format.ts";
import { fields, objects, text } from "../shared/payload.ts";
import { afterQuestions, beforeQuestions, QUESTION_TOOL, toolInputOf } from "./questions.ts";

export const SHELL_TOOL = "run_shell_command";
export const AGENT_TOOL = "invoke_agent";
/** The lead calls these beside a dispatch. */
const PLUMBING = ["write_todos", "update_topic"];
const ENDING = /^Subagent '.*' finished\.\nTermination Reason: (\w+)\nResult:\n([^]*)/;

export const HOOKS: HookAdapter = {
  decode(payload) {
    const event = eventOf(payload, occasionOf(payload));
    // A tail call is one that a hook made, for the lead.
    return event && { ...event, ...(text(payload.original_request_name) && { fromLead: true }) };
  },
  encode(response, payload): Values | undefined {
    if ("deny" in response) return { decision: "deny", reason: response.deny };
    if ("goOn" in response) return { decision: "deny", reason: response.goOn };
    if ("ask" in response) return forEvent(payload, { tool_input: toolInputOf(response.ask) });
    if ("call" in response) return forEvent(payload, { tailToolCallRequest: nativeCallOf(response.call) });
    if ("context" in response) {
      return forEvent(payload, { additionalContext: withoutAngles(response.context) });
    }
  },
  toolNames: {
    [SHELL_TOOL]: ["bash"],
    [AGENT_TOOL]: ["agent"],
    replace: ["edit"],
    read_many_files: ["read"],
    list_directory: ["glob"],
    grep_search: ["grep"],
    web_fetch: ["webfetch"],
    google_web_search: ["websearch"],
    activate_skill: ["skill"],
  },
  records: "on-return",
  sharedConversation: true,
  callsForLead: true,
  // It fires `PreCompress` before every request, whether or not it then compresses.
  compaction: "unannounced",
  openFolder: (folder) => `/directory add ${folder}`,
  dialog: { questions: 4, options: 4 },
};

function occasionOf(payload: Values): HookOccasion | undefined {
  const name = text(payload.tool_name) ?? "";
  const input = fields(payload.tool_input);
  const { llmContent } = fields(payload.tool_response);
  const output = text(llmContent) ?? text(objects(llmContent)[0]?.text) ?? "";
  switch (payload.hook_event_name) {
    case "BeforeTool":
      if (name === QUESTION_TOOL) return beforeQuestions(input);
      if (name === "complete_task") return { type: "worker-stops", reply: replyIn(input.result) };
      return { type: "before-tool", tool: toolCallOf(name, input, fields(payload.mcp_context)) };
    case "AfterTool":
      if (name === QUESTION_TOOL) return afterQuestions(input, output);
      if (name === AGENT_TOOL) return { type: "workers-return", workers: [returned(input, output)] };
      return { type: "after-tool", tool: toolCallOf(name, input, fields(payload.mcp_context)), output };
    case "BeforeAgent":
      return { type: "person-speaks", text: text(payload.prompt) ?? "" };
    case "AfterAgent":
      return { type: "lead-stops", idle: true };
  }
}

function toolCallOf(name: string, input: Values, mcp: Values): ToolCall {
  if (text(mcp.server_name)) return { name: `mcp__${mcp.server_name}__${mcp.tool_name}`, input };
  if (name === SHELL_TOOL) {
    return { name: Deno.build.os === "windows" ? "PowerShell" : name, command: text(input.command) ?? "" };
  }
  if (name === AGENT_TOOL) return { name, dispatches: text(input.prompt) ?? "" };
  if (name === "activate_skill") return { name, skill: text(input.name) };
  if (PLUMBING.includes(name)) return { name, alwaysAllowed: true };
  const paths = [input.file_path ?? input.dir_path ?? input.include].flat().flatMap((path) =>
    text(path) ?? []
  );
  if (name === "read_file") return { name, reads: paths };
  if (name === "replace") return { name, writes: paths };
  // In a step's `tools`, `write_file` is the JSON dialect's, which allows edits too.
  return name === "write_file" ? { name: "Write", writes: paths } : { name, searches: paths };
}

function returned({ prompt }: Values, output: string): ReturnedWorker {
  const [, reason, result] = ENDING.exec(output) ?? [];
  const ending = reason === "GOAL"
    ? { status: "completed", reply: replyIn(result) } as const
    : { status: "failed", summary: result ?? output } as const;
  return { agent: "", prompt: text(prompt), ...ending };
}

/** Gemini's own `generalist` wraps its reply in an object. */
function replyIn(result: Values[string] | undefined): string {
  const { response, ...rest } = fields(typeof result === "string" ? tryParseJson(result) : result);
  return (Object.keys(rest).length ? undefined : text(response)) ?? text(result) ?? "";
}

function nativeCallOf(call: LeadCall): Values {
  if ("command" in call) return { name: SHELL_TOOL, args: { command: call.command } };
  if ("role" in call) return { name: AGENT_TOOL, args: { agent_name: call.role, prompt: call.prompt } };
  return {
    name: QUESTION_TOOL,
    args: { questions: [{ question: call.question, header: "Maestro", type: "text" }] },
  };
}

/** Gemini turns these into HTML entities, which would change an action's commands and questions. JSON can do without. */
function withoutAngles(context: string): string {
  return context.replace(
    /\{"action":.*/,
    (json) => json.replaceAll("<", "\\u003c").replaceAll(">", "\\u003e"),
  );
}
