/**
 * Standing in for allow rules, in a harness that takes none from a project.
 *
 * @module
 */
import { resolve } from "pathe";
import { checkoutAround } from "../../engine/store/checkouts.ts";
import type { HookResponse, ToolCall } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";
import { toolUseOf } from "./tool_use.ts";

/** Allows a call that runs only safe verbs, unless the person may have denied it. The rest is left to the harness. */
export async function allowSafeVerbs(hook: Hook, call: ToolCall): Promise<HookResponse> {
  if (!await runsOnlySafeVerbs(hook, call)) return undefined;
  return await hook.adapter.mayBeDenied?.(hook.project.root) ? undefined : { allow: true };
}

/** Lets the agents of a run read this project's checkouts as freely as the project. Writing is left to the harness. */
export function allowCheckoutReads(hook: Hook, call: ToolCall): HookResponse {
  const { adapter, conversation, project } = hook;
  if (!adapter.readersOutside?.includes(call.name) || !conversation.lead()) return undefined;
  const use = toolUseOf(hook, call);
  const paths = [...use.reads, ...(use.searches ?? []).map(use.resolve)];
  const isInCheckout = (path: string): boolean => {
    try {
      return checkoutAround(resolve(Deno.realPathSync(path)))?.root === project.root;
    } catch {
      // Where a path leads is not known, so the person is asked.
      return false;
    }
  };
  return paths.length && paths.every(isInCheckout) ? { allow: true } : undefined;
}

async function runsOnlySafeVerbs(hook: Hook, call: ToolCall): Promise<boolean> {
  const { shell, engineCalls } = toolUseOf(hook, call);
  if (!engineCalls.length) return false;
  const safe = await hook.safeVerbs?.() ?? [];
  // A mobile testing tool has an MCP server of the same name.
  if (!shell) return [...safe, "ask-knowledge-base"].includes(engineCalls[0].verb);
  const isSafe = ([program, verb]: string[]): boolean => program === "maestro" && safe.includes(verb);
  return shell.plain && !shell.targets.length && shell.commands.every(isSafe);
}
