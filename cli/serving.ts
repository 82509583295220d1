import type { Call, Command } from "../engine/runtime/command.ts";

/** Whether a call takes the next action of a run, as only its lead does. */
export function takesAction(command: Command | undefined, flags: ReadonlyMap<string, unknown>): boolean {
  return command !== undefined && ("serial" in command.flags || flags.has("brief")) &&
    !["peek", "check", "help"].some((flag) => flags.has(flag));
}

/** The verbs that agents may run unasked. */
export async function safeVerbs(call: Call): Promise<string[]> {
  return (await call.commands()).filter(({ safe }) => safe).map(({ name }) => name);
}
