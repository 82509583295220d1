/**
 * The short form of an action, for a lead that is a model: every byte is read, and most are typed again.
 *
 * @module
 */
import type { AgentAction, Served } from "../engine/run/actions.ts";
import type { Call } from "../engine/runtime/command.ts";

/** A report by token alone is itself the short form, and is answered in kind. */
export function wantsBrief(flags: Pick<Call, "has">): boolean {
  return flags.has("brief") || (flags.has("token") && !flags.has("step"));
}

export function printAction(call: Call, served: Served, more?: object): void {
  call.print({ ...wantsBrief(call) ? briefly(served) : served, ...more });
}

/** Leaves out what only a worker or a program needs. Of a todo list that has changed, it names the running stage. */
export function briefly({ todo, auto_scripts: _, batch, ...action }: Served): object {
  const amiss = batch?.filter(({ status }) => status !== "done");
  return {
    ...essentialsOf(action),
    stage: todo?.findLast(({ status }) => status === "in_progress")?.content,
    batch: amiss?.length ? amiss : undefined,
  };
}

function essentialsOf(action: Served): object {
  switch (action.action) {
    case "run_agent":
      return { action: action.action, ...dispatchOf(action) };
    case "run_agents":
      return { action: action.action, agents: action.agents.map(dispatchOf), more: action.more };
    case "run_script":
      return { ...action, argv: undefined, cwd: undefined };
    default:
      return action;
  }
}

function dispatchOf({ step, token, agent_type, model, claude_model, prompt }: AgentAction): object {
  return { step, token, agent_type, model, claude_model, prompt };
}
