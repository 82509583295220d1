/**
 * Following a dag. Each step is tried from what its own needs leave behind and from nothing else, since any other
 * step may be before it, after it, or never finish.
 *
 * @module
 */
import type { Node } from "../../workflow/plan.ts";
import type { Region } from "../sites.ts";
import { orderOf, transitiveNeeds } from "./dag_order.ts";
import type { Interpreter, Leaving } from "./interpreter.ts";
import { bounded, Knowledge } from "./knowledge.ts";
import { UNKNOWN } from "./value.ts";

/** In a larger dag, the steps' results are left unknown, since following them costs the square of their number. */
const MAX_STEPS_FOLLOWED = 32;

export function dagEndings(
  interpreter: Interpreter,
  region: Region,
  outside: Knowledge,
): { ends: Knowledge[]; aborts: Leaving[] } {
  const { tracking } = interpreter;
  const { graph, sites } = region;
  const { nodes, waitsFor, optional, tangled } = orderOf(graph);
  const large = nodes.length > MAX_STEPS_FOLLOWED;
  const start = large ? outside.only(tracking.liveBefore(region)) : interpreter.atStartOf(region, outside);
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
    return bounded(optional.has(node) ? [...cases, ...settled] : settled);
  };

  const after = new Map<Node, Knowledge[]>();
  const afterAll = (needs: Node[], ancestors: () => Set<Node>): Knowledge[] => {
    if (large) return joined(start, needs.map((need) => after.get(need)!));
    if (needs.length < 2) return needs.length ? after.get(needs[0])! : [start];
    const all = ancestors();
    return nodes.filter((node) => all.has(node)).reduce(settle, [start]);
  };
  for (const node of nodes) {
    after.set(
      node,
      settle(afterAll(waitsFor.get(node)!, () => transitiveNeeds(graph, node)), node),
    );
  }
  if (tangled) aborts.push({ from: region.owner!, to: "abort", known: start, forced: true });
  return { ends: afterAll(nodes, () => new Set(nodes)), aborts };
}

/** After several steps, knowing only the approvals that each is sure to bring. */
function joined(start: Knowledge, steps: Knowledge[][]): Knowledge[] {
  if (steps.some((cases) => !cases.length)) return [];
  return [
    start.approving(steps.reduce((bits, cases) => bits | Knowledge.common(cases).approved, start.approved)),
  ];
}
