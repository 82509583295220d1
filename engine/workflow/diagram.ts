/** A plan as a picture: nodes and edges for tools, or Mermaid for people. @module */
import { type Edge, edgesOf, findNode } from "./graph.ts";
import type { Json } from "../base/json.ts";
import { describeMarks } from "./overlays/marks.ts";
import { type Graph, isContainer, type Node, type OverlayMarks, type Plan } from "./plan.ts";

export interface Outline {
  name: string;
  start: string;
  nodes: { id: string; type: Node["type"]; label: string; ui: Json; overlay?: OverlayMarks }[];
  edges: Edge[];
}

/** The main file's own steps. A container is one node. */
export function outlineOf(plan: Plan): Outline {
  const workflow = plan.files[plan.main];
  return {
    name: workflow.name,
    start: workflow.start,
    nodes: workflow.nodes.map(({ id, type, label = id, ui = {}, overlay }) => (
      { id, type, label, ui, ...(overlay && { overlay }) }
    )),
    edges: labelledEdges(workflow),
  };
}

/** The edges, with each option under the label that a person sees. */
function labelledEdges(graph: Graph): Edge[] {
  return edgesOf(graph).map((edge) => {
    const from = findNode(graph, edge.from);
    if (edge.kind !== "option" || from?.type !== "gate") return edge;
    return { ...edge, label: from.options.find(({ id }) => id === edge.label)!.label };
  });
}

const BOX: [string, string] = ["[", "]"];
const SHAPES: Record<Node["type"], [string, string]> = {
  script: BOX,
  builtin: BOX,
  parallel: BOX,
  map: BOX,
  dag: BOX,
  agent: ["(", ")"],
  gate: ["{{", "}}"],
  interview: ["[/", "/]"],
  subworkflow: ["[[", "]]"],
};

/** A flowchart of the whole plan. A workflow that is included twice is drawn in full only the first time. */
export function mermaidOf(plan: Plan): string {
  const lines = ["flowchart TD"];
  const drawn = new Set<string>();
  // Ids are made up, because an author's may be Mermaid's keywords, and repeat from scope to scope.
  let count = 0;
  const newId = (): string => `n${++count}`;

  const drawSubgraph = (id: string, title: string, indent: string, fill: (indent: string) => void): void => {
    lines.push(`${indent}subgraph ${id}[${quote(title)}]`);
    fill(`${indent}  `);
    lines.push(`${indent}end`);
  };

  const drawNode = (node: Node, id: string, indent: string): void => {
    const label = (node.label || node.id) + (node.overlay ? ` (${describeMarks(node.overlay)})` : "");
    if (!isContainer(node) || (node.type === "subworkflow" && drawn.has(node.workflow))) {
      const [open, close] = SHAPES[node.type];
      return void lines.push(`${indent}${id}${open}${quote(label)}${close}`);
    }
    drawSubgraph(id, `${label} (${node.type})`, indent, (inner) => {
      if (node.type === "parallel") {
        for (const branch of node.branches) {
          drawSubgraph(
            newId(),
            branch.label || branch.id,
            inner,
            (innermost) => drawGraph(branch, innermost),
          );
        }
      } else if (node.type === "subworkflow") {
        drawn.add(node.workflow);
        drawGraph(plan.files[node.workflow], inner);
      } else drawGraph(node.body, inner);
    });
  };

  const drawGraph = (graph: Graph, indent: string): Map<string, string> => {
    const ids = new Map(graph.nodes.map(({ id }) => [id, newId()]));
    for (const node of graph.nodes) drawNode(node, ids.get(node.id)!, indent);
    for (const { from, to, kind, label } of labelledEdges(graph)) {
      // Inside a container, a step with no arrow out plainly ends it.
      if (to === "end" && kind === "next" && indent.length > 2) continue;
      if (!ids.has(to)) {
        ids.set(to, newId());
        lines.push(`${indent}${ids.get(to)}([${quote(to)}])`);
      }
      const isFallback = kind === "on_fail" || kind === "on_exhausted";
      const text = isFallback ? kind : label;
      const arrow = (isFallback ? "-.->" : "-->") + (text ? `|${quote(text)}|` : "");
      lines.push(`${indent}${ids.get(from)} ${arrow} ${ids.get(to)}`);
    }
    return ids;
  };

  const workflow = plan.files[plan.main];
  lines.push('  n0(["start"])');
  const ids = drawGraph(workflow, "  ");
  lines.push(`  n0 --> ${ids.get(workflow.start)}`);
  return lines.join("\n");
}

/** Keeps a label text: all ASCII punctuation that Mermaid, Markdown or HTML could act on becomes an entity. */
function quote(label: string): string {
  const text = label.replace(/\s+/g, " ").trim();
  return `"${text.replace(/[^\w .,()=!?'/\u00A0-\uFFFF-]/g, (one) => `#${one.charCodeAt(0)};`) || " "}"`;
}
