// What git is told of Maestro's own files.

export const ATTRIBUTES_FILE = ".maestro/.gitattributes";

const LINES = [
  // Or a repository's `* text` would have git change its bytes, and `*.gz filter=lfs` would give some clones a pointer.
  "/install-base.gz binary !filter\n",
  // Folds it in pull requests. With `-diff`, secret scanners that read `git log -p` would pass it by.
  "/runs/*/ledger/** linguist-generated gitlab-generated\n",
];

/** The file's text with or without Maestro's lines. The user's own stay, and come last so that they win. */
export function withAttributes(text: string, isWanted: boolean): string {
  return isWanted
    ? LINES.filter((line) => !text.includes(line)).join("") + text
    : LINES.reduce((rest, line) => rest.replace(line, ""), text);
}
