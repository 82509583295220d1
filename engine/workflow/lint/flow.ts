/** What only the whole graph shows: dead steps, loops with no brake, stale reads and cycles of needs. @module */
import { linksOf, reachable } from "../graph.ts";
import type { Graph, Node } from "../plan.ts";
import type { LintScope, Unit } from "../compiler/unit.ts";
import { describePath, lapFrom, loopsOf } from "./cycles.ts";
import type { SiblingRead } from "./references.ts";

/** Edges that the searches behind reads may follow in one file, which keeps a huge graph's lint linear. */
const SEARCH_BUDGET = 1_000_000;

/** Errors after which a step may only seem unreachable. */
const BROKEN_ROUTES = new Set([
  "bad-id",
  "bad-type",
  "branch-bad-start",
  "dup-id",
  "gate-no-options",
  "missing-key",
  "missing-route-target",
  "no-start",
  "route-and-next",
  "unknown-key",
]);

export function lintFlow(unit: Unit, reads: SiblingRead[]): void {
  const routesHold = !unit.findings.some(({ level, code }) => level === "error" && BROKEN_ROUTES.has(code));
  const loops = new Map<LintScope, Map<string, Set<string>>>();
  for (const scope of unit.scopes) {
    if (scope.ids.size < scope.sites.length) continue;
    const graph = scope.kind === "dag" ? waitsOf(scope.graph) : scope.graph;
    loops.set(scope, loopsOf(graph));
    if (routesHold && scope.kind !== "dag") lintReach(unit, scope);
    lintLoops(unit, { ...scope, graph }, loops.get(scope)!);
  }

  const budget = { edges: SEARCH_BUDGET };
  for (
    const { reader: { scope, node: { id: reader } }, read: { node: { id: read } }, path, needle } of reads
  ) {
    const loop = loops.get(scope)?.get(reader);
    if (scope.kind === "dag") {
      if (!routesHold || leadsTo(scope.graph, read, reader, () => true, budget) !== false) continue;
      const message = `"${reader}" may start before "${read}" has finished: add "${read}" to its "needs"`;
      unit.warn("missing-need", message, path, { needle });
    } else if (
      loop?.has(read) && leadsTo(scope.graph, reader, reader, (id) => id !== read && loop.has(id), budget)
    ) {
      const message =
        `A later lap can reach "${reader}" without passing "${read}", and would then read its old result`;
      unit.warn("stale-read", message, path, { needle });
    }
  }
}

/** A dag with only the edges along which one step waits for another. A fallback that is needed starts anyway. */
function waitsOf({ nodes }: Graph): Graph {
  const needed = new Set<string | undefined>(nodes.flatMap(({ needs }) => needs ?? []));
  return {
    nodes: nodes.map((node) => ({
      ...node,
      on_exhausted: undefined,
      ...("on_fail" in node && needed.has(node.on_fail) && { on_fail: undefined }),
    })),
  };
}

function lintReach(unit: Unit, { graph, sites }: LintScope): void {
  const reached = reachable(graph, graph.start!);
  for (const { node, path } of sites) {
    if (reached.has(node.id)) continue;
    unit.warn("unreachable-node", `No route from "${graph.start}" leads to "${node.id}"`, [...path, "id"]);
  }
}

function lintLoops(
  unit: Unit,
  { kind, graph, sites, ids }: LintScope,
  loops: Map<string, Set<string>>,
): void {
  const seen = new Set<Set<string>>();
  for (const { node, path } of sites) {
    const loop = loops.get(node.id);
    if (!loop || seen.has(loop)) continue;
    seen.add(loop);
    const lap = (): string => describePath(lapFrom(graph, node.id, loop));
    if (kind === "dag") {
      unit.error("dag-cycle", `Steps wait for each other: ${lap()}`, [...path, node.needs ? "needs" : "id"]);
    } else if (![...loop].some((id) => isBrake(ids.get(id)!.node))) {
      const message = `Only agents decide when the loop ${lap()} ends: add a gate or a script to it`;
      unit.warn("cycle-no-brake", message, [...path, "id"]);
    }
  }
}

/** Whether a person or a program, rather than an agent's word, can end a loop at this step. */
function isBrake(node: Node): boolean {
  switch (node.type) {
    case "agent":
      return Boolean(node.checks?.length);
    case "subworkflow":
    case "map":
    case "dag":
      return node.routes.length > 1;
    case "parallel":
      return false;
    case "script":
    case "builtin":
    case "gate":
    case "interview":
      return true;
  }
}

/**
 * Whether a path through steps that `passes` allows leads from one step to another; `undefined` once the
 * budget is spent. It searches backwards, since what a step reads is usually just before it.
 */
function leadsTo(
  graph: Graph,
  from: string,
  to: string,
  passes: (id: string) => boolean,
  budget: { edges: number },
): boolean | undefined {
  const backward = linksOf(graph, "backward");
  const seen = new Set([to]);
  for (const current of seen) {
    for (const id of backward.get(current)!) {
      if (budget.edges-- <= 0) return undefined;
      if (id === from) return true;
      if (passes(id)) seen.add(id);
    }
  }
  return false;
}
