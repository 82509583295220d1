export interface FrontMatter {
  /** The lines between the two `---` lines, each with its line break; absent when there are no such lines. */
  head?: string;
  /** All that follows, or else the whole text. */
  body: string;
}

/** Splits Markdown, whose line endings have been normalised, into its front matter and the rest. */
export function splitFrontMatter(text: string): FrontMatter {
  const opening = /^\s*---[ \t]*\n/.exec(text)?.[0];
  const rest = text.slice(opening?.length);
  const closing = opening && /(?<=^|\n)---[ \t]*(?:\n|$)/.exec(rest);
  return closing
    ? { head: rest.slice(0, closing.index), body: rest.slice(closing.index + closing[0].length) }
    : { body: text };
}
