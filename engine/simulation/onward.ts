import { findNode } from "../workflow/graph.ts";
import { loopsOf } from "../workflow/lint/cycles.ts";
import type { Graph, Node } from "../workflow/plan.ts";

interface Survey {
  /** The step before each one on the shortest way from the start. */
  before: Map<string, string | undefined>;
  /** The steps from which the end can be reached, and `end` itself. */
  ending: Set<string>;
  loops: Map<string, Set<string>>;
  verdicts: Map<string, boolean>;
}

const surveys = new WeakMap<Graph, Survey>();

/** Whether moving from a node to `target` is progress: the end can be reached without coming back this way. */
export function leadsOnward(graph: Graph, node: Node, target: string): boolean {
  const { before, ending, loops, verdicts } = surveyOf(graph);
  const loop = loops.get(node.id);
  if (!loop?.has(target)) return ending.has(target);
  const key = `${node.id} ${target}`;
  if (!verdicts.has(key)) {
    const behind = new Set<string>();
    for (let id: string | undefined = node.id; id && loop.has(id); id = before.get(id)) behind.add(id);
    const ahead = new Set(behind.has(target) ? [] : [target]);
    for (const id of ahead) {
      if (loop.has(id)) {
        for (const next of exitsOf(findNode(graph, id))) if (!behind.has(next)) ahead.add(next);
      }
    }
    verdicts.set(key, [...ahead].some((id) => !loop.has(id) && ending.has(id)));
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
  const sources = new Map<string, string[]>();
  for (const node of graph.nodes) {
    for (const next of exitsOf(node)) sources.get(next)?.push(node.id) ?? sources.set(next, [node.id]);
  }
  const ending = new Set(["end"]);
  for (const id of ending) for (const source of sources.get(id) ?? []) ending.add(source);
  surveys.set(graph, survey = { before, ending, loops: loopsOf(graph), verdicts: new Map() });
  return survey;
}
