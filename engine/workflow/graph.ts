import type { Graph, Node, Plan } from "./plan.ts";
import { joinConditions } from "./templates/condition_parser.ts";

export interface Edge {
  from: string;
  /** A node id, `end` or `abort`. */
  to: string;
  kind: "next" | "route" | "option" | "on_fail" | "on_exhausted" | "needs";
  label?: string;
}

const indexes = new WeakMap<Graph, Map<string, Node>>();

export function findNode(graph: Graph, id: string): Node | undefined {
  let index = indexes.get(graph);
  if (!index) {
    index = new Map();
    for (const node of graph.nodes) index.set(node.id, node);
    indexes.set(graph, index);
  }
  return index.get(id);
}

/** The node that `on_fail` names, when it names one rather than a policy. */
export function failureTarget(graph: Graph, node: Node): Node | undefined {
  return "on_fail" in node && node.on_fail && node.on_fail !== "ask"
    ? findNode(graph, node.on_fail)
    : undefined;
}

/** Every way that control moves within a graph. */
export function edgesOf(graph: Graph): Edge[] {
  const edges: Edge[] = [];
  for (const node of graph.nodes) {
    const from = node.id;
    for (const need of node.needs ?? []) edges.push({ from: need, to: from, kind: "needs" });
    for (const { when, to } of node.routes) {
      if (node.routes.length === 1) edges.push({ from, to, kind: "next" });
      else edges.push({ from, to, kind: "route", label: when ? joinConditions(when) : "default" });
    }
    if (node.type === "gate") {
      for (const { to, id } of node.options) edges.push({ from, to, kind: "option", label: id });
    }
    const onFail = failureTarget(graph, node)?.id;
    if (onFail) edges.push({ from, to: onFail, kind: "on_fail" });
    if (node.on_exhausted && node.on_exhausted !== "ask" && findNode(graph, node.on_exhausted)) {
      edges.push({ from, to: node.on_exhausted, kind: "on_exhausted" });
    }
  }
  return edges;
}

type Links = Map<string, string[]>;

const links = new WeakMap<Graph, { forward: Links; backward: Links }>();

/** The ids one edge away from each node, along the edges or against them. */
export function linksOf(graph: Graph, direction: "forward" | "backward"): Links {
  let both = links.get(graph);
  if (!both) {
    both = { forward: new Map(), backward: new Map() };
    for (const { id } of graph.nodes) {
      both.forward.set(id, []);
      both.backward.set(id, []);
    }
    for (const { from, to } of edgesOf(graph)) {
      if (!both.forward.has(from) || !both.forward.has(to)) continue;
      both.forward.get(from)!.push(to);
      both.backward.get(to)!.push(from);
    }
    links.set(graph, both);
  }
  return both[direction];
}

/** The nodes that `id` can reach (or that can reach it), itself included. */
export function reachable(
  graph: Graph,
  id: string,
  direction: "forward" | "backward" = "forward",
): Set<string> {
  const next = linksOf(graph, direction);
  const seen = new Set([id]);
  for (const current of seen) for (const other of next.get(current) ?? []) seen.add(other);
  return seen;
}

/** Whether every way from the start of a graph to `id` leads through `other`. */
export function liesBeyond(graph: Graph, id: string, other: string): boolean {
  const next = linksOf(graph, "forward");
  const seen = new Set([graph.start!]);
  for (const current of seen) {
    if (current !== other) { for (const onward of next.get(current) ?? []) seen.add(onward); }
  }
  return !seen.has(id);
}

/** The graphs directly inside a node; none unless it is a container. */
export function graphsIn(plan: Plan, node: Node): Graph[] {
  switch (node.type) {
    case "parallel":
      return node.branches;
    case "subworkflow":
      return [plan.files[node.workflow]];
    case "map":
    case "dag":
      return [node.body];
    case "agent":
    case "script":
    case "builtin":
    case "gate":
    case "interview":
      return [];
  }
}

/** Some graphs and all that lie inside them at any depth, those of included files too. */
export function graphsUnder(plan: Plan, outermost: Graph[]): Set<Graph> {
  const graphs = new Set(outermost);
  for (const { nodes } of graphs) {
    for (const node of nodes) for (const inner of graphsIn(plan, node)) graphs.add(inner);
  }
  return graphs;
}
