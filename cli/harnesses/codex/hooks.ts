/**
 * Codex's hooks. Its lead hears of workers only when `wait_agent` returns, and that does not say which have ended.
 *
 * @module
 */
import type { Values } from "../../../engine/base/json.ts";
import type { HookAdapter, HookOccasion, ToolCall } from "../events.ts";
import {
  commonOccasionOf,
  commonToolCallOf,
  encodeCommon,
  eventOf,
  tokenUseOf,
} from "../shared/hook_format.ts";
import { patchedFiles } from "../shared/patch.ts";
import { fields, text } from "../shared/payload.ts";

/** A patch may also come as a shell command. */
const PATCH_COMMAND = /^apply_patch <<'(\w+)'\n(?:(?!\1\n).*\n)*\1\n?$/;

export const HOOKS: HookAdapter = {
  decode: (payload) => eventOf(payload, occasionOf(payload)),
  encode: encodeCommon,
  toolNames: {
    apply_patch: ["write", "edit"],
    view_image: ["read"],
    collaborationspawn_agent: ["agent"],
    collaborationwait_agent: ["agent"],
  },
  records: "on-stop",
  tokenUse(records, agent) {
    // A worker may have inherited its lead's history.
    const requests = records.map(({ payload }) => fields(payload))
      .filter(({ thread_id = agent }) => thread_id === agent);
    return tokenUseOf(requests, "response_id");
  },
};

function occasionOf(payload: Values): HookOccasion | undefined {
  switch (payload.hook_event_name) {
    case "PreToolUse":
      return {
        type: "before-tool",
        tool: toolCallOf(text(payload.tool_name) ?? "", fields(payload.tool_input)),
      };
    case "PostToolUse":
      return payload.tool_name === "Bash"
        ? {
          type: "after-tool",
          tool: toolCallOf("Bash", fields(payload.tool_input)),
          output: text(payload.tool_response) ?? "",
        }
        : { type: "workers-return", workers: [] };
    case "Stop":
      return { type: "lead-stops", message: text(payload.last_assistant_message) ?? "" };
    default:
      return commonOccasionOf(payload);
  }
}

function toolCallOf(name: string, input: Values): ToolCall {
  const command = text(input.command) ?? "";
  if (name !== "apply_patch" && !(name === "Bash" && PATCH_COMMAND.test(command))) {
    return commonToolCallOf(name, input);
  }
  return {
    name: "apply_patch",
    writes: patchedFiles(command),
  };
}
