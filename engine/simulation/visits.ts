/**
 * A simulation's traces as the steps that ran, with what each was asked.
 *
 * @module
 */
import { isValues } from "../base/json.ts";
import { toText } from "../workflow/templates/template.ts";
import type { Workflow } from "../workflow/plan.ts";
import type { Trace } from "../run/events.ts";
import { gateAction } from "../run/questions/gates.ts";
import { builtinCallOf, commandLine, launchOf } from "../run/tasks/launch.ts";
import { agentAction, listValues } from "../run/tasks/prompt.ts";
import type { Run } from "../run/run.ts";
import { locate, type Place } from "../run/scope.ts";
import type { StepEntry } from "../run/state.ts";
import type { Simulation } from "./simulation.ts";
import type { Segment } from "./sites.ts";

export interface Visit {
  step: string;
  segments: Segment[];
  /** Its `when` did not hold. */
  skipped: boolean;
  /** The step is one that translation or an overlay added, which the workflow's author never sees. */
  added: boolean;
  /** It lies inside such a step. */
  withinAdded: boolean;
  /** How it aborted its scope, if it did. */
  abortedBy?: Trace & { kind: "routed" };
  /** How control came here. */
  cause?: Trace & { kind: "routed" };
  /** The step as this visit left it, or has it now. */
  entry?: Readonly<StepEntry>;
  prompts: string[];
}

/** Whether a workflow is in the JSON dialect, or was until `convert` wrote it out. */
export function wasJsonSteps({ dialect, meta }: Workflow): boolean {
  return dialect === "json-steps" || meta?.dialect === "json-steps";
}

/** Of the built-ins behind the JSON dialect, its author wrote the capabilities and each switch's `set`. */
function isAdded({ node, scope }: Place): boolean {
  if (node.overlay?.inserted) return true;
  return wasJsonSteps(scope.workflow) && node.type === "builtin" &&
    ["expand", "concat", "set"].includes(node.call) && !(node.call === "set" && "value" in (node.with ?? {}));
}

function isWithinAdded({ scope: { owner } }: Place): boolean {
  return owner !== undefined && (isAdded(owner) || isWithinAdded(owner));
}

export class VisitLog {
  readonly visits: Visit[] = [];
  readonly #latest = new Map<string, Visit>();
  readonly #routes = new Map<string, Trace & { kind: "routed" }>();
  #read = 0;

  constructor(readonly simulation: Simulation) {
    this.catchUp();
  }

  /** Takes in what has happened since the last call. */
  catchUp(): void {
    const { run, traces } = this.simulation;
    for (; this.#read < traces.length; this.#read++) {
      const trace = traces[this.#read];
      if (trace.kind === "routed") this.#routes.set(scopeOf(trace.step) + trace.to, trace);
      if (trace.kind === "routed" && trace.to === "abort") this.latest(trace.step).abortedBy = trace;
      if (trace.kind !== "entered") continue;
      const { step } = trace;
      const visit: Visit = {
        step,
        segments: segmentsOf(run, step),
        skipped: isSkip(trace, traces[this.#read + 1]),
        added: isAdded(locate(run, step)),
        withinAdded: isWithinAdded(locate(run, step)),
        cause: this.#routes.get(step),
        entry: run.entry(step),
        prompts: [],
      };
      this.visits.push(visit);
      this.#latest.set(step, visit);
    }
  }

  latest(step: string): Visit {
    return this.#latest.get(step)!;
  }

  /** The visits that were not skipped. */
  ran(): Visit[] {
    return this.visits.filter(({ skipped }) => !skipped);
  }
}

/** Whether a step was entered only to find that its `when` did not hold. */
export function isSkip({ step }: { step: string }, next: Trace | undefined): boolean {
  return next?.kind === "finished" && next.step === step && next.status === "skipped" &&
    next.reason?.startsWith("Not met") === true;
}

/** What an open step is asked: a prompt, a question, a command or arguments. */
export function promptOf(simulation: Simulation, step: string): string {
  const { run } = simulation;
  switch (simulation.needOf(step)) {
    case "agent":
      return agentAction(run, step).prompt;
    case "decision": {
      const { prompt, show = [] } = gateAction(run, step);
      return [prompt, ...show].join("\n");
    }
    case "script": {
      const { argv, stdin = "" } = launchOf(run, step);
      return `${commandLine(argv)}\n${stdin}`;
    }
    case "builtin":
      return listValues("Arguments", builtinCallOf(run, step).args);
    case "interview":
      return run.entry(step)!.interview!.questions.flatMap((one) => [one.title, one.question, one.proposal])
        .join("\n");
    default:
      return "";
  }
}

function scopeOf(step: string): string {
  return step.slice(0, step.lastIndexOf("/") + 1);
}

function segmentsOf(run: Run, step: string): Segment[] {
  const place = locate(run, step);
  const segments: Segment[] = [{ id: place.node.id }];
  for (let { owner, lane } = place.scope; owner; { owner, lane } = owner.scope) {
    const item = run.entry(owner.path)?.items?.[Number(lane)];
    const name = isValues(item) ? item.name ?? item.id ?? item.repo : item;
    segments.unshift({ id: owner.node.id, lane, ...(name !== undefined && { item: toText(name) }) });
  }
  return segments;
}
