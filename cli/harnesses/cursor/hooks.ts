/**
 * Cursor's hooks, by its documentation. They cannot send a worker back or tell the lead anything, so the lead
 * still reports each wave to get the next action.
 *
 * @module
 */
import type { Values } from "../../../engine/base/json.ts";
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
  if (status !== "completed") return undefined;
  if (event === "stop") return { type: "lead-stops" };
  if (event === "subagentStop") {
    return { type: "worker-stops", prompt: text(payload.task), reply: text(payload.summary) ?? "" };
  }
}

function toolCallOf(name: string, input: Values): ToolCall {
  return { ...commonToolCallOf(SAME_INPUT.get(name) ?? name, input), name };
}
