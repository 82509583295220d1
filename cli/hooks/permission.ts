/**
 * Standing in for allow rules, in a harness that takes none from a project.
 *
 * @module
 */
import type { HookResponse, ToolCall } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";
import { toolUseOf } from "./tool_use.ts";

/** Allows a call that runs only safe verbs, unless the person may have denied it. The rest is left to the harness. */
export async function allowSafeVerbs(hook: Hook, call: ToolCall): Promise<HookResponse> {
  if (!await runsOnlySafeVerbs(hook, call)) return undefined;
  return await hook.adapter.mayBeDenied?.(hook.project.root) ? undefined : { allow: true };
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
