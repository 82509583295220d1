/**
 * Following a dag. Each step is tried from what its own needs leave behind and from nothing else, since any other
 * step may be before it, after it, or never finish.
 *
 * @module
 */
import type { Node } from "../../../workflow/plan.ts";
import type { Region } from "../sites.ts";
import { needsOf, orderOf } from "./dag_order.ts";
import type { Interpreter, Leaving } from "./interpreter.ts";
import { distinct, Knowledge } from "./knowledge.ts";
import { MOST_CASES } from "./leaves.ts";
import { UNKNOWN } from "./value.ts";

export function dagEndings(
  interpreter: Interpreter,
  region: Region,
  outside: Knowledge,
): { ends: Knowledge[]; aborts: Leaving[] } {
  const { tracking } = interpreter;
  const { graph, sites } = region;
  const { nodes, waitsFor, optional, tangled } = orderOf(graph);
  const start = interpreter.atStartOf(region, outside);
  const aborts: Leaving[] = [];

  const settle = (cases: Knowledge[], node: Node): Knowledge[] => {
    const site = sites.get(node.id)!;
    const settled = cases.flatMap((known) =>
      interpreter.visit(site, known).flatMap((move) => {
        if (move.to === "abort" && !move.final) aborts.push(move);
        // Anything else is a fallback, whose result will stand for this step's.
        return move.to === "abort"
          ? []
          : move.to === "end"
          ? move.known
          : move.known.with(tracking.resultsOf(site), () => UNKNOWN);
      })
    );
    const all = distinct(optional.has(node) ? [...cases, ...settled] : settled);
    return all.length > MOST_CASES ? [Knowledge.common(all)] : all;
  };
  const settleAll = (cases: Knowledge[], wanted: (node: Node) => boolean): Knowledge[] =>
    nodes.filter(wanted).reduce(settle, cases);

  const after = new Map<Node, Knowledge[]>();
  for (const node of nodes) {
    const [first, second] = waitsFor.get(node)!;
    let before = first ? after.get(first)! : [start];
    if (second) {
      const [all, had] = [needsOf(graph, node), needsOf(graph, first)];
      before = settleAll(before, (other) => all.has(other) && other !== first && !had.has(other));
    }
    after.set(node, settle(before, node));
  }
  if (tangled) aborts.push({ from: region.owner!, to: "abort", known: start, forced: true });
  return { ends: settleAll([start], () => true), aborts };
}
