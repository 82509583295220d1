/**
 * Codex. A result is recorded as its worker ends, and the next action goes to the lead when its wait returns.
 *
 * @module
 */
import { beforeTool } from "./before_tool.ts";
import { nextFor } from "./lead.ts";
import { afterCompaction, beforeStop, noticePerson } from "./stop.ts";
import type { Hook, Response } from "./wire.ts";
import { record, sendBack } from "./workers.ts";

export function respondToCodex(hook: Hook): Response | Promise<Response> {
  const { hook_event_name: event, agent_id: agent } = hook.payload;
  if (event === "PreToolUse") return beforeTool(hook);
  if (event === "SubagentStop") return afterWorker(hook, agent!);
  if (agent) return undefined;
  switch (event) {
    case "PostToolUse":
      return afterWait(hook);
    case "UserPromptSubmit":
      return noticePerson(hook);
    case "Stop":
      // Codex does not say which subagents are running, so any that was served may be.
      return beforeStop(hook, () => true);
    case "SessionStart":
      return afterCompaction(hook);
  }
}

async function afterWorker(hook: Hook, agent: string): Promise<Response> {
  const { conversation, payload: { last_assistant_message, model } } = hook;
  const worker = conversation.worker(agent);
  if (!worker) return undefined;
  const reply = last_assistant_message ?? "";
  const objection = await sendBack(hook, agent, worker, reply);
  if (objection) return objection;
  conversation.dropWorker(agent);
  const recorded = await record(
    hook.driver(worker.slug),
    worker,
    { reply },
    model ? { model } : undefined,
  );
  if (recorded && conversation.lead()?.slug === worker.slug) conversation.note({ behind: true });
}

async function afterWait(hook: Hook): Promise<Response> {
  const lead = hook.conversation.lead();
  if (!lead?.behind) return undefined;
  const next = await nextFor(hook, hook.driver(lead.slug));
  return { context: `Maestro recorded the workers that have ended. ${next}` };
}
