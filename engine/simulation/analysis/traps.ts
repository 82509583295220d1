import type { StepSite } from "../sites.ts";
import type { Knowledge } from "./knowledge.ts";

/** A step about to be entered, with what is known there. */
export interface FlowPoint {
  site: StepSite;
  known: Knowledge;
  /** Where the author's own routes lead from here. */
  next: FlowPoint[];
  /** Whether one of them leaves the region. */
  leaves: boolean;
}

/** The points that go round and round: no way out lies ahead of them, and a loop lies both ahead and behind. */
export function trappedAmong(points: FlowPoint[]): FlowPoint[] {
  const previous = new Map(points.map((point): [FlowPoint, FlowPoint[]] => [point, []]));
  for (const point of points) for (const next of point.next) previous.get(next)!.push(point);
  // A point with no successor holds a step that never finishes, which is found in that step's own region.
  const free = new Set(points.filter(({ leaves, next }) => leaves || !next.length));
  for (const point of free) for (const earlier of previous.get(point)!) free.add(earlier);

  const trapped = new Set(points.filter((point) => !free.has(point)));
  const approaches = [...trapped];
  for (const point of approaches) {
    if (previous.get(point)!.some((earlier) => trapped.has(earlier)) || !trapped.delete(point)) continue;
    approaches.push(...point.next);
  }
  return [...trapped];
}
