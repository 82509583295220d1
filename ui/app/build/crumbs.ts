import { readDocument } from "../../../engine/workflow/document/document.ts";
import type { Json } from "../../../engine/base/json.ts";
import type { DocumentPath } from "../../../engine/workflow/problem.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { keyOf, levelOf, mapAt } from "../../diagram/levels.ts";
import { baseName } from "../parts/words.ts";
import type { Analysis } from "./analysis.ts";
import { type EditorPlace, moveTo } from "./place.ts";

/** The way down to a place, through files and containers. Going back selects the step that was open. */
export function crumbsTo(place: EditorPlace, analysis: Analysis): { label: string; go(): void }[] {
  return [...place.callers, place].flatMap(({ file, level, selected }, depth) => {
    const value = file === analysis.file
      ? analysis.document
      : readDocument(file, analysis.sources.read(file) ?? "").value;
    const levels = [level];
    while (levels[0].length) levels.unshift(levelOf(levels[0]));
    return levels.map((own, index) => ({
      label: own.length ? titleAt(value, own) : baseName(file),
      go: () =>
        moveTo({
          file,
          level: own,
          selected: levels[index + 1] ? keyOf(levels[index + 1]) : selected,
          callers: place.callers.slice(0, depth),
        }),
    }));
  });
}

function titleAt(document: Json | undefined, path: DocumentPath): string {
  const step = mapAt(document, path);
  return toText(step?.label ?? step?.id) || "steps";
}
