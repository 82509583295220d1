/**
 * What a tool call comes to in this project: which files it touches, and which calls of Maestro it makes.
 *
 * @module
 */
import { resolve } from "pathe";
import { asciiSlugOf } from "../../engine/store/slugs.ts";
import type { ToolCall } from "../harnesses/events.ts";
import { parseEitherShell, parsePowerShell, parseShell, programOf, type ShellLine } from "./shell.ts";
import type { Hook } from "./firing.ts";

/** A call of Maestro, through the shell or MCP. A flag with no value maps to `""`. */
export interface EngineCall {
  verb: string;
  flags: Map<string, string>;
  /** Where `cd` or `--root` sends it, if anywhere. */
  folder?: string;
}

export interface ToolUse extends ToolCall {
  /** Absolute paths. */
  reads: string[];
  writes: string[];
  shell?: ShellLine;
  engineCalls: EngineCall[];
  /** Makes one of its path arguments absolute. */
  resolve(path: string): string;
}

export function toolUseOf({ event, project }: Hook, call: ToolCall): ToolUse {
  const absolute = (path: string): string => resolve(project.root, event.cwd ?? ".", path);
  const shell = call.command === undefined ? undefined : parserFor(call.name)(call.command);
  const engineCalls = shell ? engineCallsIn(shell, absolute(".")) : mcpCallsIn(call);
  for (const { flags } of engineCalls) {
    if (flags.has("slug")) flags.set("slug", asciiSlugOf(flags.get("slug")!));
  }
  return {
    ...call,
    shell,
    reads: (call.reads ?? []).map(absolute),
    writes: (shell?.targets ?? call.writes ?? []).map(absolute),
    engineCalls,
    resolve: absolute,
  };
}

/** On Windows, some harnesses call their shell tool "Bash" whichever shell it is. */
function parserFor(tool: string): (line: string) => ShellLine {
  if (tool.toLowerCase() === "powershell") return parsePowerShell;
  return Deno.build.os === "windows" ? parseEitherShell : parseShell;
}

function mcpCallsIn({ name, input = {} }: ToolCall): EngineCall[] {
  const tool = /^mcp__maestro__(\w+)$/.exec(name)?.[1];
  if (!tool) return [];
  const given = Object.entries(input).filter(([, value]) => value !== false);
  const flags = new Map(given.map(([key, value]) => [key, typeof value === "string" ? value : ""]));
  return [{ verb: tool.replaceAll("_", "-"), flags }];
}

function engineCallsIn({ commands }: ShellLine, cwd: string): EngineCall[] {
  let folder: string | undefined;
  const towards = (path: string): string =>
    resolve(folder ?? cwd, path.replace(/^~(?=\/|$)/, () => Deno.env.get("HOME") ?? "/"));
  return commands.flatMap((words) => {
    if (/^(?:cd|set-location)$/i.test(words[0])) folder = towards(words[1] ?? "~");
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
