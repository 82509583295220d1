/** What a script runs: a `run` that was written as if a shell would read it, and command lines. @module */
import type { Unit } from "../compiler/unit.ts";
import { isValues } from "../../base/json.ts";
import type { ScriptNode } from "../plan.ts";
import type { DocumentPath } from "../problem.ts";
import { lonePlaceholder, parseTemplate, TemplateError } from "../templates/template.ts";

const SHELL_OPERATOR = /^(?:\|\|?|&&|>>?|<|2>&1)$/;
/** Programs that take such signs as arguments, or hand their arguments to a shell. */
const TAKES_OPERATORS = /^(?:test|\[|expr|ssh|watch|echo|printf|grep|tr|cmd|powershell|pwsh)$/;
/** What only a shell understands as a command's first word. */
const SHELL_WORD = /^(?:\w+=.*|cd|export|source|\.)$/;
const SHELL = /^(?:ba|z|da|k)?sh$/;
/** Programs whose first argument is one word: a subcommand, or a script's file. */
const TAKES_SUBCOMMAND = /^(?:npm|npx|pnpm|yarn|git|gh|go|cargo|docker|deno|node|python3?|(?:ba|z|da|k)?sh)$/;
const SHELL_VARIABLE = /^(?:\$[A-Z_]+(?=\/|$)|~(?=\/))/;
/** Programs that match no patterns themselves. */
const TAKES_PLAIN_PATHS = /^(?:cat|cp|mv|rm|ls|wc|chmod|head|tail)$/;

export function lintCommandLines(unit: Unit, node: ScriptNode, path: DocumentPath): void {
  const refuse = (key: string, message: string): void =>
    unit.error("bad-command", message, [...path, key], { atKey: true });
  if (node.paths !== undefined && !node.command) return refuse("paths", '"paths" needs "command": use "env"');
  if (node.paths !== undefined && !isValues(node.paths) && !String(node.paths).startsWith("${")) {
    refuse("paths", '"paths" must be a map, such as { PATH: [node_modules/.bin] }');
  }
  for (const key of ["run", "skill", "sandbox"] as const) {
    if (node[key]) refuse(key, `A script with "command" or "setup" has no "${key}": use "run" alone`);
  }
  for (const key of ["setup", "command"] as const) {
    const value = valueAmongText(node[key] ?? "");
    if (value) refuse(key, `${value} would be run as code: give it in "env", or use "run"`);
  }
}

/** A placeholder that is the whole line is meant as code, and the config is the author's own. No other is. */
function valueAmongText(line: string): string | undefined {
  try {
    const parts = parseTemplate(line.trim());
    return lonePlaceholder(parts) ? undefined : parts.filter((part) => typeof part !== "string")
      .find(({ source }) => !/^\$\{\s*config\./.test(source))?.source;
  } catch (error) {
    // It is reported with the other templates.
    if (!(error instanceof TemplateError)) throw error;
  }
}

export function lintCommand(unit: Unit, argv: (string | undefined)[], path: DocumentPath): void {
  const [program = ""] = argv;
  const hasSpace = /\S\s+\S/.test(program.replace(/\$\{[^}]*\}+/g, "_"));
  // A program's path may have a space in it, but then it goes on with a folder's or a file's name.
  const isPath = /^(?:\/|[a-z]:\\|\$\{).*[\\/][^\s\\/]+$/i.test(program) && !/\s[-/]/.test(program);
  if (hasSpace && !isPath && unit.sources.read(program) === undefined) {
    const meant = /[|&;<>*$"'`]/.test(program.replaceAll("${", ""))
      ? `sh, -c, ${JSON.stringify(program)}`
      : [...program.trim().split(/\s+/), ...argv.slice(1)].join(", ");
    const message = `"${program}" would be the name of the program, as no shell splits it: write [${meant}]`;
    return unit.warn("bad-command", message, [...path, 0]);
  }
  if (SHELL_WORD.test(program)) {
    const message =
      `"${program}" is no program, and no shell reads it: use "cwd" or "env", or write [sh, -c, "…"]`;
    return unit.warn("bad-command", message, [...path, 0]);
  }
  if (SHELL.test(program) && argv[1] === "-c" && argv.length > 3 && /^[\w./-]+$/.test(argv[2] ?? "")) {
    const message = `The shell runs only "${argv[2]}", without the words after it: join them into one`;
    return unit.warn("bad-command", message, [...path, 3]);
  }
  lintArguments(unit, argv.map((word = "") => word), path);
  const index = argv.findIndex((word = "") => SHELL_OPERATOR.test(word));
  if (index < 0 || TAKES_OPERATORS.test(program) || argv[index - 1]?.startsWith("-")) return;
  const message = `"${argv[index]}" would be one more argument, as no shell reads it: write [sh, -c, "…"]`;
  unit.warn("bad-command", message, [...path, index]);
}

function lintArguments(unit: Unit, argv: string[], path: DocumentPath): void {
  const [program, first = "", second = ""] = argv;
  const warn = (index: number, message: string): void => unit.warn("bad-command", message, [...path, index]);
  if (SHELL.test(program) && first === "-c") {
    if (!/^\$\{(?:inputs|steps|loop)\.[^{}]+\}$/.test(second.trim())) return;
    return warn(
      2,
      `${second} stays one word, so it can name a program but give it no arguments. To run it as a command line, write command: ${second}`,
    );
  }
  if (
    TAKES_SUBCOMMAND.test(program) && /^[\w-]+ +[^/]+$/.test(first) && unit.sources.read(first) === undefined
  ) {
    const meant = SHELL.test(program) ? `-c, ${first}` : first.split(/ +/).join(", ");
    return warn(1, `"${first}" would be one argument, as no shell splits it: write [${program}, ${meant}]`);
  }
  if (TAKES_OPERATORS.test(program)) return;
  for (const [index, word] of argv.entries()) {
    const [variable] = SHELL_VARIABLE.exec(word) ?? [];
    if (variable) {
      const name = variable === "~" ? "HOME" : variable.slice(1);
      warn(index, `"${variable}" stays as it is, as no shell reads it: write \${env.${name}}`);
    } else if (TAKES_PLAIN_PATHS.test(program) && word.includes("*")) {
      warn(index, `"${word}" would be one file's name, as no shell expands it: write [sh, -c, "…"]`);
    }
  }
}
