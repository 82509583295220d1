/**
 * Cursor, by its documentation. Its hooks cannot tell a subagent's tool calls from the lead's, or send a worker
 * back. So a good result is recorded here, and the lead still reports each wave to get the next action.
 *
 * @module
 */
import { beforeTool } from "./before_tool.ts";
import { beforeStop, noticePerson } from "./stop.ts";
import type { Hook, Response } from "./wire.ts";
import { attemptNamedIn, objectionTo, record } from "./workers.ts";

export function respondToCursor(hook: Hook): Response | Promise<Response> {
  const { hook_event_name: event, status } = hook.payload;
  if (event === "preToolUse") return beforeTool(hook);
  if (event === "beforeSubmitPrompt") return noticePerson(hook);
  if (status !== "completed" || !hook.conversation.lead()) return undefined;
  if (event === "subagentStop") return afterWorker(hook);
  if (event === "stop") return beforeStop(hook, () => true);
}

async function afterWorker(hook: Hook): Promise<undefined> {
  const { task = "", summary: reply = "" } = hook.payload;
  const worker = await attemptNamedIn(hook, task);
  if (!worker || await objectionTo(hook, worker, reply)) return;
  await record(hook.driver(worker.slug), worker, { reply });
}
