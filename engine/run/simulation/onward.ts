import { findNode } from "../../workflow/graph.ts";
import type { Graph, Node } from "../../workflow/plan.ts";

interface Survey {
  /** The step before each one on the shortest way from the start. */
  before: Map<string, string | undefined>;
  verdicts: Map<string, boolean>;
}

const surveys = new WeakMap<Graph, Survey>();

/** Whether moving from a node to `target` is progress: the end can be reached without coming back this way. */
export function leadsOnward(graph: Graph, node: Node, target: string): boolean {
  if (target === "end" || target === "abort") return target === "end";
  const { before, verdicts } = surveyOf(graph);
  const key = `${node.id} ${target}`;
  if (!verdicts.has(key)) {
    const behind = new Set<string>();
    for (let id: string | undefined = node.id; id !== undefined; id = before.get(id)) behind.add(id);
    const ahead = new Set(behind.has(target) ? [] : [target]);
    for (const id of ahead) {
      for (const next of exitsOf(findNode(graph, id))) if (!behind.has(next)) ahead.add(next);
      if (ahead.has("end")) break;
    }
    verdicts.set(key, ahead.has("end"));
  }
  return verdicts.get(key)!;
}

/** Where a node can lead when nothing goes wrong. */
export function exitsOf(node: Node | undefined): string[] {
  return node ? [...node.routes, ...node.type === "gate" ? node.options : []].map(({ to }) => to) : [];
}

function surveyOf(graph: Graph): Survey {
  let survey = surveys.get(graph);
  if (survey) return survey;
  const before = new Map<string, string | undefined>(graph.start ? [[graph.start, undefined]] : []);
  for (const id of before.keys()) {
    for (const next of exitsOf(findNode(graph, id))) if (!before.has(next)) before.set(next, id);
  }
  surveys.set(graph, survey = { before, verdicts: new Map() });
  return survey;
}
