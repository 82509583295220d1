import type { Command, Flag } from "../engine/runtime/command.ts";
import { COMMANDS } from "./commands.ts";
import { COMMON_FLAGS } from "./flags.ts";

export const GROUPS: Command["group"][] = ["Set up", "Run", "Report", "Inspect", "History", "Author"];

export function overview(): string {
  const groups = GROUPS.map((group) => {
    const commands = COMMANDS.filter((command) => command.group === group);
    const rows = commands.map(({ name, summary }) => [name, summary]);
    return `${group}\n${columns(rows, Math.max(...COMMANDS.map(({ name }) => name.length)))}`;
  });
  return [
    "Maestro runs a workflow one action at a time, for a coding agent or a terminal.",
    "Usage: maestro [--root DIR] VERB [FLAGS]",
    ...groups,
    'Start with "maestro init". "maestro VERB --help" shows the flags and an example.',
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
