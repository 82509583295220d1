/**
 * Choosing the one action that is due.
 *
 * @module
 */
import type { StepEntry } from "./state.ts";
import { unreachable } from "../base/unreachable.ts";
import { mapStrings, type Values } from "../base/json.ts";
import type { Action, AskAction, WaitAction } from "./actions.ts";
import { isHeld, refusal, tokenOf, unresolvedError } from "./address.ts";
import { maskedError, maskedNeeds } from "./masked.ts";
import { conceal, concealFromWorker } from "./redact.ts";
import { gateAction, holdingGate, inputAction } from "./questions/gates.ts";
import { isOverBudget } from "./questions/budget.ts";
import { interviewAction } from "./questions/interview.ts";
import { hasChildRuns, liveChildren } from "./flow/lanes.ts";
import { scriptAction } from "./tasks/launch.ts";
import { takeTurns } from "./tasks/turns.ts";
import { agentAction } from "./tasks/prompt.ts";
import type { Run } from "./run.ts";
import { locate } from "./scope.ts";
import { limit } from "./settings.ts";

/** The open steps, by what each is waiting for. */
export interface Frontier {
  scripts: string[];
  builtins: string[];
  inputs: string[];
  workers: string[];
  /** Workers that someone has been given. */
  claimed: string[];
  /** Workers that wait because the run has used up `limits.tokens`. */
  overBudget: string[];
  gates: string[];
  interviews: string[];
  leads: string[];
  /** Maps that wait for child runs. */
  parents: string[];
  unresolved: string[];
  /** Held back by a pause. */
  held: string[];
  /** Whether a `refresh` could change anything. */
  watching: boolean;
  /** When the first retry that is backing off, or the first container's timeout, comes due. */
  dueAt?: number;
}

/** @internal */
export interface ServeOptions {
  /** One worker at a time. */
  serial?: boolean;
  /** The most workers in a wave, if fewer than `limits.wave`. */
  maxWorkers?: number;
  /** Show claimed workers again, and rank workers last. */
  peek?: boolean;
  /** Word commands for a lead that takes the short form: by token alone. */
  brief?: boolean;
}

/** Whether the attempt with this token has been handed out. */
export type IsClaimed = (token: string) => boolean;

export function frontierOf(run: Run, isClaimed?: IsClaimed): Frontier {
  const frontier: Frontier = {
    scripts: [],
    builtins: [],
    inputs: [],
    workers: [],
    claimed: [],
    overBudget: [],
    gates: [],
    interviews: [],
    leads: [],
    parents: [],
    unresolved: [],
    held: [],
    watching: false,
  };
  const { pause, lost_proof } = run.state.run;
  const stopped = lost_proof !== undefined || run.state.local?.diverged !== undefined ||
    (pause !== undefined && pause.at === undefined);
  const now = run.world.now();
  const workers = isOverBudget(run) ? frontier.overBudget : frontier.workers;
  const dueBy = (time: number): number => frontier.dueAt = Math.min(time, frontier.dueAt ?? Infinity);
  for (const [, deadline] of run.deadlines()) dueBy(deadline);
  frontier.watching = (frontier.dueAt ?? Infinity) <= now;
  const queueOf = (type: StepEntry["node_type"], { execution, pending_gate_input }: StepEntry): string[] => {
    switch (type) {
      case "agent":
        return execution === "lead" ? frontier.leads : workers;
      case "script":
        return frontier.scripts;
      case "builtin":
        return frontier.builtins;
      case "gate":
        return pending_gate_input ? frontier.inputs : frontier.gates;
      case "interview":
        return frontier.interviews;
      case "map":
      case "parallel":
      case "subworkflow":
      case "dag":
      case undefined:
        return frontier.parents;
      default:
        return unreachable(type);
    }
  };
  for (const step of run.cursors) {
    const entry = run.state.steps[step];
    const type = entry.checking === undefined ? entry.node_type : "script";
    if (entry.shown || entry.unresolved) frontier.watching = true;
    if (type === "agent" && !entry.pending_ask && isClaimed?.(entry.token!)) {
      frontier.claimed.push(step);
    } else if (stopped || (pause && isHeld(run, step))) frontier.held.push(step);
    else if (entry.pending_ask) {
      frontier.gates.push(step);
      if (entry.status === "running" && hasChildRuns(run, locate(run, step))) frontier.parents.push(step);
    } else if (entry.unresolved || maskedNeeds(run, step).length) frontier.unresolved.push(step);
    else if (entry.not_before_ms && entry.not_before_ms > now) dueBy(entry.not_before_ms);
    else queueOf(type, entry).push(step);
  }
  takeTurns(run, frontier);
  return frontier;
}

/** All that is waiting for a person, most urgent first. */
export function questionsOf(run: Run, frontier: Frontier = frontierOf(run)): AskAction[] {
  const holding = holdingGate(run);
  return holding ? [holding] : [
    ...frontier.inputs.map((step) => inputAction(run, step)),
    ...frontier.gates.map((step) => gateAction(run, step)),
    ...frontier.interviews.map((step) => interviewAction(run, step)),
  ];
}

/**
 * The step that a token was served for, if it is still open or was the last to be reported there.
 *
 * @throws {MaestroError} Otherwise.
 */
export function stepOfToken(run: Run, token: string): string {
  const { steps } = run.state;
  const step = [...run.cursors].find((step) => tokenOf(steps[step]) === token) ??
    Object.keys(steps).find((step) => steps[step].reported === token) ??
    questionsOf(run).find((question) => question.token === token)?.step;
  if (step !== undefined) return step;
  throw refusal(run, `Token "${token}" is not that of a current attempt, so nothing was recorded`);
}

/**
 * The next action, with whole prompts. It changes nothing: claiming is the caller's business.
 *
 * @throws {MaestroError} If all that is left is a step with a strict placeholder that has no value.
 */
export function serve(run: Run, options: ServeOptions = {}, frontier: Frontier = frontierOf(run)): Action {
  const { slug, workflow, parent, run: { status, outputs = {}, reason = "" } } = run.state;
  const origin = parent && { parent_slug: parent.slug };
  const holding = holdingGate(run);
  if (holding) return holding;
  if (status === "done") {
    const shown = run.state.local
      ? mapStrings(outputs, (text) => concealFromWorker(run, text)) as Values
      : outputs;
    return { action: "done", outputs: shown, summary: `${workflow.name} finished for ${slug}`, ...origin };
  }
  if (status === "failed") return { action: "failed", reason: conceal(run, reason), ...origin };

  const { scripts, builtins, inputs, gates, interviews, leads, unresolved, claimed } = frontier;
  const workers = options.peek ? [...claimed, ...frontier.workers] : frontier.workers;
  if (builtins.length || scripts.length) return scriptAction(run, builtins[0] ?? scripts[0], options.brief);
  if (inputs.length) return inputAction(run, inputs[0]);
  if (workers.length && !options.peek) return wave(run, workers, options);
  if (gates.length) return gateAction(run, gates[0]);
  if (interviews.length) return interviewAction(run, interviews[0]);
  if (leads.length) return agentAction(run, leads[0], options.brief);
  if (workers.length) return wave(run, workers, options);
  if (unresolved.length) {
    const masked = maskedNeeds(run, unresolved[0]);
    throw masked.length
      ? maskedError(run, `Step "${unresolved[0]}"`, masked)
      : unresolvedError(run, unresolved[0]);
  }
  return waitAction(run, frontier);
}

function wave(run: Run, steps: string[], { serial, brief, maxWorkers = Infinity }: ServeOptions): Action {
  if (serial || steps.length === 1) return agentAction(run, steps[0], brief);
  const agents = steps.slice(0, Math.min(maxWorkers, limit(run.world.config, "wave"))).map((step) =>
    agentAction(run, step, brief)
  );
  return {
    action: "run_agents",
    agents,
    ...(steps.length > agents.length && { more: steps.length - agents.length }),
  };
}

const MAX_LISTED = 20;

function waitAction(run: Run, frontier: Frontier): WaitAction {
  const { claimed, held, dueAt } = frontier;
  const children = liveChildren(run);
  const hint = waitHint(`--slug ${run.state.slug}`, frontier, children);
  return {
    action: "wait",
    in_flight: claimed.slice(0, MAX_LISTED),
    hint,
    ...(held.length && { paused: true }),
    ...(children.length && { children: children.slice(0, MAX_LISTED) }),
    ...(dueAt !== undefined && { due_in: Math.max(0, dueAt - run.world.now()) / 1000 }),
  };
}

function waitHint(slug: string, { claimed, held }: Frontier, children: string[]): string {
  if (claimed.length) {
    return `${claimed.length} in flight. Report each as it ends; "maestro init ${slug}" reissues any that were lost`;
  }
  if (held.length) {
    return `The run is paused, and all reports are recorded. Stop until the person asks to go on: "maestro resume ${slug}"`;
  }
  if (children.length) {
    return `Drive each child run under its own slug, or leave it to its owner; then run "maestro next ${slug}"`;
  }
  return `A step is waiting to run again. Run "maestro wait ${slug}"`;
}
