/**
 * The format of hooks that Claude Code began, and that other harnesses follow in part.
 *
 * @module
 */
import type { Values } from "../../../engine/base/json.ts";
import { sum, type TokenUse } from "../../token_use.ts";
import type { EventSource, HookEvent, HookOccasion, HookResponse, ToolCall } from "../events.ts";
import { fields, text } from "./payload.ts";

const WRITERS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];

export function eventOf(payload: Values, occasion: HookOccasion | undefined): HookEvent | undefined {
  const conversation = text(payload.session_id);
  if (!conversation || !occasion) return undefined;
  const source: EventSource = { conversation, agent: text(payload.agent_id), cwd: text(payload.cwd) };
  return { ...source, ...occasion };
}

/** The events that mean the same wherever this format is used. */
export function commonOccasionOf(payload: Values): HookOccasion | undefined {
  switch (payload.hook_event_name) {
    case "SubagentStop":
      return {
        type: "worker-stops",
        reply: text(payload.last_assistant_message) ?? "",
        model: text(payload.model),
        transcript: text(payload.agent_transcript_path),
      };
    case "UserPromptSubmit":
      return { type: "person-speaks", text: text(payload.prompt) ?? "" };
    case "Stop":
      return { type: "lead-stops" };
    case "SessionStart":
      return { type: "compacted" };
  }
}

export function commonToolCallOf(name: string, input: Values): ToolCall {
  if (name === "Bash" || name === "PowerShell") return { name, command: text(input.command) ?? "" };
  if (name === "Agent" || name === "Task") return { name, dispatches: text(input.prompt) ?? "" };
  const path = text(input.file_path ?? input.notebook_path ?? input.path);
  const paths = path ? [path] : [];
  if (name === "Read") return { name, reads: paths };
  return WRITERS.includes(name) ? { name, writes: paths } : { name, input, searches: paths };
}

export function encodeCommon(response: NonNullable<HookResponse>, payload: Values): Values | undefined {
  if ("goOn" in response) return { decision: "block", reason: response.goOn };
  if ("context" in response) return forEvent(payload, { additionalContext: response.context });
  if ("deny" in response) {
    return forEvent(payload, { permissionDecision: "deny", permissionDecisionReason: response.deny });
  }
}

export function forEvent(payload: Values, output: Values): Values {
  return { hookSpecificOutput: { hookEventName: payload.hook_event_name, ...output } };
}

/** What the requests in a transcript cost. One may be written many times, and only the last has its whole count. */
export function tokenUseOf(requests: Values[], idField: string): TokenUse[] {
  return Array.from(new Map(requests.map((request) => [request[idField], request])).values(), (request) => {
    const used = fields(request.usage);
    return {
      model: String(request.model),
      input_tokens: sum([used.input_tokens, used.cache_read_input_tokens, used.cache_creation_input_tokens]),
      output_tokens: sum([used.output_tokens]),
    };
  });
}
