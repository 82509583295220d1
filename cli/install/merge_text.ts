// Comparing and merging the text of an installed file.
import { diff3Merge } from "node-diff3";
import { normalizeText, styledLike } from "../../engine/base/text.ts";
import { readDocument } from "../../engine/workflow/document/document.ts";

/** Both sets of changes to `base`, saved as `edited` is; `undefined` where they touch the same lines. */
export function mergeText(edited: string, base: string, stock: string): string | undefined {
  const [ours, original, theirs] = [edited, base, stock].map((text) => normalizeText(text).split("\n"));
  const regions = diff3Merge(ours, original, theirs);
  if (regions.some(({ conflict }) => conflict)) return undefined;
  return styledLike(edited, regions.flatMap(({ ok }) => ok ?? []).join("\n"));
}

/** Whether two texts differ only as a formatter would make them. */
export function saysTheSame(path: string, one: string, other: string): boolean {
  return normalizeText(one) === normalizeText(other) || meaningOf(path, one) === meaningOf(path, other);
}

function meaningOf(path: string, text: string): string {
  if (!/\.(?:md|ya?ml|json)$/i.test(path)) return normalizeText(text);
  // The words include comments. In Markdown a formatter also changes bullets, emphasis, escapes and table rules.
  const words = normalizeText(text).replace(/[\s"',\\]|[-*_]/g, "");
  if (/\.md$/i.test(path)) return words;
  return JSON.stringify([words, readDocument(path, text).value ?? normalizeText(text)]);
}
