/**
 * Standing in for allow rules, in a harness that takes none from a project.
 *
 * @module
 */
import type { HookResponse, ToolCall } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";
import { toolUseOf } from "./tool_use.ts";

/** Allows a call that runs safe verbs and nothing else. The rest is left to the harness. */
export async function allowSafeVerbs(hook: Hook, call: ToolCall): Promise<HookResponse> {
  const { shell, engineCalls } = toolUseOf(hook, call);
  if (!engineCalls.length) return undefined;
  // The MCP server offers no others.
  if (!shell) return { allow: true };
  const safe = await hook.safeVerbs?.() ?? [];
  const isSafe = ([program, verb]: string[]): boolean => program === "maestro" && safe.includes(verb);
  return shell.plain && !shell.targets.length && shell.commands.every(isSafe) ? { allow: true } : undefined;
}
