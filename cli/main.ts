import { describeError, EXIT_CODES, MaestroError } from "../engine/base/errors.ts";
import { writeAll, writeError } from "../engine/store/disk.ts";

import { runCommand } from "./call.ts";
import { type Command, SLUG } from "../engine/runtime/command.ts";
import { readArguments, readSlugs } from "./flags.ts";
import { enterProject } from "./relaunch.ts";
import { HARNESS_COMMANDS } from "./table/harness.ts";
import { LANGUAGE_COMMANDS } from "./table/language.ts";
import { PROTOCOL_COMMANDS } from "./table/protocol.ts";

/** The verbs whose start-up time matters most. The rest of the table is loaded only for the others. */
const FREQUENT_COMMANDS = [...PROTOCOL_COMMANDS, ...HARNESS_COMMANDS, ...LANGUAGE_COMMANDS];

const DEBUGGING = Boolean(Deno.env.get("MAESTRO_DEBUG"));
// No trace is shown otherwise, and making one for each missing file takes time.
if (!DEBUGGING) Error.stackTraceLimit = 0;

const print = (line: string): void => say(Deno.stdout, line);
const warn = (line: string): void => say(Deno.stderr, line);

function say(stream: Pick<Deno.FsFile, "writeSync">, line: string): void {
  try {
    writeAll(stream, `${line}\n`);
  } catch (cause) {
    // A reader that has left, as `head` does, must neither cut the work short nor change the exit code.
    if (stream === Deno.stdout && !(cause instanceof Deno.errors.BrokenPipe)) {
      throw writeError("stdout", cause);
    }
  }
}

async function commands(): Promise<readonly Command[]> {
  return (await import("./commands.ts")).COMMANDS;
}

async function commandNamed(verb: string): Promise<Command> {
  return FREQUENT_COMMANDS.find(({ name }) => name === verb) ??
    (await import("./commands.ts")).findCommand(verb);
}

/** Gives the exit code. */
async function main(words: string[]): Promise<number> {
  // `--root` may come before the verb.
  const verbAt = words[0] === "--root" ? 2 : words[0]?.startsWith("--root=") ? 1 : 0;
  const verb = words.at(verbAt);
  const rest = [...words.slice(0, verbAt), ...words.slice(verbAt + 1)];
  if (verb === "--version" || verb === "-V" || verb === "version") {
    print(`maestro ${(await import("./version.ts")).VERSION}`);
    return 0;
  }
  if (verb === undefined || verb === "help" || verb === "--help" || verb === "-h") {
    const { helpOf, overview } = await import("./help.ts");
    const topic = words.at(verbAt + 1);
    print(topic && topic !== "agents" ? helpOf(await commandNamed(topic)) : overview(topic === "agents"));
    return 0;
  }

  const command = await commandNamed(verb);
  const args = readArguments(command, rest);
  if (args.flags.has("help")) {
    print((await import("./help.ts")).helpOf(command));
    return 0;
  }
  await readSlugs(command, args);
  const slug = args.flags.get("slug")?.at(-1) ?? (command.flags.slug === SLUG ? "" : undefined);
  const roots = args.flags.get("root") ?? [];
  // A harness allows a safe verb with any flags after it, so there `--root` must not lead out of the project.
  const confined = command.safe === true && roots.length > (verbAt ? 1 : 0);
  const place = await enterProject(roots.at(-1), slug, confined);
  if (typeof place === "number") return place;
  return await runCommand(command, args, { ...place, commands, print, warn, ownsStdin: true });
}

function fail(error: unknown): number {
  warn(describeError(error).replace(/^(?:error: )?/, "error: "));
  if (DEBUGGING) console.error(error);
  return EXIT_CODES[error instanceof MaestroError ? error.kind : "usage"];
}

// Not called directly: an exception under this file's top level, even one that is caught, has V8 parse it all again.
// Exiting spares Deno its tidying up. It saves its code cache in any call that imports a file, as `init` does.
Promise.resolve(Deno.args).then(main).catch(fail).then(Deno.exit);
