/** Finds the edit behind a problem that shows elsewhere, by bisecting the edits. @module */
import type { Problem } from "../problem.ts";
import type { Overlay } from "./overlay.ts";

/** Each search compiles the workflow several times, so only this many faulty edits are sought. */
const MAX_SEARCHES = 3;

/**
 * Moves each problem to the edit with which it first appears. One that is there with no edit stays where it is.
 *
 * @param files The workflows whose edits may be to blame.
 * @param remaining Those of `problems` that are found with these overlays in place of the real ones.
 */
export function blameEdits(
  problems: Problem[],
  overlays: Overlay[],
  files: string[],
  remaining: (overlays: Overlay[]) => Problem[],
): Map<Problem, Problem> {
  const edits = overlays.filter(({ target }) => target && files.includes(target))
    .flatMap(({ document, edits }) => edits.map((edit) => ({ document, edit })));
  const blamed = new Map<Problem, Problem>();
  const trials = new Map([[edits.length, new Set(problems)]]);
  const withFirst = (count: number): Set<Problem> => {
    const kept = new Set(edits.slice(0, count).map(({ edit }) => edit));
    const fewer = overlays.map((one) => ({ ...one, edits: one.edits.filter((edit) => kept.has(edit)) }));
    return trials.get(count) ?? trials.set(count, new Set(remaining(fewer))).get(count)!;
  };

  for (let search = 0; search < MAX_SEARCHES; search++) {
    const sought = problems.find((problem) => !blamed.has(problem) && !withFirst(0).has(problem));
    if (!sought) break;
    let [absent, present] = [0, edits.length];
    while (present - absent > 1) {
      const middle = (absent + present) >> 1;
      if (withFirst(middle).has(sought)) present = middle;
      else absent = middle;
    }
    const { document, edit } = edits[absent];
    for (const problem of withFirst(present)) {
      if (withFirst(absent).has(problem)) continue;
      const { level, code, file, line } = problem;
      const message = `With this edit, at ${file}:${line}: ${problem.message}`;
      blamed.set(problem, document.place({ level, code, message, path: [...edit.path, edit.kind] }));
    }
  }
  return blamed;
}
