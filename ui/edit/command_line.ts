/**
 * A script's `run` as the one line that a person would type in a terminal, and back.
 *
 * @module
 */
import { shellQuote } from "../../engine/base/text.ts";
import { PLACEHOLDER, plainWords } from "../../engine/workflow/templates/command_line.ts";

const PLAIN_WORD = new RegExp(String.raw`^(?:${PLACEHOLDER}|[\p{L}\p{N}_@%+=:,./!^-])+$`, "u");

/** The words of a line. One that needs a shell, for a pipe, a glob or a variable, is handed to `sh -c`. */
export function parseCommand(line: string): string[] {
  return plainWords(line) ?? ["sh", "-c", line.trim()];
}

/** The line that `parseCommand` reads as these words. */
export function spellCommand(words: string[]): string {
  const means = (line: string): boolean => JSON.stringify(parseCommand(line)) === JSON.stringify(words);
  const plain = words.map((word) => PLAIN_WORD.test(word) ? word : shellQuote(word)).join(" ");
  return [words[2] ?? "", plain].find(means) ?? words.map(shellQuote).join(" ");
}
