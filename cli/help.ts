import type { Command, Flag } from "../engine/runtime/command.ts";
import { COMMANDS } from "./commands.ts";
import { COMMON_FLAGS } from "./flags.ts";

export const GROUPS: Command["group"][] = ["Set up", "Run", "Report", "Inspect", "History", "Author"];

/** The verbs that a person types or, with `forAgents`, those that only an agent or its harness calls. */
export function overview(forAgents = false): string {
  const listed = COMMANDS.filter((command) => Boolean(command.forAgents) === forAgents);
  const groups = GROUPS.flatMap((group) => {
    const commands = listed.filter((command) => command.group === group);
    if (!commands.length) return [];
    const rows = commands.map(({ name, summary }) => [name, summary]);
    return `${group}\n${columns(rows, Math.max(...listed.map(({ name }) => name.length)))}`;
  });
  return [
    "Maestro runs a workflow one action at a time, for a coding agent or a terminal.",
    "Usage: maestro [--root DIR] VERB [FLAGS]",
    ...groups,
    forAgents
      ? '"maestro VERB --help" shows the flags and an example.'
      : 'Start with "maestro install". "maestro VERB --help" shows the flags and an example.\n' +
        '"maestro help agents" lists the verbs that only an agent uses, such as next and complete.',
  ].join("\n\n");
}

export function usageOf({ name, flags, arguments: positionals }: Command): string {
  const required = Object.entries(flags).filter(([, flag]) => flag.required).map(([key, flag]) =>
    spell(key, flag)
  );
  const optional = Object.values(flags).some((flag) => !flag.required);
  return ["maestro", name, ...required, optional && "[FLAGS]", positionals].filter(Boolean).join(" ");
}

export function flagRows(flags: Record<string, Flag>): string[][] {
  return Object.entries(flags).map(([name, flag]) => [
    spell(name, flag),
    flag.help + (flag.multiple ? " (repeatable)" : "") +
    (flag.type === "text" ? ` (or --${name}-file${flag.value === "NAME=VALUE" ? " NAME=FILE" : ""})` : ""),
  ]);
}

export function helpOf(command: Command): string {
  const rows = flagRows({ ...command.flags, ...COMMON_FLAGS });
  return [
    command.summary,
    `Usage: ${usageOf(command)}`,
    command.details,
    `Flags\n${columns(rows, Math.max(...rows.map(([flag]) => flag.length)))}`,
    `Example\n  ${command.example}`,
  ].filter(Boolean).join("\n\n");
}

function spell(name: string, { type, value, choices }: Flag): string {
  if (type === "boolean") return `--${name}`;
  return `--${name} ${choices?.join("|") ?? value ?? (type === "number" ? "N" : "TEXT")}`;
}

function columns(rows: string[][], width: number): string {
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}
