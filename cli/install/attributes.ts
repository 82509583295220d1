// What git is told of Maestro's own files.

export const ATTRIBUTES_FILE = ".maestro/.gitattributes";

const LINES = [
  // Or a repository's `* text` would have git change its bytes, and `*.gz filter=lfs` would give some clones a pointer.
  "/install-base.gz binary !filter\n",
  // Or its records fill pull requests, and the diff that a harness shows after each command. They still merge as text.
  "/runs/*/ledger/** -diff linguist-generated\n",
];

/** The file's text with or without Maestro's lines. The user's own stay, and come last so that they win. */
export function withAttributes(text: string, isWanted: boolean): string {
  return isWanted
    ? LINES.filter((line) => !text.includes(line)).join("") + text
    : LINES.reduce((rest, line) => rest.replace(line, ""), text);
}
