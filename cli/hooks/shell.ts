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
  /(?<silent>(?<=\s)\\\n|\d?>(?:&\d|\s*\/dev\/null)(?![^\s;&|]))|(?<redirect>[\d&]?>[>|]?)|(?<separator>&&|\|\|?|[;\n])|(?<word>(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\[^\n]|[^\s'"\\;&|<>()`])+)|\S/gs;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs;

export function parseShell(line: string): ShellLine {
  const parsed: ShellLine = { commands: [[]], targets: [], plain: true };
  let redirected = false;
  for (const { groups } of line.matchAll(TOKEN)) {
    const { silent, redirect, separator, word } = groups!;
    if (word) {
      const text = word.replace(QUOTED, (_, single, double, escaped) => single ?? double ?? escaped);
      if (expands(word, text)) parsed.plain = false;
      (redirected ? parsed.targets : parsed.commands.at(-1)!).push(text);
    } else if (!silent && !redirect) {
      parsed.commands.push([]);
      if (!separator) parsed.plain = false;
    }
    redirected = Boolean(redirect);
  }
  return { ...parsed, commands: parsed.commands.filter((words) => words.length) };
}

/** Whether the shell may make something else of a word. A wildcard at its start can even turn into a flag. */
function expands(word: string, text: string): boolean {
  const bare = word.replace(QUOTED, (_, _single, double = "") => `'${double.replace(/\\.|[^$`]/gs, "")}`);
  return /^[#~]|[$`{]/.test(bare) || (/[*?[]/.test(bare) && /^[-*?[]/.test(text));
}

/** The name of the program that a command runs, and its arguments. */
export function programOf(words: string[]): { program: string; args: string[] } {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  return { program: (words[start] ?? "").replace(/^.*[\\/]|\.exe$/g, ""), args: words.slice(start + 1) };
}
