/**
 * Which steps of a dag are sure to have finished before which.
 *
 * @module
 */
import { failureTarget, findNode } from "../../workflow/graph.ts";
import type { Graph, Node } from "../../workflow/plan.ts";

export interface DagOrder {
  /** Each step after all that it waits for. */
  nodes: Node[];
  waitsFor: Map<Node, Node[]>;
  /** Fallbacks that run only on a failure. */
  optional: Set<Node>;
  /** A fallback might never start, which fails the dag. */
  tangled: boolean;
  closures: Map<Node, Set<Node>>;
}

const orders = new WeakMap<Graph, DagOrder>();

export function orderOf(graph: Graph): DagOrder {
  const known = orders.get(graph);
  if (known) return known;
  const waitsFor = new Map(
    graph.nodes.map((node) => [node, (node.needs ?? []).map((id) => findNode(graph, id)!)]),
  );
  const needed = new Set([...waitsFor.values()].flat());
  const covered = new Map<Node, Node[]>();
  for (const node of graph.nodes) {
    const fallback = failureTarget(graph, node);
    if (fallback) covered.set(fallback, [...covered.get(fallback) ?? [], node]);
  }
  let tangled = false;
  for (const [fallback, failing] of covered) {
    const needs = waitsFor.get(fallback)!;
    const waitsOnOthers = needs.some((need) => failing.length > 1 || need !== failing[0]);
    if (failureTarget(graph, fallback) || waitsOnOthers) tangled = true;
    else if (failing.length === 1 && !needed.has(fallback)) waitsFor.set(fallback, failing);
  }

  const dependents = new Map(graph.nodes.map((node): [Node, Node[]] => [node, []]));
  for (const [node, needs] of waitsFor) for (const need of needs) dependents.get(need)!.push(node);
  const unmet = new Map([...waitsFor].map(([node, needs]) => [node, needs.length]));
  const nodes = graph.nodes.filter((node) => !unmet.get(node));
  for (const node of nodes) {
    for (const dependent of dependents.get(node)!) {
      unmet.set(dependent, unmet.get(dependent)! - 1);
      if (!unmet.get(dependent)) nodes.push(dependent);
    }
  }
  const optional = new Set([...covered.keys()].filter((fallback) => !needed.has(fallback)));
  const order = { nodes, waitsFor, optional, tangled, closures: new Map() };
  orders.set(graph, order);
  return order;
}

/** All that a step waits for, directly or not. */
export function transitiveNeeds(graph: Graph, node: Node): Set<Node> {
  const { waitsFor, closures } = orderOf(graph);
  let closure = closures.get(node);
  if (closure) return closure;
  closures.set(node, closure = new Set(waitsFor.get(node)));
  for (const need of closure) for (const further of waitsFor.get(need)!) closure.add(further);
  return closure;
}
