import type { HookResponse } from "../harnesses/events.ts";
import { beforeTool } from "./before_tool.ts";
import type { Hook } from "./firing.ts";
import { afterAsking, beforeAsking } from "./questions.ts";
import { atWorkerStop, whenWorkersReturn } from "./results.ts";
import { noticePerson } from "./person.ts";
import { afterCompaction, beforeStop } from "./stop.ts";

/** What Maestro does about an event, in any harness. */
export function respond(hook: Hook): HookResponse | Promise<HookResponse> {
  const { event } = hook;
  if (event.type === "before-tool") return beforeTool(hook, event.tool);
  if (!hook.conversation.lead()) return undefined;
  if (event.type === "worker-stops") return atWorkerStop(hook, event);
  if (event.agent) return undefined;
  switch (event.type) {
    case "before-questions":
      return beforeAsking(hook, event);
    case "after-questions":
      return afterAsking(hook, event);
    case "workers-return":
      return whenWorkersReturn(hook, event.workers);
    case "person-speaks":
      return noticePerson(hook, event.text);
    case "lead-stops":
      return beforeStop(hook, event.idle);
    case "compacted":
      return afterCompaction(hook);
    default:
      return event satisfies never;
  }
}
