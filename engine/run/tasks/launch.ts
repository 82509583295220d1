/**
 * What a script or built-in step runs.
 *
 * @module
 */
import { join } from "pathe";
import { shellQuote } from "../../base/text.ts";
import { isValues, mapValues, type Values } from "../../base/json.ts";
import {
  type BuiltinNode,
  commandChecksOf,
  DEFAULTS,
  type ScriptNode,
  type Tier,
} from "../../workflow/plan.ts";
import { argvOfLines } from "../../workflow/templates/command_line.ts";
import { renderArgv } from "../../workflow/templates/shell.ts";
import { type Lookup, renderText, renderValue, toText } from "../../workflow/templates/template.ts";
import type { ScriptAction } from "../actions.ts";
import { lookupAt } from "../lookup.ts";
import { conceal } from "../redact.ts";
import type { Run } from "../run.ts";
import { locate, type Place } from "../scope.ts";

/** What a script runs that has `setup` or `command` in place of `run`. */
export interface CommandLines {
  setup?: string;
  command?: string;
  paths: Record<string, string[]>;
}

/** A script, ready to start. It holds values from the environment, so it is never stored or printed. */
export interface Launch {
  slug: string;
  step: string;
  token: string;
  argv: string[];
  /** These are run, if there are any, and `argv` only describes them. */
  lines?: CommandLines;
  /** Relative to the project, unless the author made it absolute. */
  cwd: string;
  env: Record<string, string>;
  stdin?: string;
  /** Seconds. */
  timeout: number;
  sandbox: boolean;
  /** It only looks, as a check or a poll does, so running it twice does no harm. */
  repeatable: boolean;
  skill?: string;
}

/** A built-in, ready to call. */
export interface BuiltinCall {
  step: string;
  token: string;
  call: string;
  args: Values;
  /** The file that holds the step. */
  workflow: string;
  tier: Tier;
  timeout?: number;
}

/** A step or, while its result waits for a command check, that check as a script in its place. */
export function workAt(run: Run, step: string): Place {
  const place = locate(run, step);
  const checking = run.entry(step)?.checking;
  return checking === undefined ? place : { ...place, node: commandChecksOf(place.node)[checking] };
}

/** A relative folder starts at the step's worktree, if it has one. Empty for the project's root. */
function folderOf(run: Run, step: string, cwd: string): string {
  const { path, prefix } = run.entry(step)!.worktree ?? {};
  const worktree = prefix ? join(path!, prefix) : path;
  return !worktree || /^(?:\/|[a-z]:[\\/])/i.test(cwd) ? cwd : cwd ? `${worktree}/${cwd}` : worktree;
}

function linesOf({ run, setup, command, paths = {} }: ScriptNode, lookup: Lookup): CommandLines | undefined {
  if (run) return undefined;
  const folders = renderValue(paths, lookup);
  return {
    setup: setup && renderText(setup, lookup),
    command: command && renderText(command, lookup),
    paths: mapValues(isValues(folders) ? folders : {}, (list) => [list].flat().map(toText).filter(Boolean)),
  };
}

function argvOf(node: ScriptNode, lookup: Lookup, shown = (text: string): string => text): string[] {
  const lines = linesOf(node, lookup);
  return lines
    ? argvOfLines([lines.setup ?? "", lines.command ?? ""].filter((line) => line.trim()).map(shown))
    : renderArgv(node.run!, lookup).map(shown);
}

export function launchOf(run: Run, step: string): Launch {
  const place = workAt(run, step) as Place<ScriptNode>;
  const { cwd = "", env = {}, stdin, timeout = DEFAULTS.scriptTimeout, sandbox, skill } = place.node;
  const lookup = lookupAt(run, place, { expandEnv: true });
  const input = stdin === undefined ? undefined : renderValue(stdin, lookup);
  return {
    slug: run.state.slug,
    step,
    token: run.entry(step)!.token!,
    argv: argvOf(place.node, lookup),
    lines: linesOf(place.node, lookup),
    cwd: folderOf(run, step, renderText(cwd, lookup)) || ".",
    env: mapValues(env, (template) => renderText(template, lookup)),
    stdin: typeof input === "string" ? input : JSON.stringify(input),
    timeout,
    sandbox: sandbox === true,
    repeatable: place.node.poll !== undefined || run.entry(step)!.checking !== undefined,
    skill,
  };
}

export function builtinCallOf(run: Run, step: string): BuiltinCall {
  const place = locate(run, step) as Place<BuiltinNode>;
  const { call, with: templates = {}, timeout } = place.node;
  const args = renderValue(templates, lookupAt(run, place, { expandEnv: true })) as Values;
  const { file: workflow, tier } = place.scope.workflow;
  return { step, token: run.entry(step)!.token!, call, args, workflow, tier, timeout };
}

/** The step as the lead and the harness's permission rules see it. */
export function scriptAction(run: Run, step: string, brief = false): ScriptAction {
  const place = workAt(run, step) as Place<ScriptNode | BuiltinNode>;
  const { node } = place;
  const lookup = lookupAt(run, place);
  const token = run.entry(step)!.token!;
  const argv = node.type === "script"
    ? argvOf(node, lookup, (text) => conceal(run, text))
    : ["maestro", "builtin", node.call];
  const cwd = node.type === "script" && folderOf(run, step, renderText(node.cwd ?? "", lookup));
  const address = ["--slug", run.state.slug, ...brief ? [] : ["--step", step], "--token", token];
  const command = servedLine(run, ["maestro", "exec", ...address, "--", ...spelledFor(run, argv)]);
  const timeout = node.timeout ?? DEFAULTS.scriptTimeout;
  return {
    action: "run_script",
    step,
    token,
    argv,
    timeout,
    ...(cwd && { cwd }),
    ...(brief && needsFreeHands(run, step) && { outside_sandbox: true }),
    command,
  };
}

/**
 * A served built-in writes to git, a sandboxed script starts a sandbox of its own, and a setup command needs the
 * network and the caches in the home folder.
 */
export function needsFreeHands(run: Run, step: string): boolean {
  const place = workAt(run, step);
  const { node } = place;
  if (node.type !== "script") return node.type === "builtin" && node.served === true;
  return node.sandbox === true || Boolean(linesOf(node, lookupAt(run, place))?.setup?.trim());
}

const PLAIN_WORD = /^[\w@%+:,./-][\w@%+=:,./-]*$/;

/** PowerShell also makes something of `@a`, `a,b` and `-a.b`. */
const PLAIN_IN_POWERSHELL = /^(?:-[\w-]+|[\w./][\w@%+=:./-]*)$/;

/** Words as a POSIX shell must be given them. */
export function commandLine(words: string[], plain: RegExp = PLAIN_WORD): string {
  return words.map((word) => plain.test(word) ? word : shellQuote(word)).join(" ");
}

function isOnWindows({ world }: Run): boolean {
  return world.env("OS") === "Windows_NT";
}

/** A command for an agent. On Windows, nothing says whether its shell is PowerShell or Git Bash, so both read it. */
function servedLine(run: Run, words: string[]): string {
  return commandLine(words, isOnWindows(run) ? PLAIN_IN_POWERSHELL : PLAIN_WORD);
}

/**
 * An argv without what no quoting gets past every shell of Windows. PowerShell 5.1 drops double quotes, and takes
 * curly ones for straight; a batch file reads `&`, `%` and the like again; Git Bash rewrites what looks like an
 * absolute path. These are written as in a URL, and an empty word as `%00`. It is compared, never run.
 */
export function escapeArgv(argv: string[]): string[] {
  const fragile = /[\p{Cc}"'‘-„\\%!&|<>^]|(?<=^|^-\w|[=:,;@])\//gu;
  const escape = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `%${byte.toString(16).padStart(2, "0")}`).join(
      "",
    );
  return argv.map((word) => (word || "\0").replace(fragile, escape));
}

function spelledFor(run: Run, argv: string[]): string[] {
  return isOnWindows(run) ? escapeArgv(argv) : argv;
}
