/**
 * What happens before any tool call, in every harness.
 *
 * @module
 */
import type { WorkerNotes } from "../../engine/store/conversations.ts";
import { holdToCeiling } from "./ceiling.ts";
import { guardLedger, guardPerson, guardSecrets, guardSetUp } from "./guard.ts";
import { drives, noticeDriving } from "./lead.ts";
import { type ToolUse, toolUseOf } from "./tool_use.ts";
import type { HookResponse, ToolCall } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";
import { attemptNamedIn, attemptOf, checkDispatch } from "./workers.ts";

/** The name under which a conversation that is itself a worker keeps its notes. */
const ITSELF = "self";

export async function beforeTool(hook: Hook, call: ToolCall): Promise<HookResponse> {
  const use = toolUseOf(hook, call);
  const { agent } = hook.event;
  // `maestro run --harness` starts each worker as a session of its own, and says so.
  const headless = Deno.env.get("MAESTRO_WORKER");
  const notes: WorkerNotes | undefined = headless ? JSON.parse(headless) : await unmarkedWorker(hook, use);
  const denial = guardLedger(hook, use) ?? guardPerson(use, () => (notes ?? hook.conversation.lead())?.slug);
  if (denial) return denial;
  if (notes) return beforeWorkerTool(hook, await attemptOf(hook, notes.slug, notes.token) ?? notes, use);
  if (agent && use.engineCalls.length) hook.conversation.note({ activeAt: Date.now() });
  if (agent) return await beforeSubagentTool(hook, agent, use);
  if (use.dispatches !== undefined) return await checkDispatch(hook, use.dispatches);
  await noticeDriving(hook, use.engineCalls);
}

/** No harness says which task a subagent was given, but a worker's first act is to open its prompt. */
function attemptOpenedBy(hook: Hook, use: ToolUse): Promise<WorkerNotes | undefined> {
  return attemptNamedIn(hook, (use.shell?.commands.flat() ?? use.reads).join(" "));
}

/** A conversation that leads no run is the worker of the prompt that it opens, until that attempt is over. */
async function unmarkedWorker(hook: Hook, use: ToolUse): Promise<WorkerNotes | undefined> {
  const { adapter, conversation } = hook;
  if (!adapter.unmarkedWorkers || conversation.lead()) return undefined;
  const known = conversation.worker(ITSELF);
  const worker = known ? await attemptOf(hook, known.slug, known.token) : await attemptOpenedBy(hook, use);
  if (known && !worker) conversation.dropWorker(ITSELF);
  if (worker && !known) conversation.saveWorker(ITSELF, worker);
  return worker;
}

async function beforeSubagentTool(hook: Hook, agent: string, use: ToolUse): Promise<HookResponse> {
  const { conversation } = hook;
  let worker = conversation.worker(agent);
  if (!worker) {
    worker = conversation.lead() && await attemptOpenedBy(hook, use);
    if (!worker || conversation.otherLeadsOf(worker.slug).length) return undefined;
    conversation.saveWorker(agent, worker);
  }
  return beforeWorkerTool(hook, worker, use);
}

function beforeWorkerTool(hook: Hook, worker: WorkerNotes, use: ToolUse): HookResponse {
  const { slug } = worker;
  const moving = use.engineCalls.filter((call) => drives(call) || call.verb === "init");
  if (moving.some(({ flags }) => (flags.get("slug") ?? slug) === slug)) {
    return {
      deny: "A worker does not move the run. End your reply with the JSON line, and it is recorded for you.",
    };
  }
  return guardSetUp(hook, worker, use) ?? guardSecrets(hook, worker, use) ?? holdToCeiling(hook, worker, use);
}
