import { diffArrays } from "diff";

/** Past this many changed words, the text is a new one and is better wrapped afresh. */
const MAX_CHANGED = 40;

/**
 * `source` spells the text `before` over several lines. This spells `after` with its line breaks where they
 * were, as far as comparing words can tell, so the caller must read the result back.
 */
export function wrappedLike(source: string, before: string, after: string): string | undefined {
  const [spelt, old, wanted] = [source, before, after].map((text) => text.trim().split(/(\s+)/));
  const parts = spelt.length === old.length
    ? diffArrays(old, wanted, { maxEditLength: MAX_CHANGED * 2 })
    : undefined;
  const pieces = parts?.flatMap(({ added, removed, value }) => {
    const own = added ? value : spelt.splice(0, value.length);
    return removed ? [] : own;
  });
  return pieces && /^\s*/.exec(source)![0] + pieces.join("");
}
