/**
 * Fitting a state to a plan other than the one that it was made under.
 *
 * @module
 */
import { liesBeyond, linksOf } from "../../workflow/graph.ts";
import { isContainer, isTask } from "../../workflow/plan.ts";
import { workKey } from "../flow/cache.ts";
import { clear, enteredPlaces } from "../flow/clear.ts";
import type { Trace } from "../events.ts";
import { advance, goTo, laterIn, startAttempt, startScope } from "../flow/flow.ts";
import { hasChildRuns, startLane } from "../flow/lanes.ts";
import { prepare } from "../flow/prepare.ts";
import { resetSteps, resumeDag, resumeLanes, stepBefore } from "../flow/reset.ts";
import type { Run } from "../run.ts";
import { findPlace, innerScope, innerScopes, isDag, type Place, rootScope, type Scope } from "../scope.ts";
import { isFinished, type KeptResult } from "../state.ts";
import { type Effect, effectsOn, workDefinition } from "./effects.ts";

/** Drops whatever the run's plan has no place for, and finds every open scope something to do. */
export function fitToPlan(run: Run): void {
  for (const [path, { node_type }] of Object.entries(run.state.steps)) {
    const place = findPlace(run, path);
    if (place && (node_type ?? place.node.type) === place.node.type) continue;
    run.dropCursor(path);
    run.replace(path, undefined);
    run.setFrame(path, undefined);
  }
  if (run.state.run.status === "running") reopenScope(run, rootScope(run));
}

function reopenScope(run: Run, scope: Scope): void {
  const entered = enteredPlaces(run, scope);
  const open = entered.filter(({ path }) => run.cursors.has(path) || run.entry(path)!.status === "running");
  for (const place of open) if (run.entry(place.path)!.status === "running") reopenContainer(run, place);
  if (isDag(scope)) return resumeDag(run, scope);
  if (open.length) return;

  // The current step is gone: leave the last finished one again, by the routes that it has now.
  const endOf = ({ path }: Place): number => run.entry(path)!.started_at_ms ?? 0;
  const last = entered.filter(({ path }) => isFinished(run.entry(path))).sort((a, b) => endOf(a) - endOf(b))
    .at(-1);
  if (!last) return startScope(run, scope);
  const { node, path } = last;
  const chosen = node.type === "gate" &&
    node.options.find(({ id }) => id === run.entry(path)!.outputs.choice);
  if (chosen) goTo(run, last, chosen.to, true);
  else if (node.type === "gate" || run.entry(path)!.status === "failed") goTo(run, last, node.id, true);
  else advance(run, last);
}

function reopenContainer(run: Run, place: Place): void {
  const { node, path } = place;
  if (!isContainer(node)) return;
  const entry = run.edit(path);
  if (node.type === "parallel") {
    const lanes = Object.entries(entry.branches!).filter(([id]) => innerScope(run, { ...place, node }, id));
    Object.assign(entry, { branches: Object.fromEntries(lanes), started: node.branches.length });
  }
  const inline = !hasChildRuns(run, place);
  for (const scope of innerScopes(run, place)) {
    if (inline && (scope.lane === undefined || entry.branches![scope.lane].status === "running")) {
      reopenScope(run, scope);
    }
  }
  if (node.type === "parallel") {
    for (const { id } of node.branches) if (!Object.hasOwn(entry.branches!, id)) startLane(run, place, id);
  }
  if (entry.branches) resumeLanes(run, { ...place, node });
}

/**
 * Moves a run, whose plan is already the new one, from under `before`. Open steps that changed are served afresh.
 * Finished ones that changed are done again, unless `keep`; the unchanged work after them stands where it can.
 */
export function rebaseRun(run: Run, before: Run, keep: boolean): { effects: Effect[]; trace: Trace[] } {
  const effects = effectsOn(run, before, keep);
  const changed = effects.filter(({ change }) => change === "changed").map(({ step }) => step);
  fitToPlan(run);
  const trace = run.settle()?.trace ?? [];

  const live = run.state.run.status === "running";
  const redone = keep || !live
    ? []
    : changed.filter((step) => run.entry(step)?.status === "done" && !stepBefore(run, findPlace(run, step)!));
  const reopened = Object.keys(run.state.steps).filter((step) => {
    const was = findPlace(before, step)?.node;
    const { status, pending_ask } = run.entry(step)!;
    if (status === "running") return changed.includes(step) && !keep;
    return run.cursors.has(step) && !pending_ask && was &&
      workDefinition(was) !== workDefinition(findPlace(run, step)!.node);
  });
  for (const step of run.cursors) if (!reopened.includes(step)) takeUpModel(run, before, step);
  if (redone.length) {
    const kept = keepable(
      run,
      new Set(changed),
      Math.min(...redone.map((step) => run.entry(step)!.started_at_ms ?? 0)),
    );
    resetSteps(run, redone.map((step) => firstAddedBefore(run, before, step)), false);
    run.state.kept = kept;
  }
  for (const step of reopened) {
    const place = findPlace(run, step)!;
    laterIn(run, place.scope, () => {
      if (!run.cursors.has(step) && run.entry(step)?.status !== "running") return;
      const { node_type, started_at, started_at_ms, baseline, cause } = run.entry(step)!;
      clear(run, place);
      Object.assign(
        run.edit(step),
        { node_type, started_at, started_at_ms },
        baseline && { baseline },
        cause && { cause },
      );
      startAttempt(run, place);
    });
  }
  trace.push(...run.settle()?.trace ?? []);
  return { effects, trace };
}

/** Where work that is done again starts: at the new steps right before it, if any, since it may read their outputs. */
function firstAddedBefore(run: Run, before: Run, step: string): string {
  const { scope, node } = findPlace(run, step)!;
  if (isDag(scope)) return step;
  const added = linksOf(scope.graph, "backward").get(node.id)!.find((id) =>
    !findPlace(before, scope.prefix + id) && !run.entry(scope.prefix + id) &&
    liesBeyond(scope.graph, node.id, id)
  );
  if (added === undefined) return step;
  // A reset goes only to a step that has been entered.
  const path = scope.prefix + added;
  const { started_at_ms } = run.entry(step)!;
  Object.assign(run.edit(path), { node_type: findPlace(run, path)!.node.type, started_at_ms });
  return firstAddedBefore(run, before, path);
}

/** An open step keeps its attempt when only its model was edited, and is served on the new one from now on. */
function takeUpModel(run: Run, before: Run, step: string): void {
  const [was, place] = [findPlace(before, step)?.node, findPlace(run, step)!];
  if (was?.type === "agent" && place.node.type === "agent" && was.model !== place.node.model) {
    prepare(run, place);
  }
}

/** The unchanged work done since a moment, which is what the run will have to pass again. */
function keepable(run: Run, changed: Set<string>, since: number): Record<string, KeptResult> {
  const kept: Record<string, KeptResult> = {};
  for (const [path, { status, outputs, proof = {}, started_at_ms = 0 }] of Object.entries(run.state.steps)) {
    const place = findPlace(run, path)!;
    if (status !== "done" || changed.has(path) || !isTask(place.node) || started_at_ms < since) continue;
    kept[path] = { key: workKey(run, { ...place, node: place.node }), outputs, proof };
  }
  return kept;
}
