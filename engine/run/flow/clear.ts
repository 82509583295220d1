/**
 * Undoing: cancelling work that is open, and forgetting work that is finished.
 *
 * @module
 */
import { findNode, reachable } from "../../workflow/graph.ts";

import type { Graph } from "../../workflow/plan.ts";
import type { Run } from "../run.ts";
import { innerScopes, isDag, type Place, placeOf, type Scope } from "../scope.ts";
import { isFinished } from "../state.ts";

/** The steps of a scope that have an entry. */
export function enteredPlaces(run: Run, scope: Scope): Place[] {
  return scope.graph.nodes.map((node) => placeOf(scope, node)).filter(({ path }) => run.entry(path));
}

/** Stops all that is open inside a container or a scope. Finished steps keep their results. */
export function cancelInside(run: Run, where: Place | Scope): void {
  if ("graph" in where) {
    for (const place of enteredPlaces(run, where)) cancel(run, place);
    return;
  }
  for (const scope of innerScopes(run, where)) {
    const lane = scope.lane === undefined ? undefined : run.entry(where.path)!.branches![scope.lane];
    if (lane && lane.status !== "running" && lane.status !== "asking") continue;
    cancelInside(run, scope);
    if (lane) {
      run.setLane(where.path, scope.lane!, {
        ...lane,
        status: lane.status === "asking" ? "failed" : "cancelled",
      });
    }
  }
}

/** Stops a step if it is open. */
function cancel(run: Run, place: Place): void {
  const { path } = place;
  const running = run.entry(path)?.status === "running";
  if (!running && !run.cursors.has(path)) return;
  if (running) cancelInside(run, place);
  const entry = run.edit(path);
  if (running) entry.status = "pending";
  for (const key of ["pending_ask", "pending_gate_input", "token"] as const) delete entry[key];
  run.dropCursor(path);

  run.tell({ kind: "cancelled", step: path });
}

/** Forgets a step's result and all that is nested in it. Its count of visits stays. */
export function clear(run: Run, place: Place): void {
  const entry = run.entry(place.path);
  if (!entry) return;
  clearInside(run, place);
  const { visits, reported } = entry;
  run.replace(place.path, {
    status: "pending",
    attempts: 0,
    visits,
    outputs: {},
    ...(reported && { reported }),
  });
  run.dropCursor(place.path);
}

/** Removes the entries nested in a container or scope, visit counts included. */
export function clearInside(run: Run, where: Place | Scope): void {
  if ("graph" in where) {
    for (const place of enteredPlaces(run, where)) {
      clear(run, place);
      run.replace(place.path, undefined);
    }
    return;
  }
  for (const scope of innerScopes(run, where)) clearInside(run, scope);
  run.setFrame(where.path, undefined);
}

/**
 * Clears a step that is being entered and, if it had finished, the finished steps beyond it. Members of its
 * own loop keep their outputs until they are entered: a revising step reads the gate's feedback.
 */
export function clearForEntry(run: Run, place: Place): void {
  const { scope, node } = place;
  if (isFinished(run.entry(place.path)) && !isDag(scope)) {
    for (const id of beyondLoop(scope.graph, node.id)) {
      if (isFinished(run.entry(scope.prefix + id))) clear(run, placeOf(scope, findNode(scope.graph, id)!));
    }
  }
  clear(run, place);
}

const beyond = new WeakMap<Graph, Map<string, string[]>>();

/** The nodes that `id` can reach and that cannot reach it back: the same for every member of its loop. */
function beyondLoop(graph: Graph, id: string): string[] {
  const known = beyond.get(graph) ?? new Map<string, string[]>();
  beyond.set(graph, known);
  if (!known.has(id)) {
    const ahead = [...reachable(graph, id)];
    const behind = reachable(graph, id, "backward");
    const outside = ahead.filter((other) => !behind.has(other));
    for (const member of ahead) if (behind.has(member)) known.set(member, outside);
  }
  return known.get(id)!;
}
