/** Finds the edit behind a problem that shows elsewhere, by trying the workflow without each edit. @module */
import type { Problem } from "../problem.ts";
import type { Overlay } from "./overlay.ts";

/** Each trial compiles the workflow again. */
const MAX_TRIALS = 40;

export interface Trial {
  /** All the overlays, less one edit. */
  without: Overlay[];
  /** Moves a problem to that edit, keeping its first place in the message. */
  blame(problem: Problem): Problem;
}

/** One trial for each edit of these workflow files, the latest first. */
export function trialsOf(overlays: Overlay[], files: string[]): Trial[] {
  const edits = overlays.filter(({ target }) => target && files.includes(target))
    .flatMap((overlay) => overlay.edits.map((edit) => ({ overlay, edit })));
  return edits.slice(-MAX_TRIALS).reverse().map(({ overlay, edit }) => ({
    without: overlays.map((one) =>
      one === overlay ? { ...one, edits: one.edits.filter((other) => other !== edit) } : one
    ),
    blame: ({ level, code, message, file, line }) =>
      overlay.document.place({
        level,
        code,
        message: `With this edit, at ${file}:${line}: ${message}`,
        path: [...edit.path, edit.kind],
      }),
  }));
}
