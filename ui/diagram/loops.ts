/**
 * Leads each loop out of one side of its source, up past everything in the way, and into its target. Loops
 * to one target share their way up, and short ways are laid first, so that long ones nest around them.
 *
 * @module
 */
import type { Link } from "./diagram.ts";
import { type Box, type Point, roundedLine, type Wire } from "./geometry.ts";
import { LABEL_HEIGHT, labelBox, labelWidth } from "./labels.ts";

/** To the right, or to the left. */
type Side = 1 | -1;

/** One loop on one side. `out` and `back` lead from its source and its target to open space. */
interface Way {
  link: Link;
  side: Side;
  out: Point[];
  back: Point[];
  top: number;
  bottom: number;
}

const CLEARANCE = 18;
/** How far from a card's middle a loop meets it: far enough to pass an ending beside it. */
const PORT = 17;

/** What the loops occupy is added to `obstacles`. */
export function routeLoops(loops: Link[], boxes: Map<string, Box>, obstacles: Box[]): Map<string, Wire> {
  const cards = [...boxes.values()];
  const wayOf = (link: Link, side: Side): Way => {
    const out = wayOut(boxes.get(link.from.key)!, side, 1, cards);
    const back = wayOut(boxes.get(link.to.key)!, side, -1, cards);
    return { link, side, out, back, top: back.at(-1)!.y, bottom: out.at(-1)!.y };
  };
  const chosen: Way[] = [];
  const choices = loops.map((link) => [wayOf(link, 1), wayOf(link, -1)]);
  for (const [right, left] of choices.sort(([a], [b]) => heightOf([a]) - heightOf([b]))) {
    chosen.push(costOf(left, chosen, obstacles) < costOf(right, chosen, obstacles) ? left : right);
  }

  const wires = new Map<string, Wire>();
  const groups = [...Map.groupBy(chosen, ({ link, side }) => `${side} ${link.to.key}`).values()];
  for (const ways of groups.sort((a, b) => heightOf(a) - heightOf(b))) {
    const [{ side, top }] = ways;
    const heights = labelHeights(ways);
    const x = side * Math.max(...ways.map((way, index) => reachOf(way, obstacles, heights[index])));
    obstacles.push({ x, y: top, width: 0, height: heightOf(ways) });
    ways.forEach(({ link, out, back, bottom }, index) => {
      const label = { x, y: heights[index] };
      obstacles.push(labelBox(link, label));
      const path = roundedLine([...out, { x, y: bottom }, { x, y: top }, ...back.toReversed()]);
      wires.set(link.key, { path, label, tip: back[0] });
    });
  }
  return wires;
}

/** With a neighbour in the way, it passes below that (`direction` 1) or above it. */
function wayOut(box: Box, side: Side, direction: 1 | -1, cards: Box[]): Point[] {
  const port = { x: edgeOf(box, side), y: box.y + box.height / 2 + direction * PORT };
  const blocked = cards.some((other) => overlaps(other, port.y, port.y) && side * (other.x - box.x) > 0);
  if (!blocked) return [port];
  const x = port.x + side * 17;
  return [port, { x, y: port.y }, { x, y: box.y + (direction > 0 ? box.height + 8 : -12) }];
}

/** The length of its detour, and more for each bend and each loop that it would cross. */
function costOf(way: Way, others: Way[], obstacles: Box[]): number {
  const { link, side, out, back, top, bottom } = way;
  const beside = others.filter((other) => other.side === side);
  const joins = beside.some((other) => other.link.to === link.to);
  const inside = (y: number): boolean => top < y && y < bottom;
  const crossed = beside.filter((other) =>
    other.link.to !== link.to && inside(other.top) !== inside(other.bottom)
  );
  const detour = reachOf(way, obstacles) * 2 - side * (out[0].x + back[0].x);
  return detour + (out.length + back.length) * 70 + crossed.length * 160 - (joins ? 160 : 0);
}

/** How far to its side a loop must go to be clear, its label too if that is at `labelY`. */
function reachOf({ link, side, out, back, top, bottom }: Way, obstacles: Box[], labelY = NaN): number {
  let reach = Math.max(side * out.at(-1)!.x, side * back.at(-1)!.x) + 32;
  for (const box of obstacles) {
    if (overlaps(box, labelY - LABEL_HEIGHT / 2, labelY + LABEL_HEIGHT / 2)) {
      reach = Math.max(reach, side * edgeOf(box, side) + labelWidth(link) / 2 + 12);
    } else if (overlaps(box, top, bottom)) reach = Math.max(reach, side * edgeOf(box, side) + CLEARANCE);
  }
  return reach;
}

/** A lone loop is labelled on its way up. Of several, each is labelled where it joins the rest. */
function labelHeights(ways: Way[]): number[] {
  const [{ top, bottom }] = ways;
  if (ways.length === 1) return [Math.max((top + bottom) / 2, bottom - 62)];
  return ways.map((way, index) =>
    way.bottom -
    ways.slice(0, index).filter((other) => other.bottom === way.bottom).length * (LABEL_HEIGHT + 3)
  );
}

function heightOf(ways: Way[]): number {
  return Math.max(...ways.map(({ top, bottom }) => bottom - top));
}

function edgeOf(box: Box, side: Side): number {
  return side > 0 ? box.x + box.width : box.x;
}

function overlaps(box: Box, top: number, bottom: number): boolean {
  return box.y <= bottom && box.y + box.height >= top;
}
