/**
 * Command lines as people type them: which need no shell, and how one is given to a shell.
 *
 * @module
 */
import { join } from "pathe";
import { shellQuote } from "../../base/text.ts";

/** A placeholder is part of a word, whatever it holds. */
export const PLACEHOLDER = String.raw`\$\{(?:[^{}]|\{[^{}]*\})*\}`;
const PIECE = String.raw`'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|&&|[^]`;
const SHELL_SIGN = /^(?:[|&;<>()`$*?~[{#\n'"\\]|&&)$/;
/** First words that change the shell itself, or are its grammar. */
const SHELL_WORD =
  /^(?:\w+=.*|[.:!]|cd|exit|export|source|set|unset|eval|exec|umask|ulimit|alias|trap|read|if|for|while|until|case)$/s;

/** A word, or a sign that means something to a shell. */
type Token = string | { sign: string };

/** One program to start, in a folder that is relative to where the line starts. */
export interface PlainCommand {
  argv: string[];
  folder: string;
}

function tokensOf(line: string, placeholder = "(?!)"): Token[] {
  const tokens: (Token | undefined)[] = [];
  const pieces = line.trim().matchAll(new RegExp(`${placeholder}|${PIECE}`, "g"));
  for (const [piece, single, double, escaped] of pieces) {
    const bare = double?.replace(new RegExp(String.raw`${placeholder}|\\.`, "g"), "") ?? "";
    const text = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? piece;
    if (SHELL_SIGN.test(piece) || /[$`]/.test(bare)) tokens.push({ sign: piece });
    else if (/^[ \t]$/.test(piece)) tokens.push(undefined);
    else tokens.push(typeof tokens.at(-1) === "string" ? tokens.pop() + text : text);
  }
  return tokens.filter((token) => token !== undefined);
}

/** The words of a template that starts one program; nothing if it needs a shell, as for a pipe or a glob. */
export function plainWords(template: string): string[] | undefined {
  const tokens = tokensOf(template, PLACEHOLDER);
  return tokens.every((token) => typeof token === "string") &&
      !SHELL_WORD.test(template.trim().split(/\s/)[0])
    ? tokens
    : undefined;
}

/** The programs of a line such as `npm ci && (cd web && npm test)`; nothing if it has any other shell syntax. */
export function plainCommands(line: string): PlainCommand[] | undefined {
  const parts: { opens: number; argv: string[]; closes: number }[] = [{ opens: 0, argv: [], closes: 0 }];
  for (const token of tokensOf(line)) {
    const part = parts.at(-1)!;
    if (typeof token === "string") {
      if (part.closes) return undefined;
      part.argv.push(token);
    } else if (token.sign === "&&") parts.push({ opens: 0, argv: [], closes: 0 });
    else if (token.sign === "(" && !part.argv.length && !part.opens) part.opens++;
    else if (token.sign === ")") part.closes++;
    else return undefined;
  }
  const commands: PlainCommand[] = [];
  const outer: string[] = [];
  let folder = ".";
  for (const { opens, argv, closes } of parts) {
    if (opens) outer.push(folder);
    // With nothing after it, a `cd` that fails would go unnoticed.
    const moves = argv[0] === "cd" && argv.length === 2 && /^[^-/]/.test(argv[1]) && !closes;
    if (moves && argv !== parts.at(-1)!.argv) folder = join(folder, argv[1]);
    else if (!argv.length || SHELL_WORD.test(argv[0])) return undefined;
    else commands.push({ argv, folder });
    if (closes > outer.length) return undefined;
    if (closes) [folder] = outer.splice(-closes);
  }
  return outer.length ? undefined : commands;
}

/** Command lines, one after the other, as one argv for a person or a permission rule to judge. */
export function argvOfLines(lines: string[]): string[] {
  const plain = lines.map(plainCommands);
  const [only, ...others] = plain.flatMap((commands) => commands ?? [undefined]);
  if (only?.folder === "." && !others.length) return only.argv;
  const parts = lines.map((line, index) =>
    plain[index] || lines.length === 1 ? line.trim() : `(${line.trim()}${line.includes("#") ? "\n" : ""})`
  );
  return ["sh", "-c", parts.join(" && ")];
}

/** The exit code of a script whose command was not run, since its setup failed. */
export const EXIT_SETUP_FAILED = 125;

/** A shell reports only the last of several commands, or of a pipe, which would hide a failure before it. */
export function failingOnAnyError(line: string): string {
  const stopping = /[;\n]/.test(line.trim()) ? `set -e\n${line}` : line;
  if (!/(?<!\|)\|(?!\|)/.test(line)) return stopping;
  // Not every `sh` has this option.
  return `if command -v bash >/dev/null; then exec bash -o pipefail -c ${
    shellQuote(stopping)
  }; fi\n${stopping}`;
}
