import type { HookResponse } from "../harnesses/events.ts";
import { beforeTool } from "./before_tool.ts";
import { answerFromChat, noticeQuestion } from "./chat_answers.ts";
import { afterCompaction, withReminder } from "./compaction.ts";
import type { Hook } from "./firing.ts";
import { afterTool, withNextCall } from "./next_call.ts";
import { allowSafeVerbs } from "./permission.ts";
import { afterAsking, beforeAsking } from "./questions.ts";
import { atWorkerStop, whenWorkersReturn } from "./results.ts";
import { noticePerson } from "./person.ts";
import { inSharedConversation } from "./shared_conversation.ts";
import { beforeStop } from "./stop.ts";

/** What Maestro does about an event, in any harness. */
export function respond(hook: Hook): Promise<HookResponse> {
  const { sharedConversation, callsForLead } = hook.adapter;
  return withReminder(hook, async () => {
    const response = await (sharedConversation ? inSharedConversation(hook, toEvent) : toEvent(hook));
    return callsForLead ? await withNextCall(hook, response) : response;
  });
}

async function toEvent(hook: Hook): Promise<HookResponse> {
  const { event } = hook;
  if (event.type === "before-tool") return await beforeTool(hook, event.tool);
  if (event.type === "permission") return allowSafeVerbs(hook, event.tool);
  if (!hook.conversation.lead()) return undefined;
  if (event.type === "worker-stops") return atWorkerStop(hook, event);
  if (event.agent) return undefined;
  switch (event.type) {
    case "after-tool":
      return afterTool(hook, event.tool, event.output);
    case "before-questions":
      return beforeAsking(hook, event);
    case "after-questions":
      return afterAsking(hook, event);
    case "workers-return":
      return whenWorkersReturn(hook, event.workers);
    case "person-speaks":
      noticePerson(hook, event.text);
      return answerFromChat(hook, event.text);
    case "lead-stops":
      if (event.message !== undefined) await noticeQuestion(hook, event.message);
      return beforeStop(hook, event.idle);
    case "compacted":
      return afterCompaction(hook);
    default:
      return event satisfies never;
  }
}
