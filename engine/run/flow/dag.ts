/**
 * Scheduling in a dag: a step starts the moment that its own needs are met.
 *
 * The container's `open` counts steps that have started and not yet released their dependents.
 *
 * @module
 */
import { failureTarget, findNode } from "../../workflow/graph.ts";
import type { ContainerNode, Graph, Node } from "../../workflow/plan.ts";
import { closeScope, type ScopeEnding } from "./containers.ts";
import { enter, laterIn } from "./flow.ts";
import type { Run } from "../run.ts";
import { innerScope, type Place, placeOf, type Scope } from "../scope.ts";
import { isFinished } from "../state.ts";
import { causeFrom } from "../tasks/cause.ts";

interface Relations {
  /** The steps that need each step. */
  dependents: Map<string, Node[]>;
  /** The steps that each fallback stands in for. */
  covered: Map<string, Node[]>;
}

const relations = new WeakMap<Graph, Relations>();

function relationsOf(graph: Graph): Relations {
  let known = relations.get(graph);
  if (known) return known;
  relations.set(graph, known = { dependents: new Map(), covered: new Map() });
  const add = (map: Map<string, Node[]>, id: string, node: Node): unknown =>
    map.get(id)?.push(node) ?? map.set(id, [node]);
  for (const node of graph.nodes) {
    for (const need of node.needs ?? []) add(known.dependents, need, node);
    const fallback = failureTarget(graph, node);
    if (fallback) add(known.covered, fallback.id, node);
  }
  return known;
}

export function openDag(run: Run, place: Place<ContainerNode>): void {
  run.edit(place.path).open = 0;
  const scope = innerScope(run, place);
  startReady(run, scope, scope.graph.nodes);
}

/** Takes a finished step off the open count, and starts what was waiting for it. */
export function releaseDependents(run: Run, { scope, node }: Place): void {
  run.edit(scope.owner!.path).open!--;
  const { dependents, covered } = relationsOf(scope.graph);
  const settled = [node];
  for (const { id } of settled) {
    const { status, outputs } = run.entry(scope.prefix + id)!;
    for (const failed of covered.get(id) ?? []) {
      if (!awaitsFallback(run, scope, failed)) continue;
      Object.assign(run.edit(scope.prefix + failed.id), { status, outputs, replaced_by: id });
      settled.push(failed);
    }
  }
  startReady(run, scope, settled.flatMap(({ id }) => dependents.get(id) ?? []));
}

/** Hands a failed step over to its fallback. */
export function startFallback(run: Run, failed: Place, fallback: Node): void {
  const { scope } = failed;
  laterIn(run, scope, () => {
    // The failed step's place in the open count is given up here, or by releasing the fallback once more.
    if (isSettled(run, scope, fallback)) return releaseDependents(run, placeOf(scope, fallback));
    run.edit(scope.owner!.path).open!--;
    startReady(run, scope, [fallback]);
  });
}

/** Starts each candidate that is ready, and closes the dag if nothing is left open. */
export function startReady(run: Run, scope: Scope, candidates: Node[]): void {
  const owner = run.edit(scope.owner!.path);
  for (const node of candidates) {
    const place = placeOf(scope, node);
    if (run.entry(place.path) || !isReady(run, scope, node)) continue;
    run.edit(place.path);
    owner.open!++;
    const failed = relationsOf(scope.graph).covered.get(node.id)?.find((one) =>
      awaitsFallback(run, scope, one)
    );
    const cause = failed && causeFrom(run, placeOf(scope, failed));
    laterIn(run, scope, () => enter(run, place, { cause }));
  }
  if (owner.open !== 0) return;
  // A fallback that needs what the failure holds back can never start, and nor can the rest.
  const stranded = scope.graph.nodes.find((node) => awaitsFallback(run, scope, node));
  const ending: ScopeEnding = stranded
    ? { failure: `Step "${scope.prefix + stranded.id}" failed, and its fallback could not start` }
    : {};
  laterIn(run, scope, () => closeScope(run, scope, ending));
}

function isReady(run: Run, scope: Scope, node: Node): boolean {
  const { dependents, covered } = relationsOf(scope.graph);
  const standsFor = covered.get(node.id);
  const waiting = standsFor?.filter((other) => awaitsFallback(run, scope, other)) ?? [];
  if (standsFor && !waiting.length && !dependents.has(node.id)) return false;
  // From the end, where the unmet need of a wide join usually is.
  const unmet = node.needs?.findLast((id) => {
    const need = findNode(scope.graph, id)!;
    return !isSettled(run, scope, need) && !waiting.includes(need);
  });
  return unmet === undefined;
}

function isSettled(run: Run, scope: Scope, node: Node): boolean {
  const entry = run.entry(scope.prefix + node.id);
  return isFinished(entry) && !entry!.pending_ask && !awaitsFallback(run, scope, node) &&
    !aborts(entry!, scope, node);
}

function awaitsFallback(run: Run, scope: Scope, node: Node): boolean {
  const entry = run.entry(scope.prefix + node.id);
  return entry?.status === "failed" && !entry.replaced_by && failureTarget(scope.graph, node) !== undefined;
}

/** A failure that ends the dag meets no need, even in the moment before the dag closes. */
function aborts({ status }: { status: string }, scope: Scope, node: Node): boolean {
  return status === "failed" && !failureTarget(scope.graph, node) &&
    !("on_fail" in node && node.on_fail === "continue");
}
