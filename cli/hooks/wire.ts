/**
 * What harnesses send to a hook, and what they take back.
 *
 * @module
 */
import type { Driver } from "../../engine/runtime/driver.ts";
import type { Conversation } from "../../engine/store/conversations.ts";
import type { Project } from "../../engine/store/project.ts";
import type { Json, Values } from "../../engine/base/json.ts";
import type { HookHarness } from "./registrations.ts";

/** The fields that are read. Which of them come depends on the harness and the event. */
export interface Payload {
  hook_event_name: string;
  session_id?: string;
  cwd?: string;
  model?: string;
  /** Present inside a subagent. */
  agent_id?: string;
  transcript_path?: string;
  agent_transcript_path?: string | null;
  tool_name?: string;
  tool_input?: Json;
  tool_response?: Json;
  tool_use_id?: string;
  prompt?: string;
  last_assistant_message?: string | null;
  background_tasks?: Values[];

  // Cursor's own.
  conversation_id?: string;
  status?: string;
  task?: string;
  summary?: string;
}

/** One firing. */
export interface Hook {
  harness: HookHarness;
  payload: Payload;
  project: Project;
  conversation: Conversation;
  /** The same driver for each use of a slug, so that the run is loaded once. */
  driver(slug: string): Driver;
}

/** Nothing lets the harness carry on as it would have. */
export type Response =
  | undefined
  /** Refuse the tool call. */
  | { deny: string }
  /** Make the tool call with this input. It grants no permission. */
  | { rewrite: Values }
  /** Tell the lead. */
  | { context: string }
  /** Keep the agent from stopping. */
  | { goOn: string };

export function encode({ harness, payload }: Hook, response: NonNullable<Response>): Values {
  if (harness === "cursor") {
    if ("deny" in response) {
      return { permission: "deny", user_message: response.deny, agent_message: response.deny };
    }
    return "goOn" in response ? { followup_message: response.goOn } : {};
  }
  if ("goOn" in response) return { decision: "block", reason: response.goOn };
  const specific = (fields: Values): Values => ({
    hookSpecificOutput: { hookEventName: payload.hook_event_name, ...fields },
  });
  if ("deny" in response) {
    return specific({ permissionDecision: "deny", permissionDecisionReason: response.deny });
  }
  if ("rewrite" in response) return specific({ updatedInput: response.rewrite });
  return specific({ additionalContext: response.context });
}
