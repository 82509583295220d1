/**
 * A tool call of any harness, in terms of what it does.
 *
 * @module
 */
import { resolve } from "pathe";
import { isValues, own, type Values } from "../../engine/base/json.ts";
import { parseShell, programOf, type ShellLine } from "./shell.ts";
import type { Hook } from "./wire.ts";

/** A call of Maestro, through the shell or MCP. A flag with no value maps to `""`. */
export interface EngineCall {
  verb: string;
  flags: Map<string, string>;
  /** Where `cd` or `--root` sends it, if anywhere. */
  folder?: string;
}

export interface ToolUse {
  name: string;
  input: Values;
  /** Absolute paths. */
  reads: string[];
  writes: string[];
  shell?: ShellLine;
  engineCalls: EngineCall[];
  /** Makes one of its path arguments absolute. */
  resolve(path: string): string;
}

const WRITERS = ["Write", "Edit", "MultiEdit", "NotebookEdit", "StrReplace", "Delete"];
const SHELLS = ["Bash", "PowerShell", "Shell"];
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** Codex also takes a patch as a shell command. */
const PATCH_COMMAND = /^apply_patch <<'(\w+)'\n(?:(?!\1\n).*\n)*\1\n?$/;

export function toolUseOf({ payload, project }: Hook): ToolUse {
  const input = isValues(payload.tool_input) ? payload.tool_input : {};
  const absolute = (path: string): string => resolve(project.root, payload.cwd ?? ".", path);
  const name = payload.tool_name ?? "";
  const use: ToolUse = { name, input, reads: [], writes: [], engineCalls: [], resolve: absolute };
  const path = input.file_path ?? input.notebook_path ?? input.path;
  const command = typeof input.command === "string" ? input.command : "";
  const mcpTool = /^mcp__maestro__(\w+)$/.exec(name)?.[1];

  if (name === "apply_patch" || (SHELLS.includes(name) && PATCH_COMMAND.test(command))) {
    const writes = Array.from(command.matchAll(PATCHED_FILE), ([, file]) => absolute(file.trim()));
    return { ...use, name: "apply_patch", writes };
  }
  if (SHELLS.includes(name)) {
    const shell = parseShell(command);
    const engineCalls = engineCallsIn(shell, absolute("."));
    return { ...use, shell, writes: shell.targets.map(absolute), engineCalls };
  }
  if (mcpTool) {
    const given = Object.keys(input).filter((key) => own(input, key) !== false);
    const flags = new Map(given.map((key) => [key, typeof input[key] === "string" ? input[key] : ""]));
    return { ...use, engineCalls: [{ verb: mcpTool.replaceAll("_", "-"), flags }] };
  }
  if (typeof path !== "string") return use;
  if (name === "Read") return { ...use, reads: [absolute(path)] };
  return WRITERS.includes(name) ? { ...use, writes: [absolute(path)] } : use;
}

function engineCallsIn({ commands }: ShellLine, cwd: string): EngineCall[] {
  let folder: string | undefined;
  const towards = (path: string): string =>
    resolve(folder ?? cwd, path.replace(/^~(?=\/|$)/, () => Deno.env.get("HOME") ?? "/"));
  return commands.flatMap((words) => {
    if (words[0] === "cd") folder = towards(words[1] ?? "~");
    const call = engineCallOf(words);
    const root = call?.flags.get("root");
    return call ? { ...call, folder: root ? towards(root) : folder } : [];
  });
}

export function engineCallOf(words: string[]): EngineCall | undefined {
  const { program, args } = programOf(words);
  if (program !== "maestro") return undefined;
  const flags = new Map<string, string>();
  const positionals: string[] = [];
  for (let index = 0; index < args.length && args[index] !== "--"; index++) {
    const [, name, value] = /^--([\w-]+)(?:=(.*))?$/s.exec(args[index]) ?? [];
    if (!name) positionals.push(args[index]);
    else flags.set(name, value ?? (args[index + 1]?.startsWith("--") === false ? args[++index] : ""));
  }
  return { verb: positionals[0] ?? "", flags };
}
