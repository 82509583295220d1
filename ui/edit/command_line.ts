/**
 * A script's `run` as the one line that a person would type in a terminal, and back.
 *
 * @module
 */
import { shellQuote } from "../../engine/base/text.ts";

/** A placeholder is part of a word, whatever it holds. */
const PLACEHOLDER = String.raw`\$\{(?:[^{}]|\{[^{}]*\})*\}`;
const PIECE = new RegExp(String.raw`${PLACEHOLDER}|'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|[^]`, "g");
const SHELL_SIGN = /^[|&;<>()`$*?~[{#\n]$/;
const PLAIN_WORD = new RegExp(String.raw`^(?:${PLACEHOLDER}|[\p{L}\p{N}_@%+=:,./!^-])+$`, "u");

/** The words of a line. One that needs a shell, for a pipe, a glob or a variable, is handed to `sh -c`. */
export function parseCommand(line: string): string[] {
  const words: (string | undefined)[] = [undefined];
  let needsShell = /^\s*(?:\w+=|(?:cd|exit|export|source)(?:\s|$))/.test(line);
  for (const [piece, single, double, escaped] of line.trim().matchAll(PIECE)) {
    const bare = double?.replace(new RegExp(String.raw`${PLACEHOLDER}|\\.`, "g"), "") ?? "";
    needsShell ||= SHELL_SIGN.test(piece) || /[$`]/.test(bare);
    const text = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? piece;
    if (/^\s$/.test(piece)) words.push(undefined);
    else words.push((words.pop() ?? "") + text);
  }
  return needsShell ? ["sh", "-c", line.trim()] : words.filter((word) => word !== undefined);
}

/** The line that `parseCommand` reads as these words. */
export function spellCommand(words: string[]): string {
  const means = (line: string): boolean => JSON.stringify(parseCommand(line)) === JSON.stringify(words);
  const plain = words.map((word) => PLAIN_WORD.test(word) ? word : shellQuote(word)).join(" ");
  return [words[2] ?? "", plain].find(means) ?? words.map(shellQuote).join(" ");
}
