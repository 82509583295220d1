/**
 * Telling workers from their lead where all share one conversation. The lead waits while they run, so what happens
 * between a dispatch and its return is a worker's doing. Each is known by its attempt's token.
 *
 * @module
 */
import type { HookEvent, HookResponse } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";
import { attemptNamedIn, tokenNamedIn } from "./workers.ts";

type Respond = (hook: Hook) => HookResponse | Promise<HookResponse>;

export async function inSharedConversation(hook: Hook, respond: Respond): Promise<HookResponse> {
  const { conversation, event } = hook;
  const as = (change: Partial<HookEvent>): ReturnType<Respond> =>
    respond({ ...hook, event: { ...event, ...change } as HookEvent });
  const running = conversation.workers().map(({ token }) => token);

  if (event.type === "before-tool" && event.tool.dispatches !== undefined) {
    const denial = await respond(hook);
    const worker = !denial && await attemptNamedIn(hook, event.tool.dispatches);
    if (worker) conversation.saveWorker(worker.token, worker);
    return denial;
  }
  if (event.type === "before-tool" && running.length && !event.fromLead) {
    // In a wave it could be any of them, so only what none may do is denied.
    let denial: HookResponse;
    for (const agent of running) if (!(denial = await as({ agent }))) break;
    return denial;
  }
  if (event.type === "worker-stops") {
    return running.length === 1 ? await as({ agent: running[0] }) : undefined;
  }
  if (event.type === "workers-return") {
    const workers = event.workers.map((worker) => ({ ...worker, agent: tokenNamedIn(worker.prompt) ?? "" }));
    // What was noted at a stop may have been some other subagent's reply.
    for (const { agent } of workers) conversation.dropWorker(agent);
    return await as({ workers });
  }
  // A dispatch that the person cancelled never returns.
  if (event.type === "person-speaks" || event.type === "lead-stops") {
    for (const agent of running) conversation.dropWorker(agent);
  }
  return await respond(hook);
}
