import { escapeGlob } from "../../wildcard.ts";

/**
 * Says an fnmatch pattern, whose `*` also matches `/`, as a native glob. `text` may be a piece of a pattern:
 * `startsSegment` is whether a `/`, or nothing, comes before it, and `ends` whether nothing follows.
 */
export function fromFnmatch(text: string, startsSegment = true, ends = true): string {
  const pieces = /\*+|\[[!^]?\]?[^\]]*\]|[^*?]/g;
  return text.replace(pieces, (piece, index: number) => {
    if (piece[0] === "[" && piece.length > 2) return piece.replace(/^\[\^/, "[\\^").replace(/^\[!/, "[^");
    if (piece[0] !== "*") return escapeGlob(piece);
    const rest = text.slice(index + piece.length);
    if (!(index ? text[index - 1] === "/" : startsSegment)) return "{*,*/**/*}";
    // Whoever writes `**/` means "also right here", as everywhere else.
    if (piece.length > 1 && rest[0] === "/") return "**";
    return ends && !rest ? "**" : "**/*";
  });
}

/** Whether a path is a pattern rather than one file's name. */
export function isPattern(text: string): boolean {
  return /[*?]|\[.+\]/.test(text);
}

/** The dialect's paths may start at the workspace's root. Native ones are relative to it. */
export function relativePath(path: string): string {
  return path.replace(/^(?:\.?\/)+/, "");
}
