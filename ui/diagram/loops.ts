import type { Link } from "./diagram.ts";
import { type Box, type Point, roundedLine, type Wire } from "./geometry.ts";
import { LABEL_HEIGHT, labelWidth } from "./labels.ts";

/** To the right, or to the left. */
type Side = 1 | -1;

const CLEARANCE = 18;

/**
 * Leads each loop out of one side of its source, up past everything in the way, and into its target. Short
 * loops go first, so long ones nest around them. What they occupy is added to `obstacles`.
 */
export function routeLoops(loops: Link[], boxes: Map<string, Box>, obstacles: Box[]): Map<string, Wire> {
  const cards = [...boxes.values()];
  const wires = new Map<string, Wire>();
  const used = new Map<string, number>();
  const span = ({ from, to }: Link): number => boxes.get(from.key)!.y - boxes.get(to.key)!.y;

  /** The points from a card's side to open space. With a neighbour in the way, it passes above or below. */
  const wayOut = (key: string, side: Side, direction: 1 | -1): Point[] => {
    const box = boxes.get(key)!;
    const nth = used.get(`${key} ${side} ${direction}`) ?? 0;
    const port = { x: edgeOf(box, side), y: box.y + box.height / 2 + direction * (6 + (nth % 3) * 8) };
    const blocked = cards.some((other) =>
      other !== box && overlaps(other, port.y, port.y) && side * (other.x - box.x) > 0
    );
    if (!blocked) return [port];
    const x = port.x + side * 15;
    return [port, { x, y: port.y }, { x, y: box.y + (direction > 0 ? box.height + 8 : -10) }];
  };

  for (const link of loops.toSorted((a, b) => span(a) - span(b))) {
    const width = labelWidth(link);
    const [best] = ([1, -1] as const).map((side) => {
      const [out, back] = [wayOut(link.from.key, side, 1), wayOut(link.to.key, side, -1)];
      const [bottom, top] = [out.at(-1)!, back.at(-1)!];
      const y = Math.max((bottom.y + top.y) / 2, bottom.y - 54);
      let reach = -Infinity;
      for (const box of obstacles) {
        if (!overlaps(box, top.y, bottom.y)) continue;
        const besideLabel = overlaps(box, y - LABEL_HEIGHT / 2, y + LABEL_HEIGHT / 2);
        reach = Math.max(reach, side * edgeOf(box, side) + CLEARANCE + (besideLabel ? width / 2 - 8 : 0));
      }
      const x = side * Math.max(reach, side * bottom.x + 32, side * top.x + 32);
      const points = [...out, { x, y: bottom.y }, { x, y: top.y }, ...back.toReversed()];
      const cost = Math.abs(x - bottom.x) + Math.abs(x - top.x) + points.length * 60;
      return {
        side,
        points,
        cost,
        label: { x, y },
        trunk: { x, y: top.y, width: 0, height: bottom.y - top.y },
      };
    }).sort((a, b) => a.cost - b.cost);

    for (const port of [`${link.from.key} ${best.side} 1`, `${link.to.key} ${best.side} -1`]) {
      used.set(port, (used.get(port) ?? 0) + 1);
    }
    const { x, y } = best.label;
    obstacles.push(best.trunk, { x: x - width / 2, y: y - LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT });
    wires.set(link.key, { path: roundedLine(best.points), label: best.label, tip: best.points.at(-1)! });
  }
  return wires;
}

function edgeOf(box: Box, side: Side): number {
  return side > 0 ? box.x + box.width : box.x;
}

function overlaps(box: Box, top: number, bottom: number): boolean {
  return box.y <= bottom && box.y + box.height >= top;
}
