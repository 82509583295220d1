// `parseArgs` is not used: loading it, from `node:util` or from npm, costs as much as the rest of a call.
import { MaestroError } from "../engine/base/errors.ts";
import { own } from "../engine/base/json.ts";
import { didYouMean } from "../engine/base/suggest.ts";
import type { Command, Flag } from "../engine/runtime/command.ts";
import { slugOf } from "../engine/store/slugs.ts";

/** A command line after its verb. Every flag maps to all the values that it was given; a boolean to none. */
export interface Arguments {
  flags: Map<string, string[]>;
  positionals: string[];
}

export const COMMON_FLAGS: Record<string, Flag> = {
  root: { type: "string", value: "DIR", help: "The project, if not the one around the working directory" },
  help: { type: "boolean", help: "Show this help" },
};

/** A command's own flags, and the `-file` twin of each that takes text. */
function flagsOf({ flags }: Command): Record<string, Flag> {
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

function usageError(command: Command, message: string): MaestroError {
  return new MaestroError(
    "usage",
    message,
    `For example: ${command.example}\nSee "maestro ${command.name} --help"`,
  );
}

/** @throws {MaestroError} If a flag is unknown, or lacks its value. */
export function readArguments(command: Command, args: string[]): Arguments {
  const known = { ...COMMON_FLAGS, ...flagsOf(command) };
  const parsed: Arguments = { flags: new Map(), positionals: [] };
  for (let index = 0; index < args.length; index++) {
    const word = args[index];
    if (word === "--") return { ...parsed, positionals: parsed.positionals.concat(args.slice(index + 1)) };
    const [, name = "", inline] = /^--([^=]+)(?:=(.*))?$/s.exec(word === "-h" ? "--help" : word) ?? [];
    const flag = own(known, name);
    if (!flag && (command.passthrough || !/^-./s.test(word))) parsed.positionals.push(word);
    else if (!flag) {
      const hint = didYouMean(
        `--${word.replace(/^-+|=.*/gs, "")}`,
        Object.keys(known).map((other) => `--${other}`),
      );
      throw usageError(command, `"${command.name}" has no flag ${word.split("=")[0]}${hint}`);
    } else if (flag.type === "boolean") {
      if (inline !== undefined) throw usageError(command, `--${name} takes no value`);
      parsed.flags.set(name, []);
    } else {
      // Free text may well begin with a dash, so only a known flag counts as the next one.
      const value = inline ?? args.at(++index);
      if (
        value === undefined || (inline === undefined && value.startsWith("--") && own(known, value.slice(2)))
      ) {
        throw usageError(command, `--${name} needs a value`);
      }
      parsed.flags.set(name, [...parsed.flags.get(name) ?? [], value]);
    }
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
  for (
    const [name, { type, required, requiredWithout, multiple, choices }] of Object.entries(command.flags)
  ) {
    const values = flags.get(name) ?? [];
    const count = values.length + (flags.get(`${name}-file`)?.length ?? 0);
    if (!count && (required || (requiredWithout && !flags.has(requiredWithout)))) {
      refuse(
        `"${command.name}" needs --${name}`,
      );
    }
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

/** Replaces each name of a run with its slug, so that `--slug PROJ-123` finds `proj-123`. */
export async function readSlugs(command: Command, { flags }: Arguments): Promise<void> {
  for (const [name, values] of flags) {
    if (own(command.flags, name)?.value !== "SLUG") continue;
    flags.set(name, await Promise.all(values.map(slugOf)));
  }
}
