/**
 * Just enough of a shell's grammar to see what a command line runs.
 *
 * @module
 */

export interface ShellLine {
  /** The words of each command, unquoted. */
  commands: string[][];
  /** The files that output is sent to. */
  targets: string[];
  /** Whether `commands` is the whole truth: nothing is substituted, fed in or left running. */
  plain: boolean;
}

const TOKEN =
  /(?<silent>\d?>(?:&\d|\s*\/dev\/null)(?![^\s;&|]))|(?<redirect>[\d&]?>[>|]?)|(?<separator>&&|\|\|?|[;\n])|(?<word>(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|<>()`])+)|\S/gs;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs;

export function parseShell(line: string): ShellLine {
  const parsed: ShellLine = { commands: [[]], targets: [], plain: true };
  let redirected = false;
  for (const { groups } of line.matchAll(TOKEN)) {
    const { silent, redirect, separator, word } = groups!;
    if (word) {
      if (expands(word)) parsed.plain = false;
      const text = word.replace(QUOTED, (_, single, double, escaped) => single ?? double ?? escaped.trim());
      (redirected ? parsed.targets : parsed.commands.at(-1)!).push(text);
    } else if (!silent && !redirect) {
      parsed.commands.push([]);
      if (!separator) parsed.plain = false;
    }
    redirected = Boolean(redirect);
  }
  return { ...parsed, commands: parsed.commands.filter((words) => words.length) };
}

/** Braces and `#` count too: the one makes new words, and the other hides quotes from the shell. */
function expands(word: string): boolean {
  const live = word.replace(QUOTED, (_, _single, double = "") => `'${double.replace(/\\.|[^$`]/gs, "")}`);
  return /^#|[$`{]/.test(live);
}

/** The name of the program that a command runs, and its arguments. */
export function programOf(words: string[]): { program: string; args: string[] } {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  return { program: (words[start] ?? "").replace(/^.*[\\/]|\.exe$/g, ""), args: words.slice(start + 1) };
}
