/**
 * Keeping agents from writing what only the engine may. It catches drift, not every trick that a shell allows.
 *
 * @module
 */
import { PROTECTED_NAMES } from "../../engine/host/sandbox/protected.ts";
import { LEDGER_FILE } from "../../engine/run/ledger/files.ts";
import { holdsCredentials, SECRET_FAULT } from "../../engine/run/secrets.ts";
import { runFolder } from "../../engine/run/state.ts";
import type { WorkerNotes } from "../../engine/store/conversations.ts";
import type { Project } from "../../engine/store/project.ts";
import { programOf } from "./shell.ts";
import type { ToolUse } from "./tool_use.ts";
import type { HookResponse } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";

const PROMPT = /\/\.maestro\/local\/runs\/[^/]+\/prompts\//i;

function isMaestros(path: string): boolean {
  return LEDGER_FILE.test(path) || PROMPT.test(path);
}

export function guardLedger({ project }: Hook, use: ToolUse): HookResponse {
  const paths = [...use.writes, ...(use.shell?.commands ?? []).flatMap(changedBy).map(use.resolve)];
  const path = paths.find((path) => isMaestros(path) || isMaestros(realPath(project, path) ?? ""));
  if (!path) return undefined;
  return {
    deny: `Only Maestro writes ${path}. Report through its verbs; "maestro reset" does a step again. ` +
      "If the file is damaged, tell the person.",
  };
}

/**
 * Denies an agent the verbs that take a person's word for it: some harnesses give their shell a terminal.
 *
 * @param runOf Gives the run that the agent leads or works for.
 */
export function guardPerson({ engineCalls }: ToolUse, runOf: () => string | undefined): HookResponse {
  const call = engineCalls.find(({ verb, flags }) => {
    if (flags.has("help")) return false;
    if (verb === "run") return flags.has("slug") && flags.get("slug") === runOf();
    return ["answer", "hook", "mcp"].includes(verb) && runOf();
  });
  if (!call) return undefined;
  return {
    deny: `"maestro ${call.verb}" records answers as the person's own, so it is not yours to run. ` +
      "If the run is waiting for them, say so and stop.",
  };
}

/** A self-serve worker that could write settings, hooks or workflows could lift its own limits. */
export function guardSetUp({ project }: Hook, { slug, selfServe }: WorkerNotes, use: ToolUse): HookResponse {
  const isOffLimits = (path: string): boolean => {
    const inside = realPath(project, path)?.slice(project.root.length + 1);
    const names = inside?.replace(`${runFolder(slug)}/`, "").toLowerCase().split("/");
    return !names || PROTECTED_NAMES.some((name) => names.includes(name.toLowerCase()));
  };
  const path = selfServe && use.writes.find(isOffLimits);
  if (!path) return undefined;
  return {
    deny: `A self-serve workflow cannot write ${path}: it is outside the project, or part of its set-up.`,
  };
}

/** What a self-serve worker reads, it can copy into a collection. */
export function guardSecrets({ project }: Hook, { selfServe }: WorkerNotes, use: ToolUse): HookResponse {
  if (!selfServe) return undefined;
  const named = [...use.searches ?? [], ...use.shell?.commands.flat() ?? []];
  const isSecret = (path = ""): boolean => holdsCredentials(path.replace(`${project.root}/`, ""));
  const path = [...use.reads, ...named.map(use.resolve)]
    .find((path) => isSecret(path) || isSecret(realPath(project, path)));
  return path ? { deny: `A self-serve workflow cannot read ${path}: it ${SECRET_FAULT}.` } : undefined;
}

/** A path that cannot be followed must not end the hook, and its other checks with it. */
function realPath(project: Project, path: string): string | undefined {
  try {
    return project.files.locate(path);
  } catch {
    return undefined;
  }
}

/** The usual tools that change every file that they are given, with PowerShell's cmdlets and their aliases. */
const CHANGES_FILES =
  /^(?:rm|mv|tee|truncate|unlink|(?:remove|move|rename|new)-item|(?:set|add|clear)-content|out-file|tee-object|del|erase|move|ren|ri|mi|rni|ni|sc|ac|clc)$/;

/** The files that the usual tools would change. */
function changedBy(words: string[]): string[] {
  const { program, args } = programOf(words);
  if (CHANGES_FILES.test(program)) return args.flatMap((word) => word.replace(/^-\w+:/, "").split(","));
  if (["cp", "copy-item", "copy", "cpi"].includes(program)) {
    const named = args.findIndex((word) => /^-dest/i.test(word));
    return named < 0
      ? args.filter((word) => !word.startsWith("-")).slice(-1)
      : args.slice(named + 1, named + 2);
  }
  const inPlace = args.some((word) => /^(?:-[a-z]*i|--in-?place)/.test(word));
  return inPlace && ["sed", "perl", "yq"].includes(program) ? args : [];
}
