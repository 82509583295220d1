/**
 * A conversation may stand in a linked git worktree while its run is driven from the main checkout.
 *
 * @module
 */
import { isDrivenIn, owningCheckout } from "../../engine/store/project.ts";
import { drivingCall, runHere } from "./lead.ts";
import { toolUseOf } from "./tool_use.ts";
import type { Hook } from "./firing.ts";
import { slugNamedIn } from "./workers.ts";

/** The main checkout, unless the event is about a run that this checkout drives. */
export function checkoutToAsk(hook: Hook): string | undefined {
  const { project, conversation, event } = hook;
  const main = owningCheckout(project.root);
  if (!main) return undefined;
  if (event.agent) {
    const slug = (conversation.worker(event.agent) ?? conversation.lead())?.slug;
    return runHere(hook, slug) ? undefined : main;
  }

  const { dispatches = "", engineCalls = [] } = event.type === "before-tool"
    ? toolUseOf(hook, event.tool)
    : {};
  const call = drivingCall(hook, engineCalls);
  const named = call?.flags.get("slug") ?? slugNamedIn(dispatches);
  // The run that a line starts is not there yet.
  const isNew = engineCalls.some(({ verb, flags }) => verb === "init" && flags.has("workflow"));
  if (isNew || (call && !named && isDrivenIn(project.root))) return undefined;
  if (runHere(hook, named ?? conversation.lead()?.slug)) return undefined;
  // Later events name no run, and must follow this one.
  if (named) conversation.drive(named, {});
  return main;
}
