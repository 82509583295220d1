/**
 * A conversation may stand in a worktree, or in any other folder, while its run is driven from elsewhere.
 *
 * @module
 */
import { isDrivenIn } from "../../engine/store/project.ts";
import { drivingCall, runHere } from "./lead.ts";
import { toolUseOf } from "./tool_use.ts";
import type { Hook } from "./firing.ts";
import { slugNamedIn } from "./workers.ts";

/** Whether the event is about a run that this checkout drives, or starts. */
export function concernsThisCheckout(hook: Hook): boolean {
  const { project, conversation, event } = hook;
  if (event.agent) {
    return Boolean(runHere(hook, (conversation.worker(event.agent) ?? conversation.lead())?.slug));
  }

  const { dispatches = "", engineCalls = [] } = event.type === "before-tool"
    ? toolUseOf(hook, event.tool)
    : {};
  const call = drivingCall(hook, engineCalls);
  const named = call?.flags.get("slug") ?? slugNamedIn(dispatches);
  // The run that a line starts is not there yet.
  const isNew = engineCalls.some(({ verb, flags }) => verb === "init" && flags.has("workflow"));
  if (isNew || (call && !named && isDrivenIn(project.root))) return true;
  if (runHere(hook, named ?? conversation.lead()?.slug)) return true;
  // Later events name no run, and must follow this one.
  if (named && conversation.lead()) conversation.drive(named, {});
  return false;
}
