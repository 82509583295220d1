import { useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import { type Box, middleOf } from "../../diagram/geometry.ts";
import type { Layout } from "../../diagram/layout.ts";

/** Below this, cards are hard to read, so a large graph is scrolled rather than shrunk. */
const READABLE_ZOOM = 0.78;
const MARGIN = 36;

/**
 * Keeps the graph in view: whole when it is readable that way, and otherwise around the card `focus`. Gives
 * the function that shows all of it, however small.
 */
export function useCamera(
  frame: RefObject<HTMLElement | null>,
  layout: Layout,
  scene: string,
  focus: string | undefined,
  ready: boolean,
): () => void {
  const flow = useReactFlow();
  const [size, setSize] = useState({ width: 0, height: 0 });
  const shown = useRef<{ scene?: string; layout?: Layout; size?: object }>({});
  const { bounds } = layout;
  const fit = Math.min(
    (size.width - MARGIN * 2) / bounds.width,
    (size.height - MARGIN * 2) / bounds.height,
    1.1,
  );

  const look = (at: Box, zoom: number, duration: number): void => {
    const along = (middle: number, from: number, length: number, room: number): number => {
      if (length * zoom <= room - MARGIN * 2 + 1) return room / 2 - (from + length / 2) * zoom;
      return Math.min(
        MARGIN - from * zoom,
        Math.max(room - MARGIN - (from + length) * zoom, room / 2 - middle * zoom),
      );
    };
    const x = along(middleOf(at).x, bounds.x, bounds.width, size.width);
    const y = along(middleOf(at).y, bounds.y, bounds.height, size.height);
    flow.setViewport({ x, y, zoom }, { duration, interpolate: "linear" });
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect: { width, height } }]) => setSize({ width, height }));
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, [frame]);

  useEffect(() => {
    if (!size.width || !ready) return;
    const before = shown.current;
    shown.current = { scene, layout, size };
    const box = layout.boxes.get(focus ?? "");
    if (before.scene !== scene || before.size !== size) {
      return look(box ?? layout.boxes.values().next().value ?? bounds, Math.max(fit, READABLE_ZOOM), 0);
    }
    if (before.layout !== layout && fit >= READABLE_ZOOM) return look(bounds, fit, 160);
    if (!box) return;
    const { x, y, zoom } = flow.getViewport();
    const inside = box.x * zoom + x >= 0 && (box.x + box.width) * zoom + x <= size.width &&
      box.y * zoom + y >= MARGIN && (box.y + box.height) * zoom + y <= size.height - MARGIN;
    if (!inside) look(box, zoom, 200);
  }, [scene, layout, size, focus, ready]);

  return () => look(bounds, Math.max(fit, 0.02), 200);
}
