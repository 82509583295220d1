/**
 * What happens before any tool call, in every harness.
 *
 * @module
 */
import type { WorkerNotes } from "../../engine/store/conversations.ts";
import { holdToCeiling } from "./ceiling.ts";
import { guardLedger, guardSetUp } from "./guard.ts";
import { drives, noticeDriving } from "./lead.ts";
import { type ToolUse, toolUseOf } from "./tool_use.ts";
import type { Hook, Response } from "./wire.ts";
import { attemptNamedIn, attemptOf, checkDispatch } from "./workers.ts";

export async function beforeTool(hook: Hook): Promise<Response> {
  const use = toolUseOf(hook);
  const { agent_id: agent } = hook.payload;
  const denial = guardLedger(hook, use);
  if (denial) return denial;
  if (use.engineCalls.some(({ verb }) => verb === "hook") && hook.conversation.lead()) {
    return { deny: 'Only the harness calls "maestro hook".' };
  }
  // `maestro run --harness` starts each worker as a session of its own, and says so.
  const headless = Deno.env.get("MAESTRO_WORKER");
  if (headless) {
    const notes: WorkerNotes = JSON.parse(headless);
    return beforeWorkerTool(hook, await attemptOf(hook, notes.slug, notes.token) ?? notes, use);
  }
  if (agent) return await beforeSubagentTool(hook, agent, use);
  if (use.name === "Agent" || use.name === "Task") return await checkDispatch(hook, String(use.input.prompt));
  await noticeDriving(hook, use.engineCalls);
}

async function beforeSubagentTool(hook: Hook, agent: string, use: ToolUse): Promise<Response> {
  const { conversation } = hook;
  let worker = conversation.worker(agent);
  if (!worker) {
    // No harness says which task a subagent was given, but a worker's first act is to open its prompt.
    const opened = use.shell?.commands.flat() ?? use.reads;
    worker = conversation.lead() && await attemptNamedIn(hook, opened.join(" "));
    if (!worker) return undefined;
    conversation.saveWorker(agent, worker);
  }
  return beforeWorkerTool(hook, worker, use);
}

function beforeWorkerTool(hook: Hook, worker: WorkerNotes, use: ToolUse): Response {
  const { slug } = worker;
  if (use.engineCalls.some((call) => drives(call) && (call.flags.get("slug") ?? slug) === slug)) {
    return {
      deny: "A worker does not move the run. End your reply with the JSON line, and it is recorded for you.",
    };
  }
  return guardSetUp(hook, worker, use) ?? holdToCeiling(hook, worker, use);
}
