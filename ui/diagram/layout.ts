/**
 * Places a diagram from top to bottom. Dagre places what runs forward; loops go round the outside.
 *
 * @module
 */
import dagre from "@dagrejs/dagre";
import type { Card, Diagram, Link } from "./diagram.ts";
import { boundsOf, type Box, downwardCurve, middleOf, type Point, type Wire } from "./geometry.ts";
import { LABEL_HEIGHT, labelBox, labelWidth } from "./labels.ts";
import { routeLoops } from "./loops.ts";

export interface Layout {
  boxes: Map<string, Box>;
  wires: Map<string, Wire>;
  bounds: Box;
}

const TRACK_GAP = 56;

/** Diagrams with the same signature have the same layout, so typing an instruction moves nothing. */
export function signatureOf({ cards, links }: Diagram): string {
  return [
    ...cards.map((card) => `${card.key} ${sizeOf(card).width}`),
    ...links.map((link) => `${link.key} ${link.from.key} ${link.to.key} ${labelWidth(link)}`),
  ].join("\n");
}

export function layOut({ cards, links }: Diagram): Layout {
  const boxes = new Map<string, Box>();
  const wires = new Map<string, Wire>();
  const extents: Box[] = [];
  for (const [track, own] of Map.groupBy(cards, (card) => card.track)) {
    const ownLinks = links.filter(({ from }) => from.track === track);
    const previous = extents.at(-1);
    const placed = place(own, ownLinks.filter(({ loop }) => !loop));
    // The room that loops take on the left is known only once they are routed.
    const probe = draw(placed, ownLinks, 0);
    const drawn = previous
      ? draw(placed, ownLinks, previous.x + previous.width + TRACK_GAP - probe.bounds.x)
      : probe;
    for (const [key, box] of drawn.boxes) boxes.set(key, box);
    for (const [key, wire] of drawn.wires) wires.set(key, wire);
    extents.push(drawn.bounds);
  }
  return { boxes, wires, bounds: extents.length ? boundsOf(extents) : { x: 0, y: 0, width: 1, height: 1 } };
}

function sizeOf({ shape, title }: Card): { width: number; height: number } {
  if (shape === "step") return { width: 236, height: 56 };
  return { width: Math.min(Math.ceil(title.length * 6.6) + 40, 236), height: 24 };
}

interface Placed {
  boxes: Map<string, Box>;
  /** For each forward link, the points between its ends, and where its label goes. */
  bends: Map<Link, { points: Point[]; label?: Point }>;
}

function place(cards: Card[], links: Link[]): Placed {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ ranksep: 36, nodesep: 34, edgesep: 14 });
  for (const card of cards) graph.setNode(card.key, sizeOf(card));
  for (const link of links) {
    const width = labelWidth(link);
    const weight = link.to.shape !== "step" ? 4 : link.kind.startsWith("on_") ? 1 : 2;
    graph.setEdge(
      link.from.key,
      link.to.key,
      { width, height: width && LABEL_HEIGHT, labelpos: "c", weight },
      link.key,
    );
  }
  dagre.layout(graph);
  // Dagre puts what is written first on the right.
  const mirrored = ({ x, y }: Point): Point => ({ x: -x, y });
  return {
    boxes: new Map(cards.map(({ key }) => {
      const { x, y, width, height } = graph.node(key);
      return [key, { x: -x - width / 2, y: y - height / 2, width, height }];
    })),
    bends: new Map(links.map((link) => {
      const { points, x, y } = graph.edge(link.from.key, link.to.key, link.key);
      return [link, {
        points: points.slice(1, -1).map(mirrored),
        label: x === undefined ? undefined : mirrored({ x, y }),
      }];
    })),
  };
}

function draw(placed: Placed, links: Link[], shift: number): Layout {
  const moved = <T extends Point>(point: T): T => ({ ...point, x: point.x + shift });
  const boxes = new Map(Array.from(placed.boxes, ([key, box]) => [key, moved(box)]));
  const obstacles = [...boxes.values()];
  const wires = new Map<string, Wire>();
  const forward = [...placed.bends.keys()];
  const exits = ports(forward, "from", (link) => placed.bends.get(link)!.points[0].x + shift, boxes);
  const entries = ports(forward, "to", (link) => placed.bends.get(link)!.points.at(-1)!.x + shift, boxes);
  for (const [link, bends] of placed.bends) {
    const [from, to] = [boxes.get(link.from.key)!, boxes.get(link.to.key)!];
    const start = { x: exits.get(link)!, y: from.y + from.height };
    const tip = { x: entries.get(link)!, y: to.y - 1 };
    // A short link with no label needs no bend: one curve from end to end is smoother.
    const points = bends.points.length === 1 && !bends.label ? [] : bends.points.map(moved);
    const label = bends.label
      ? moved(bends.label)
      : points[points.length >> 1] ?? { x: (start.x + tip.x) / 2, y: (start.y + tip.y) / 2 };
    const path = `${downwardCurve([start, ...points, { x: tip.x, y: tip.y - 7 }])}V${tip.y}`;
    wires.set(link.key, { path, label, tip });
    obstacles.push(labelBox(link, label));
    for (const point of points) obstacles.push({ ...point, width: 0, height: 0 });
  }
  for (const [key, wire] of routeLoops(links.filter(({ loop }) => loop), boxes, obstacles)) {
    wires.set(key, wire);
  }
  return { boxes, wires, bounds: boundsOf(obstacles) };
}

/** Where each link meets a card: straight in line with its nearest bend, as far as the card reaches. */
function ports(
  links: Link[],
  end: "from" | "to",
  bendOf: (link: Link) => number,
  boxes: Map<string, Box>,
): Map<Link, number> {
  const found = new Map<Link, number>();
  for (const [card, own] of Map.groupBy(links, (link) => link[end])) {
    const box = boxes.get(card.key)!;
    const gap = Math.min(16, box.width / (own.length + 1));
    own.sort((a, b) => bendOf(a) - bendOf(b)).forEach((link, index) => {
      const min = box.x + 24 + gap * index;
      const max = box.x + box.width - 24 - gap * (own.length - 1 - index);
      const inLine = card.shape === "step" && own.length > 1;
      found.set(link, inLine ? Math.max(min, Math.min(max, bendOf(link))) : middleOf(box).x);
    });
  }
  return found;
}
