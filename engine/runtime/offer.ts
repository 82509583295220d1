/**
 * Handing the next action to a lead: claims, prompt files and the todo list around the engine's choice.
 *
 * @module
 */
import { resolve } from "pathe";
import { DEFAULTS } from "../workflow/plan.ts";
import { type Action, type AgentAction, isAsk, type Served, type TodoItem } from "../run/actions.ts";
import { isHeld, isOpenAttempt } from "../run/address.ts";
import { OUT_OF_TIME } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import { locate } from "../run/scope.ts";
import { type Frontier, frontierOf, serve, type ServeOptions } from "../run/serve.ts";
import { workAt } from "../run/tasks/launch.ts";
import { todoOf } from "../run/todo.ts";
import { setting } from "../run/settings.ts";
import { checkoutAround, gitEntryIn } from "../store/checkouts.ts";
import { hintWithoutHooks, noteServed } from "./relayed_answers.ts";
import type { Session } from "./session.ts";

/** How to serve the next action. */
export interface NextOptions extends ServeOptions {
  /** Put whole prompts in the action, and write no prompt files. */
  inlinePrompts?: boolean;
  /** Give `prompt_file` as an absolute path, for a caller that is not at the project's root. */
  absolutePaths?: boolean;
  /** The caller is where Maestro's own work would fail, so any that is due is left to another call. */
  confined?: boolean;
}

/** The longest timeout of a sandboxed script that a serving call will wait out itself. */
const MAX_AUTO_TIMEOUT = 60;

/** Brings the run up to date with the clock and the files, and says what is open. */
export async function catchUp(session: Session): Promise<Frontier> {
  const { run, claims } = session;
  let dueAt = Infinity;
  for (const { step, token, at } of run.state.run.lost_proof ? [] : claims.deadlines) {
    if (!isOpenAttempt(run, { step, token }) || isHeld(run, step)) continue;
    if (at > run.world.now()) dueAt = Math.min(at, dueAt);
    else await session.apply({ type: "fail", step, reason: OUT_OF_TIME, via: "engine", final: true });
  }
  let frontier = frontierOf(run, claims.has);
  if (frontier.watching && await session.apply({ type: "refresh" })) frontier = frontierOf(run, claims.has);
  const [step] = frontier.overBudget;
  if (step && await session.apply({ type: "over-budget", step })) frontier = frontierOf(run, claims.has);
  if (dueAt < (frontier.dueAt ?? Infinity)) frontier.dueAt = dueAt;
  return frontier;
}

/** Whether Maestro runs anything by itself. `MAESTRO_AUTO_SCRIPTS=0` serves it all instead. */
export function runsAutomatically(): boolean {
  return Deno.env.get("MAESTRO_AUTO_SCRIPTS") !== "0";
}

/** The built-ins that need no one's permission. */
export function autoBuiltins(run: Run, frontier: Frontier): string[] {
  return frontier.builtins.filter((step) => !("served" in locate(run, step).node));
}

/** The sandboxed scripts that are short enough to run inside a serving call. */
export function autoScripts(run: Run, frontier: Frontier): string[] {
  return frontier.scripts.filter((step) => {
    const { node } = workAt(run, step);
    return node.type === "script" && node.sandbox &&
      (node.timeout ?? DEFAULTS.scriptTimeout) <= MAX_AUTO_TIMEOUT;
  });
}

function agentsOf(action: Action): AgentAction[] {
  if (action.action === "run_agents") return action.agents;
  return action.action === "run_agent" || action.action === "run_lead" ? [action] : [];
}

export function lacksWorktree(run: Run, { step, isolate }: AgentAction): boolean {
  if (isolate === null) return false;
  const { root, config } = run.world;
  const { worktree } = run.entry(step)!;
  if (!worktree) return true;
  const folder = resolve(root, worktree.path);
  // In a clone beside the one that began the run, the path leads to that one's checkout.
  const around = checkoutAround(folder);
  if (around) return around.root !== root || !gitEntryIn(folder);
  return setting(config, "checkouts", "mode") !== "in-place";
}

/** What must happen, without the lock, before an action can be served. */
export type Chores = { chores: "steps" } | { chores: "worktrees"; steps: string[] };

/** @param tidy Whether built-ins, sandboxed scripts and child runs have just been seen to. */
export async function offer(session: Session, options: NextOptions, tidy: boolean): Promise<Served | Chores> {
  const frontier = await catchUp(session);
  const { run, claims } = session;
  if (!options.peek && !tidy) {
    const automatic = autoBuiltins(run, frontier).length || autoScripts(run, frontier).length;
    if (automatic || frontier.parents.length) return { chores: "steps" };
  }
  const action: Served = serve(run, options, frontier);
  const agents = agentsOf(action);
  const unready = options.peek ? [] : agents.filter((agent) => lacksWorktree(run, agent));
  if (unready.length) return { chores: "worktrees", steps: unready.map(({ step }) => step) };

  for (const agent of agents) {
    if (agent.action === "run_agent") handOut(session, agent, options);
    else if (!options.peek) startClock(session, agent);
  }
  if (isAsk(action)) noteServed(session, action);
  if (options.brief && (action.action === "ask_gate" || action.action === "ask_input") && action.confirm) {
    action.hint = hintWithoutHooks(session);
  }
  if (options.peek) return action;
  if (isAsk(action) || action.action === "wait") claims.tell("idleAt", run.state.seq);
  const todo = options.brief ? outermost(todoOf(run)) : todoOf(run);
  if (todo.length && claims.tell("todo", JSON.stringify(todo))) action.todo = todo;
  return action;
}

/** A list without its `Parent › Child` items. A lead spends a tool call on each change to its own. */
export function outermost(todo: TodoItem[]): TodoItem[] {
  return todo.filter(({ content }) => !content.includes(" › "));
}

/** Claims a worker, and swaps its prompt for a pointer so that the lead never reads or retypes it. */
export function handOut(session: Session, agent: AgentAction, options: NextOptions): void {
  const { run, claims } = session;
  const { token } = agent;
  if (!options.peek) {
    claims.add(token);
    startClock(session, agent);
  }
  if (options.inlinePrompts) return;
  const path = claims.promptPath(token);
  claims.writePrompt(token, agent.prompt);
  agent.prompt = `Read ${path} and do it.`;
  agent.prompt_file = options.absolutePaths ? path : path.slice(run.world.root.length + 1);
}

function startClock({ run, claims }: Session, { step, token, timeout }: AgentAction): void {
  if (timeout) claims.limit(step, token, run.world.now() + timeout * 1000);
}
