import { useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import { type Box, middleOf } from "../../diagram/geometry.ts";
import type { Layout } from "../../diagram/layout.ts";

/** Below this, cards are hard to read, so a large graph is scrolled rather than shrunk. */
const READABLE_ZOOM = 0.72;
const CLOSEST_FIT = 1.1;
/** The top and bottom leave room for what floats there. */
const MARGIN = { x: 20, y: 58 };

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
  const [room, setRoom] = useState<{ width: number; height: number }>();
  const shown = useRef<{ scene?: string; layout?: Layout; width?: number }>({});
  const { bounds, boxes } = layout;
  const across = Math.min((room?.width ?? 0) / bounds.width, CLOSEST_FIT);
  const fit = Math.min(across, (room?.height ?? 0) / bounds.height);

  /** Centres on a box, as far as that shows no emptiness beyond the graph. */
  const look = (at: Box, zoom: number, duration: number): void => {
    const along = (axis: "x" | "y", side: "width" | "height"): number => {
      const spare = room![side] - bounds[side] * zoom;
      const centred = room![side] / 2 - (middleOf(at)[axis] - bounds[axis]) * zoom;
      return MARGIN[axis] - bounds[axis] * zoom +
        (spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, centred)));
    };
    flow.setViewport({ x: along("x", "width"), y: along("y", "height"), zoom }, {
      duration,
      interpolate: "linear",
    });
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect: { width, height } }]) =>
      setRoom({ width: width - MARGIN.x * 2, height: height - MARGIN.y * 2 })
    );
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, [frame]);

  useEffect(() => {
    if (!room || !ready) return;
    const before = shown.current;
    shown.current = { scene, layout, width: room.width };
    const box = boxes.get(focus ?? "");
    // The height changes with the list of problems, and typing must not move the view.
    if (before.scene !== scene || before.width !== room.width) {
      const zoom = fit >= READABLE_ZOOM ? fit : Math.max(READABLE_ZOOM, Math.min(across, 0.9));
      return look(box ?? boxes.values().next().value ?? bounds, zoom, 0);
    }
    if (before.layout !== layout && fit >= READABLE_ZOOM) return look(bounds, fit, 0);
    if (!box) return;
    const { zoom, ...shift } = flow.getViewport();
    const isInside = (axis: "x" | "y", side: "width" | "height"): boolean => {
      const start = box[axis] * zoom + shift[axis];
      return start >= 0 && start + box[side] * zoom <= room[side] + MARGIN[axis] * 1.5;
    };
    if (!isInside("x", "width") || !isInside("y", "height")) look(box, zoom, 200);
  }, [scene, layout, room, focus, ready]);

  return () => look(bounds, Math.max(fit, 0.02), 200);
}
