// The stand-alone build of `parseArgs`: loading `node:util` for it would cost as much as the rest of a call.
import { parseArgs } from "@pkgjs/parseargs";
import { MaestroError } from "../engine/workflow/errors.ts";
import { own } from "../engine/workflow/json.ts";
import { didYouMean } from "../engine/workflow/suggest.ts";
import type { Command, Flag } from "./command.ts";

/** A command line after its verb. Every flag maps to all the values that it was given; a boolean to none. */
export interface Arguments {
  flags: Map<string, string[]>;
  positionals: string[];
}

type Token =
  | { kind: "option"; index: number; name: string; rawName: string; value?: string }
  | { kind: "positional"; value: string }
  | { kind: "option-terminator" };

export const COMMON_FLAGS: Record<string, Flag> = {
  root: { type: "string", value: "DIR", help: "The project, if not the one around the working directory" },
  help: { type: "boolean", help: "Show this help" },
};

/** A command's own flags, and the `-file` twin of each that takes text. */
export function flagsOf({ flags }: Command): Record<string, Flag> {
  return Object.fromEntries(
    Object.entries(flags).flatMap(([name, flag]): [string, Flag][] => {
      if (flag.type !== "text") return [[name, flag]];
      const help = `Read --${name} from a file, or from stdin with -`;
      return [[name, flag], [`${name}-file`, {
        type: "string",
        value: "FILE",
        multiple: flag.multiple,
        help,
      }]];
    }),
  );
}

export function usageError(command: Command, message: string): MaestroError {
  return new MaestroError(
    "usage",
    message,
    `For example: ${command.example}\nSee "maestro ${command.name} --help"`,
  );
}

/** @throws {MaestroError} If a flag is unknown, or lacks its value. */
export function readArguments(command: Command, args: string[]): Arguments {
  const known = { ...COMMON_FLAGS, ...flagsOf(command) };
  const options = Object.fromEntries(
    Object.entries(known).map((
      [name, { type }],
    ) => [name, { type: type === "boolean" ? "boolean" : "string" }]),
  );
  // Not strict, because free text may well begin with a dash.
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true }) as { tokens: Token[] };
  const parsed: Arguments = { flags: new Map(), positionals: [] };
  let passedThrough = -1;
  for (const token of tokens) {
    if (token.kind === "positional") parsed.positionals.push(token.value);
    if (token.kind !== "option") continue;
    const { value, rawName, index } = token;
    const name = args[index] === "-h" ? "help" : token.name;
    const flag = own(known, name);
    if (!flag && command.passthrough) {
      if (index !== passedThrough) parsed.positionals.push(args[passedThrough = index]);
    } else if (!flag) {
      const hint = didYouMean(
        `--${args[index].replace(/^-+|=.*/gs, "")}`,
        Object.keys(known).map((other) => `--${other}`),
      );
      throw usageError(command, `"${command.name}" has no flag ${args[index].split("=")[0]}${hint}`);
    } else if (flag.type === "boolean") {
      if (value !== undefined) throw usageError(command, `${rawName} takes no value`);
      parsed.flags.set(name, []);
    } else if (
      value === undefined || (value.startsWith("--") && args[index] === rawName && own(known, value.slice(2)))
    ) {
      throw usageError(command, `${rawName} needs a value`);
    } else parsed.flags.set(name, [...parsed.flags.get(name) ?? [], value]);
  }
  return parsed;
}

/** @throws {MaestroError} If the arguments are not what the command's row declares. */
export function checkArguments(command: Command, { flags, positionals }: Arguments): void {
  const refuse = (message: string): never => {
    throw usageError(command, message);
  };
  if (positionals.length && !command.arguments) {
    refuse(`"${command.name}" takes only flags, not "${positionals[0]}"`);
  }
  for (const [name, { type, required, multiple, choices }] of Object.entries(command.flags)) {
    const values = flags.get(name) ?? [];
    const count = values.length + (flags.get(`${name}-file`)?.length ?? 0);
    if (required && !count) refuse(`"${command.name}" needs --${name}`);
    if (count > 1 && !multiple) refuse(`--${name} was given more than once`);
    for (const value of values) {
      if (type === "number" && (!value.trim() || !isFinite(Number(value)))) {
        refuse(`--${name} needs a number, not "${value}"`);
      }
      if (choices && !choices.includes(value)) {
        refuse(`--${name} must be one of ${choices.join(", ")}, not "${value}"`);
      }
    }
  }
}
