import type { OverlayMarks } from "../plan.ts";

/** What overlays did to a step, in words: `inserted by a.yaml, changed by b.yaml`. */
export function describeMarks({ inserted, changed = [], removed }: OverlayMarks): string {
  return [
    ...inserted ? [`inserted by ${inserted}`] : [],
    ...changed.map((file) => `changed by ${file}`),
    ...removed ? [`removed by ${removed}`] : [],
  ].join(", ");
}
