import type { Viewport } from "@xyflow/react";
import { useState } from "react";
import type { Diagram } from "../../diagram/diagram.ts";
import type { Layout } from "../../diagram/layout.ts";

/** A graph with more cards than this is drawn only near the view. */
const MAX_DRAWN_WHOLE = 60;
/** The window moves in steps of this much, so that scrolling seldom draws anything anew. */
const STEP = 400;

/** The part of a diagram that is worth drawing, and the function that tells it where the view is. */
export function useWindow(
  diagram: Diagram,
  { boxes }: Layout,
  kept: (string | undefined)[],
): [Diagram, (viewport: Viewport) => void] {
  const [top, setTop] = useState(0);
  const [bottom, setBottom] = useState(0);
  const onView = ({ y, zoom }: Viewport): void => {
    setTop((Math.floor(-y / zoom / STEP) - 1) * STEP);
    setBottom((Math.ceil((innerHeight - y) / zoom / STEP) + 1) * STEP);
  };
  if (diagram.cards.length <= MAX_DRAWN_WHOLE) return [diagram, onView];
  const crosses = (...keys: string[]): boolean => {
    const heights = keys.map((key) => boxes.get(key)!.y);
    return Math.min(...heights) <= bottom && Math.max(...heights) >= top;
  };
  return [{
    cards: diagram.cards.filter(({ key }) => crosses(key) || kept.includes(key)),
    links: diagram.links.filter(({ from, to }) => crosses(from.key, to.key)),
  }, onView];
}
