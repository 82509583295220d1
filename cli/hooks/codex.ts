/**
 * Codex. A result is recorded as its worker ends, and the next action goes to the lead when its wait returns.
 *
 * @module
 */
import { beforeTool } from "./before_tool.ts";
import { nextFor } from "./lead.ts";
import { afterCompaction, beforeStop, noticePerson } from "./stop.ts";
import type { Hook, Response } from "./wire.ts";
import { atWorkerStop, record } from "./workers.ts";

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
  const { conversation } = hook;
  const objection = await atWorkerStop(hook, agent);
  const worker = conversation.worker(agent);
  if (objection || !worker) return objection;
  conversation.dropWorker(agent);
  const recorded = await record(hook.driver(worker.slug), worker, { reply: worker.reply! });
  if (recorded && conversation.lead()?.slug === worker.slug) conversation.note({ behind: true });
}

async function afterWait(hook: Hook): Promise<Response> {
  const lead = hook.conversation.lead();
  if (!lead?.behind) return undefined;
  const next = await nextFor(hook, hook.driver(lead.slug));
  return { context: `Maestro recorded the workers that have ended. ${next}` };
}
