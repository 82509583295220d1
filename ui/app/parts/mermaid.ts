/**
 * Mermaid, with the kinds of diagram that designs use. It is heavy, so only `Figure` imports this.
 *
 * @module
 */
import { classDiagram } from "@mermaid-js/diagram-class";
import { er } from "@mermaid-js/diagram-er";
import { flowchart } from "@mermaid-js/diagram-flowchart";
import { gantt } from "@mermaid-js/diagram-gantt";
import { pie } from "@mermaid-js/diagram-pie";
import { sequence } from "@mermaid-js/diagram-sequence";
import { state } from "@mermaid-js/diagram-state";
import mermaid from "@mermaid-js/mermaid-base";

export interface Drawing {
  url: string;
  width: number;
}

const registered = mermaid.registerPlugins([flowchart, sequence, classDiagram, state, er, gantt, pie]);

/** Draws a diagram as a picture, in which nothing can run or load. */
export async function draw(text: string): Promise<Drawing> {
  await registered;
  const { svg, width } = await mermaid.render("diagram", text);
  return { url: `data:image/svg+xml,${encodeURIComponent(svg)}`, width };
}
