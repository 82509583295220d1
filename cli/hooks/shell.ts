/**
 * Just enough of a shell's grammar to see what a command line runs.
 *
 * @module
 */
import { shellQuote } from "../../engine/base/text.ts";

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

/** PowerShell escapes with a backtick, doubles a quote inside quotes, and leaves a backslash alone. */
const POWERSHELL_PIECE = /'((?:[^']|'')*)'|"((?:[^"`]|`.|"")*)"|`(.)|(\\)|(?<=>\s*)(\$null\b)|[{}]/gis;

/** Lists, splatting, curly quotes, the sign that ends parsing, and a carriage return, which ends a command. */
const POWERSHELL_ONLY = /[,@‘-„\r]|--%/;

export function parsePowerShell(line: string): ShellLine {
  let expands = POWERSHELL_ONLY.test(line.replace(POWERSHELL_PIECE, "")) || /[‘-„]/.test(line);
  const parsed = parseShell(
    line.replace(POWERSHELL_PIECE, (piece, single, double, escaped, backslash, discard) => {
      // A block holds commands, as parentheses do.
      if (piece === "{" || piece === "}") return "(";
      if (discard) return "/dev/null";
      if (escaped === "\n") return " ";
      expands ||= /\$/.test(double?.replace(/`./gs, "") ?? "");
      return shellQuote(
        single?.replaceAll("''", "'") ?? double?.replace(/`(.)|"(")/gs, "$1$2") ?? escaped ?? backslash,
      );
    }),
  );
  return { ...parsed, plain: parsed.plain && !expands };
}

/** For a line whose shell is unknown: all that a POSIX shell or PowerShell would do with it. */
export function parseEitherShell(line: string): ShellLine {
  const [posix, powershell] = [parseShell(line), parsePowerShell(line)];
  const commands = new Map(
    [...posix.commands, ...powershell.commands].map((words) => [words.join("\0"), words]),
  );
  return {
    commands: [...commands.values()],
    targets: [...posix.targets, ...powershell.targets],
    plain: posix.plain && powershell.plain,
  };
}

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

/** The name of the program that a command runs, in lower case, and its arguments. */
export function programOf(words: string[]): { program: string; args: string[] } {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const program = (words[start] ?? "").toLowerCase().replace(/^.*[\\/]|\.(?:exe|cmd)$/g, "");
  return { program, args: words.slice(start + 1) };
}
