/** Drops a BOM and unifies line endings, so that how a file was saved never changes its meaning or hash. */
export function normalizeText(text: string): string {
  const unmarked = text.startsWith("\uFEFF") ? text.slice(1) : text;
  return unmarked.includes("\r") ? unmarked.replace(/\r\n?/g, "\n") : unmarked;
}

/** Bytes as UTF-8 text, with any BOM kept; `undefined` when they are not UTF-8. */
export function decodeText(bytes: Uint8Array | ArrayBuffer): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** For a reader that reports the place itself: puts NUL, which no text holds, where bytes are not UTF-8. */
export function decodeLeniently(bytes: Uint8Array): string {
  return decodeText(bytes) ?? new TextDecoder().decode(bytes).replaceAll("\uFFFD", "\0");
}

/** Gives edited text the BOM and line endings that the file had. */
export function styledLike(original: string, text: string): string {
  const bom = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  return bom + (original.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}

/** Shortens text to `limit` characters, marking the cut. */
export function truncate(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
}

/** Lists values for a message: `"a", "b"`. */
export function quoteAll(values: Iterable<unknown>): string {
  return Array.from(values, (value) => JSON.stringify(value)).join(", ");
}

/** Text as one literal word of a POSIX shell. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A number with its noun: `1 step`, `2 steps`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Text without letter case or accents. */
export function foldText(text: string): string {
  return text.normalize("NFKD").replace(/[\u0300-\u036F]/g, "").toLowerCase();
}

/** The first few names, for a message. */
export function someOf(names: string[]): string {
  return names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
}

/** Text as a regular expression that matches just that text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Text as a Markdown quote, so that none of its lines reads as part of what is around it. */
export function blockQuote(text: string): string {
  return text.replace(/^/gm, "> ");
}
