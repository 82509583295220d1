/**
 * Copilot CLI's hooks. Under Claude Code's names for events, it sends them in much of that format.
 *
 * @module
 */
import type { Json, Values } from "../../../engine/base/json.ts";
import type { HookAdapter, HookOccasion, ToolCall } from "../events.ts";
import { commonOccasionOf, commonToolCallOf, eventOf } from "../shared/hook_format.ts";
import { patchedFiles } from "../shared/patch.ts";
import { fields, text } from "../shared/payload.ts";
import { afterQuestion, beforeQuestion, QUESTION_TOOL, toolInputOf } from "./questions.ts";

/** A command that takes long is followed through these. */
const PLUMBING = /^(?:(?:read|list|stop)_(?:bash|powershell)|report_intent)$/;
/** Word from a background worker or shell arrives like a prompt. */
const NOT_THE_PERSON = /^\s*<system_notification>/;

export const HOOKS: HookAdapter = {
  decode(native) {
    // A request for permission keeps Copilot's own names, under either name for the event.
    const payload: Values = native.hookName === "permissionRequest"
      ? {
        hook_event_name: "PermissionRequest",
        session_id: native.sessionId,
        cwd: native.cwd,
        tool_name: native.toolName,
        tool_input: native.toolInput,
      }
      : native;
    // A worker has a session of its own.
    return eventOf(
      { ...payload, session_id: payload.parent_agent_id ?? payload.session_id },
      occasionOf(payload),
    );
  },
  encode(response): Values | undefined {
    if ("goOn" in response) return { decision: "block", reason: response.goOn };
    if ("context" in response) return { additionalContext: response.context };
    if ("deny" in response) return { permissionDecision: "deny", permissionDecisionReason: response.deny };
    if ("allow" in response) return { behavior: "allow" };
    if ("ask" in response) return { modifiedArgs: toolInputOf(response.ask[0]) };
  },
  mayBeDenied: async (root) => (await import("./deny_rules.ts")).mayBeDenied(root),
  toolNames: { write_bash: ["bash"], write_powershell: ["bash"], read_agent: ["agent"] },
  // The result of its `task` tool does not say which worker it is from.
  records: "on-stop",
  compaction: "announced",
  dialog: { questions: 1, options: 20 },
  // No `tokenUse`: its transcript is written too late to hold all of a worker's requests.
};

function occasionOf(payload: Values): HookOccasion | undefined {
  const name = text(payload.tool_name) ?? "";
  switch (payload.hook_event_name) {
    case "PreToolUse":
      return name === QUESTION_TOOL && !payload.agent_id
        ? beforeQuestion(payload)
        : { type: "before-tool", tool: toolCallOf(name, payload.tool_input) };
    case "PermissionRequest":
      return { type: "permission", tool: toolCallOf(name, payload.tool_input) };
    case "PreCompact":
      return { type: "compacted" };
    case "PostToolUse":
      return name === QUESTION_TOOL ? afterQuestion(payload) : { type: "workers-return", workers: [] };
    default:
      return NOT_THE_PERSON.test(text(payload.prompt) ?? "")
        ? { type: "workers-return", workers: [] }
        : commonOccasionOf(payload);
  }
}

function toolCallOf(name: string, given: Json | undefined): ToolCall {
  const input = fields(given);
  const patched = patchedFiles(text(given) ?? text(input.input) ?? text(input.patch) ?? "");
  if (patched.length && /^(?:Edit|Write|apply_patch)$/.test(name)) {
    return { name: "apply_patch", writes: patched };
  }
  if (/^(?:bash|powershell)$/i.test(name)) {
    // It may call either shell by Claude Code's name, and on Windows has only PowerShell.
    return { name: Deno.build.os === "windows" ? "PowerShell" : name, command: text(input.command) ?? "" };
  }
  if (PLUMBING.test(name)) return { name, alwaysAllowed: true };
  if (name === "skill") return { name, skill: text(input.skill) };
  if (name === "Grep" || name === "Glob") {
    return { name, searches: [input.paths ?? input.path].flat().flatMap((path) => text(path) ?? []) };
  }
  // An MCP tool is `SERVER-TOOL`, or `SERVER/TOOL` in a request for permission.
  return commonToolCallOf(name.replace(/^(.+)[-/](?=\w+$)/, "mcp__$1__"), input);
}
