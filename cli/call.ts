import { resolve } from "pathe";
import { exists, isDrivenIn, owningCheckout, type Project } from "../engine/store/project.ts";
import { Driver } from "../engine/runtime/driver.ts";
import type { Call, Command } from "../engine/runtime/command.ts";
import { PACK_MANIFEST } from "../engine/workflow/sources.ts";
import { type Arguments, checkArguments } from "./flags.ts";
import { openProject } from "./project.ts";

/** Where a call is made from, and where its output goes. */
export interface CallContext {
  project: Project;
  cwd: string;
  commands: Call["commands"];
  print(line: string): void;
  warn(line: string): void;
  /** Whether stdin is the user's. Without it, `-` names no input and nobody can be asked anything. */
  ownsStdin?: boolean;
  signal?: AbortSignal;
  /** Lets a long-lived caller keep runs in memory between calls. */
  drivers?: Map<string, Driver>;
}

/** These compile nothing, and the runtime loads the packs itself if one of them reaches a built-in. */
const PER_STEP_VERBS = /^(?:next|wait|exec|fail|status|todo|note|hook)$|^(?:complete|gate|interview)/;

/** These only read workflows, and so also work in a team pack's own folder. */
const AUTHORING_VERBS = /^(?:validate|test|graph|convert|simulate)$/;

/** Checks a command's arguments, reads its `-file` flags and runs it. Gives the exit code. */
export async function runCommand(command: Command, args: Arguments, setting: CallContext): Promise<number> {
  checkArguments(command, args);
  for (const [name, flag] of Object.entries(command.flags)) {
    if (flag.type !== "text") continue;
    for (const path of args.flags.get(`${name}-file`) ?? []) {
      args.flags.set(name, [
        ...args.flags.get(name) ?? [],
        await (await import("./flag_file.ts")).readFlagFile(name, flag, path, setting),
      ]);
    }
  }
  if (!PER_STEP_VERBS.test(command.name)) await setting.project.loadPacks();
  const call = callOf(args, setting);
  const isInPack = AUTHORING_VERBS.test(command.name) && !call.has("scaffold") && !call.has("from-run") &&
    exists(`${setting.cwd}/${PACK_MANIFEST}`);
  const handler = await command.load();
  return await handler(
    isInPack ? await (await import("./install/team_packs/inside_pack.ts")).insidePack(call) : call,
  ) ?? 0;
}

function callOf({ flags, positionals }: Arguments, setting: CallContext): Call {
  const { project, cwd } = setting;
  return {
    positionals,
    project,
    cwd,
    get interactive(): boolean {
      return setting.ownsStdin === true && Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
    },
    signal: setting.signal,
    has: (flag) => flags.has(flag),
    text: (flag) => flags.get(flag)?.[0],
    texts: (flag) => flags.get(flag) ?? [],
    number: (flag) => flags.has(flag) ? Number(flags.get(flag)![0]) : undefined,
    path: (argument) => project.files.nameOf(resolve(cwd, argument)),
    async driver(named): Promise<Driver> {
      const slug = named ?? flags.get("slug")?.[0] ?? await (await import("./only_run.ts")).onlyRun(project);
      const driver = setting.drivers?.get(slug) ?? new Driver(ownerOf(project, slug), slug);
      setting.drivers?.set(slug, driver);
      return driver;
    },
    commands: setting.commands,
    print: (value) => setting.print(typeof value === "string" ? value : JSON.stringify(value)),
    warn: setting.warn,
  };
}

/** In a worktree that git or a harness made, a run that is being driven from the main checkout stays there. */
function ownerOf(project: Project, slug: string): Project {
  const main = isDrivenIn(project.root, slug) ? undefined : owningCheckout(project.root);
  return main && isDrivenIn(main, slug) ? openProject(main) : project;
}
