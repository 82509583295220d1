/**
 * Cursor's hooks, by its documentation and others' recordings. They cannot send a worker back or tell the lead anything, so the lead
 * still reports each wave to get the next action.
 *
 * @module
 */
import { isValues, type Json, tryParseJson, type Values } from "../../../engine/base/json.ts";
import type { HookAdapter, HookOccasion, ToolCall } from "../events.ts";
import { commonToolCallOf } from "../shared/hook_format.ts";
import { fields, text } from "../shared/payload.ts";

/** Claude Code's names for the tools that take the same input. */
const SAME_INPUT = new Map([["Shell", "Bash"], ["StrReplace", "Edit"], ["Delete", "Write"]]);

export const HOOKS: HookAdapter = {
  decode(payload) {
    const conversation = text(payload.conversation_id);
    const occasion = occasionOf(payload);
    return conversation && occasion ? { conversation, cwd: text(payload.cwd), ...occasion } : undefined;
  },
  encode(response): Values | undefined {
    if ("goOn" in response) return { followup_message: response.goOn };
    if ("deny" in response) {
      return { permission: "deny", user_message: response.deny, agent_message: response.deny };
    }
  },
  toolNames: { shell: ["bash"], strreplace: ["edit"], delete: ["write"] },
  records: "on-stop-if-valid",
  unmarkedWorkers: true,
};

function occasionOf(payload: Values): HookOccasion | undefined {
  const { hook_event_name: event, status } = payload;
  if (event === "preToolUse") {
    return {
      type: "before-tool",
      tool: toolCallOf(text(payload.tool_name) ?? "", fields(payload.tool_input)),
    };
  }
  if (event === "beforeSubmitPrompt") return { type: "person-speaks", text: text(payload.prompt) ?? "" };
  if (event === "postToolUse") {
    const output = text(payload.tool_output) ?? "";
    const reply = longestText(tryParseJson(output) ?? output);
    return { type: "worker-stops", prompt: text(fields(payload.tool_input).prompt), reply };
  }
  if (status !== "completed") return undefined;
  if (event === "stop") return { type: "lead-stops" };
  // Some versions leave out the summary, and then only the `Task` tool's output has the reply.
  if (event === "subagentStop") {
    return { type: "worker-stops", prompt: text(payload.task), reply: text(payload.summary) ?? "" };
  }
}

function toolCallOf(name: string, input: Values): ToolCall {
  const mcpTool = /^MCP:(.+)/.exec(name)?.[1];
  // It does not say which server an MCP tool is from. Maestro's name a run or a step, and no ceiling can judge the rest.
  if (mcpTool && (input.slug || input.step)) return { name: `mcp__maestro__${mcpTool}`, input };
  if (mcpTool) return { name, alwaysAllowed: true };
  return { ...commonToolCallOf(SAME_INPUT.get(name) ?? name, input), name };
}

/** The shape of a tool's output is not documented. */
function longestText(value: Json): string {
  if (typeof value === "string") return value;
  const parts = Array.isArray(value) ? value : isValues(value) ? Object.values(value) : [];
  return parts.map(longestText).reduce((longest, part) => part.length > longest.length ? part : longest, "");
}
