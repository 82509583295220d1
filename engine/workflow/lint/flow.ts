/** What only the whole graph shows: dead steps, loops with no brake, stale reads and cycles of needs. @module */
import { linksOf, reachable } from "../graph.ts";
import type { Node } from "../plan.ts";
import type { Scope, Unit } from "../unit.ts";
import { describePath, lapFrom, loopsOf } from "./cycles.ts";
import type { ConditionRead } from "./references.ts";

/** Edges that the search for stale reads may follow in one file, which keeps a huge loop's lint linear. */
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

export function lintFlow(unit: Unit, reads: ConditionRead[]): void {
  const routesHold = !unit.findings.some(({ level, code }) => level === "error" && BROKEN_ROUTES.has(code));
  const loops = new Map<Scope, Map<string, Set<string>>>();
  for (const scope of unit.scopes) {
    if (scope.ids.size < scope.sites.length) continue;
    loops.set(scope, loopsOf(scope.graph));
    if (routesHold && scope.kind !== "dag") lintReach(unit, scope);
    lintLoops(unit, scope, loops.get(scope)!);
  }

  const budget = { edges: SEARCH_BUDGET };
  for (const { reader, read, path, needle } of reads) {
    const loop = loops.get(reader.scope)?.get(reader.node.id);
    const [from, stale] = [reader.node.id, read.node.id];
    if (
      reader.scope.kind === "dag" || !loop?.has(stale) || !canBypass(reader.scope, from, stale, loop, budget)
    ) continue;
    const message =
      `A later lap can reach "${from}" without passing "${stale}", and would then read its old result`;
    unit.warn("stale-read", message, path, { needle });
  }
}

function lintReach(unit: Unit, { graph, sites }: Scope): void {
  const reached = reachable(graph, graph.start!);
  for (const { node, path } of sites) {
    if (reached.has(node.id)) continue;
    unit.warn("unreachable-node", `No route from "${graph.start}" leads to "${node.id}"`, [...path, "id"]);
  }
}

function lintLoops(unit: Unit, { kind, graph, sites, ids }: Scope, loops: Map<string, Set<string>>): void {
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
  if (node.type === "agent") return Boolean(node.checks?.length);
  if (node.type === "subworkflow" || node.type === "map" || node.type === "dag") {
    return node.routes.length > 1;
  }
  return node.type !== "parallel";
}

/** Whether some lap from `reader` back to itself avoids `read`. It searches backwards, since `read` is usually near. */
function canBypass(
  scope: Scope,
  reader: string,
  read: string,
  loop: Set<string>,
  budget: { edges: number },
): boolean {
  const backward = linksOf(scope.graph, "backward");
  const seen = new Set([reader]);
  for (const current of seen) {
    for (const id of backward.get(current)!) {
      if (budget.edges-- <= 0) return false;
      if (id === reader) return true;
      if (id !== read && loop.has(id)) seen.add(id);
    }
  }
  return false;
}
