/**
 * Sending a run back to steps that it has been to, reviving whatever had closed around them.
 *
 * @module
 */
import { findNode, liesBeyond, reachable } from "../../workflow/graph.ts";
import type { ContainerNode } from "../../workflow/plan.ts";
import { refusal } from "../address.ts";
import { cancelInside, clear, enteredPlaces } from "./clear.ts";
import { startReady } from "./dag.ts";
import { laterIn, visit } from "./flow.ts";
import { proceed, startLane } from "./lanes.ts";
import { type Run, serialOf } from "../run.ts";
import { isDag, locate, type Place, placeOf, type Scope } from "../scope.ts";
import { isFinished } from "../state.ts";

/**
 * Makes the steps current again. A sequence has one current step, so of several in one sequence the one that
 * ran first is entered and the rest are only cleared.
 *
 * @param cascade Also clear all that they can reach, their own loop included.
 * @throws {MaestroError} If one has never been entered: a reset goes back, never around a gate.
 */
export function resetSteps(run: Run, paths: string[], cascade: boolean): void {
  const places = [...new Set(paths)].map((path) => locate(run, path));
  for (const { path } of places) {
    if (!run.entry(path)?.node_type && !isFinished(run.entry(path))) {
      throw refusal(run, `Cannot go back to "${path}": the run has not reached it`);
    }
  }
  for (const place of places) {
    const current = stepBefore(run, place);
    if (current === undefined) continue;
    throw refusal(
      run,
      `Cannot reset "${place.path}": on this lap the run has only come as far as "${current}"`,
      `To undo the lap instead: maestro rewind --slug ${run.state.slug} --to '${place.path}'`,
    );
  }
  const outermost = places.filter((place) =>
    !ancestry(place).slice(1).some(({ path }) => paths.includes(path))
  );
  const order = (place: Place): number => run.entry(place.path)!.started_at_ms ?? Infinity;
  outermost.sort((a, b) => order(a) - order(b) || position(a) - position(b));

  // The step that each sequence goes back to.
  const current = new Map<Scope, string>();
  const entered: Place[] = [];
  for (const place of outermost) {
    const chain = ancestry(place).filter(({ scope }) => !isDag(scope));
    if (chain.some(({ scope, path }) => (current.get(scope) ?? path) !== path)) continue;
    for (const { scope, path } of chain) current.set(scope, path);
    entered.push(place);
  }
  for (const place of outermost) if (!entered.includes(place) && !isDag(place.scope)) clear(run, place);

  const status = run.state.run;
  status.status = "running";
  delete status.outputs;
  delete status.reason;
  run.dropKept();
  const reopened = new Map<string, Place<ContainerNode>>();
  const dags = new Set<Scope>();
  for (const place of entered) {
    for (const step of ancestry(place).reverse()) {
      if (!run.entry(step.path)) break;
      if (isDag(step.scope)) dags.add(step.scope);
      if (step !== place && reopened.has(step.path)) {
        reopenLane(run, step, place);
        continue;
      }
      makeRoom(run, step, cascade, step === place);
      if (step === place) restart(run, place);
      else {
        reopen(run, step);
        reopenLane(run, step, place);
        reopened.set(step.path, step as Place<ContainerNode>);
      }
    }
  }
  if (status.lost_proof) {
    const files = Object.entries(status.lost_proof.files).filter(([step]) =>
      run.entry(step)?.status === "done"
    );
    status.lost_proof = files.length ? { ...status.lost_proof, files: Object.fromEntries(files) } : undefined;
  }
  for (const container of reopened.values()) {
    if (run.entry(container.path)?.branches) resumeLanes(run, container);
  }
  for (const scope of dags) if (run.entry(scope.owner!.path)?.status === "running") resumeDag(run, scope);
}

/** The current step that a place lies beyond, if any: a loop member keeps its result from the lap before. */
export function stepBefore(run: Run, place: Place): string | undefined {
  for (const { scope, node } of ancestry(place)) {
    if (isDag(scope)) continue;
    const entered = enteredPlaces(run, scope);
    const startOf = ({ path }: Place): number => serialOf(run.entry(path)!.token);
    const current = entered.find(({ path }) =>
      run.cursors.has(path) || run.entry(path)!.status === "running"
    ) ??
      entered.reduce((latest, other) => startOf(other) >= startOf(latest) ? other : latest);
    if (current.node !== node && liesBeyond(scope.graph, node.id, current.node.id)) return current.path;
  }
}

/** A step and the containers around it, innermost first. */
function ancestry(place: Place): Place[] {
  return place.scope.owner ? [place, ...ancestry(place.scope.owner)] : [place];
}

function position({ scope, node }: Place): number {
  return scope.graph.nodes.indexOf(node);
}

/** Stops or forgets what came after a step in its scope. */
function makeRoom(run: Run, place: Place, cascade: boolean, isTarget: boolean): void {
  const { scope, node } = place;
  if (!isTarget && run.entry(place.path)!.status === "running") return;
  if (!isDag(scope)) cancelInside(run, scope);
  const behind = cascade || isDag(scope) ? new Set([node.id]) : reachable(scope.graph, node.id, "backward");
  for (const id of reachable(scope.graph, node.id)) {
    if (!behind.has(id)) forget(run, placeOf(scope, findNode(scope.graph, id)!));
  }
}

/** In a dag, a step with no entry is one that has yet to start. */
function forget(run: Run, place: Place): void {
  clear(run, place);
  if (isDag(place.scope)) run.replace(place.path, undefined);
}

function restart(run: Run, place: Place): void {
  forget(run, place);
  if (isDag(place.scope)) return;
  run.edit(place.path).visits++;
  laterIn(run, place.scope, () => visit(run, place));
}

function reopen(run: Run, { path, node }: Place): void {
  const entry = run.edit(path);
  if ("timeout" in node && node.timeout) run.startClock(path, node.timeout);
  entry.token ??= run.newToken();
  Object.assign(entry, { status: "running", outputs: {} });
  for (const key of ["pending_ask", "reason", "finished_at", "duration_ms", "replaced_by"] as const) {
    delete entry[key];
  }
  run.dropCursor(path);
}

function reopenLane(run: Run, container: Place, target: Place): void {
  const inner = ancestry(target).find(({ scope }) => scope.owner?.path === container.path)!.scope;
  if (inner.lane !== undefined) run.setLane(container.path, inner.lane, { status: "running" });
}

/** Lanes that were cancelled along with a failed container start again. */
export function resumeLanes(run: Run, container: Place<ContainerNode>): void {
  const entry = run.edit(container.path);
  for (const [id, { status }] of Object.entries(entry.branches!)) {
    if (status === "cancelled") startLane(run, container, id);
  }
  entry.open =
    Object.values(entry.branches!).filter(({ status }) => status === "running" || status === "asking").length;
  proceed(run, container, true);
}

/** So do the steps of a dag that were cancelled, or whose failure ended it. */
export function resumeDag(run: Run, scope: Scope): void {
  let open = 0;
  for (const place of enteredPlaces(run, scope)) {
    const entry = run.entry(place.path)!;
    const tolerated = entry.replaced_by || ("on_fail" in place.node && place.node.on_fail === "continue");
    if (entry.status === "running" || run.cursors.has(place.path)) open++;
    else if (!isFinished(entry) || (entry.status === "failed" && !tolerated)) forget(run, place);
  }
  run.edit(scope.owner!.path).open = open;
  startReady(run, scope, scope.graph.nodes);
}
