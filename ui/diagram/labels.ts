import { truncate } from "../../engine/base/text.ts";
import type { Link } from "./diagram.ts";
import type { Box, Point } from "./geometry.ts";

export const LABEL_HEIGHT = 20;

/** The words on a link; empty when it has none. */
export function labelOf({ label, loop }: Link): string {
  const cap = loop?.cap && (loop.cap === "1" ? "1 pass only" : `up to ${truncate(loop.cap, 14)} passes`);
  const words = [truncate(label ?? "", cap ? 20 : 26), cap];
  return words.filter(Boolean).join(" · ") || (loop ? "again" : "");
}

/** An estimate, because the layout is made before anything is drawn. */
export function labelWidth(link: Link): number {
  const text = labelOf(link);
  return text ? Math.ceil(text.length * 6.1) + (link.loop ? 32 : 18) : 0;
}

export function labelBox(link: Link, { x, y }: Point): Box {
  const width = labelWidth(link);
  return { x: x - width / 2, y: y - LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT };
}
