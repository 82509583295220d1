/**
 * Which answers to the engine's own questions could take a run round a gate with `confirm: direct`, and so must
 * come from a person just as directly.
 *
 * @module
 */
import { findNode, graphsIn, graphsUnder, linksOf, reachable } from "../../workflow/graph.ts";
import type { Node } from "../../workflow/plan.ts";
import type { Run } from "../run.ts";
import { locate, type Place, rootScope, type Scope, scopeInParent } from "../scope.ts";

/** The options of the question that is open at a step which the lead's word cannot choose. */
export function directOptions(run: Run, step: string): string[] {
  const place = locate(run, step);
  const { kind } = run.entry(step)!.pending_ask!;
  if (kind !== "exhausted" && within(run, place.node).some(isDirect)) return ["retry", "skip", "abort"];
  const gates = gatesAhead(run, place);
  // A skipped step leaves no outputs, so any route or `when` after it may turn the other way.
  const sure = sureGateAfter(place);
  const skip = kind !== "exhausted" && gates.some((gate) => gate !== sure);
  // An abort ends only its own scope, and the step around that may go on.
  const abort = gates.length > 0 && ownerOf(run, place.scope) !== undefined;
  return [...skip ? ["skip"] : [], ...abort ? ["abort"] : []];
}

function isDirect(node: Node): boolean {
  return "confirm" in node && node.confirm === "direct";
}

/** A node and all that it holds. */
function within({ plan }: Run, node: Node): Node[] {
  return [node, ...[...graphsUnder(plan, graphsIn(plan, node))].flatMap(({ nodes }) => nodes)];
}

/** The step around a scope, which for a child run is in its parent. */
function ownerOf(run: Run, scope: Scope): Place | undefined {
  return scope === rootScope(run) ? scopeInParent(run)?.owner : scope.owner;
}

/** The direct gates that a step is, leads to or works beside, in its own scope and in those around it. */
function gatesAhead(run: Run, from: Place): Node[] {
  const ahead: Node[] = [];
  for (let place: Place | undefined = from; place; place = ownerOf(run, place.scope)) {
    const { scope: { graph, owner }, node } = place;
    const ids = graph.start === undefined
      ? new Set(graph.nodes.map(({ id }) => id))
      : reachable(graph, node.id);
    // A container is met again only by a loop; what lies ahead inside it has been counted.
    const loops = graph.start !== undefined &&
      linksOf(graph, "backward").get(node.id)!.some((id) => ids.has(id));
    if (place !== from && !loops) ids.delete(node.id);
    for (const id of ids) ahead.push(findNode(graph, id)!);
    if (owner?.node.type === "parallel") {
      ahead.push(...owner.node.branches.flatMap((branch) => branch === graph ? [] : branch.nodes));
    }
  }
  return ahead.flatMap((node) => within(run, node)).filter((node) => node.type === "gate" && isDirect(node));
}

/** The step that follows with no condition between, if it is a gate: no result can avoid that one. */
function sureGateAfter({ node, scope }: Place): Node | undefined {
  const next = node.routes.length === 1 ? findNode(scope.graph, node.routes[0].to) : undefined;
  return next?.type === "gate" && !next.when && !next.on_exhausted ? next : undefined;
}
