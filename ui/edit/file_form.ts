import { diffArrays } from "diff";
import { normalizeText } from "../../engine/base/text.ts";

/**
 * Gives edited text the form of the file it came from: its BOM, and the ending of every line that is still
 * there. New lines end as the first line does.
 */
export function inFormOf(original: string, edited: string): string {
  const before = normalizeText(original);
  if (before === edited) return original;
  const bom = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  const endings = original.match(/\r\n?|\n/g) ?? [];
  const usual = endings[0] ?? "\n";
  if (endings.every((ending) => ending === usual)) return bom + edited.replaceAll("\n", usual);

  const chosen: string[] = [];
  let line = 0;
  for (const { added, removed, count } of diffArrays(before.split("\n"), edited.split("\n"))) {
    for (let n = 0; n < count && !removed; n++) chosen.push(added ? usual : endings[line + n] ?? usual);
    if (!added) line += count;
  }
  line = 0;
  return bom + edited.replaceAll("\n", () => chosen[line++]);
}
