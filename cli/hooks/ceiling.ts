/**
 * Holding a worker to its step's `tools`.
 *
 * @module
 */
import { resolve } from "pathe";
import type { WorkerNotes } from "../../engine/store/conversations.ts";
import { own } from "../../engine/base/json.ts";
import { SKILL_FOLDERS } from "../../engine/workflow/sources.ts";
import { type EngineCall, engineCallOf, type ToolUse } from "./tool_use.ts";
import { HARNESSES } from "../harnesses/all.ts";
import type { HookResponse } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";

/** Other names for the same power: the JSON dialect's, and those of the harnesses. All in lower case. */
const SAME_AS: Record<string, string[]> = Object.assign({
  read_file: ["read"],
  write_file: ["write", "edit"],
  list_files: ["glob"],
  exec: ["bash"],
  mcp__maestro__ask_knowledge_base: ["ask_knowledge_base"],
}, ...Object.values(HARNESSES).map(({ hooks }) => hooks.toolNames));

/**
 * Some harnesses read, list and search only through the shell. Each of these programs counts as that tool, unless
 * an argument would make it write or launch something.
 */
const LOOKERS: Record<string, { tool: string; unless?: RegExp }> = {
  cat: { tool: "read" },
  head: { tool: "read" },
  tail: { tool: "read" },
  nl: { tool: "read" },
  wc: { tool: "read" },
  ls: { tool: "glob" },
  find: { tool: "glob", unless: /^-(?:exec|ok|delete|fprint|fls)/ },
  grep: { tool: "grep", unless: /^--(?:filter|pager|view|config|save-config|query)|^-\w*Q|^---/ },
  rg: { tool: "grep", unless: /^--(?:pre|hostname-bin)/ },
  "get-content": { tool: "read" },
  "get-childitem": { tool: "glob" },
  "select-string": { tool: "grep" },
};

export function holdToCeiling({ project }: Hook, worker: WorkerNotes, use: ToolUse): HookResponse {
  const { tools } = worker;
  if (!tools || new Ceiling(project.root, worker, use).admits()) return undefined;
  const search = tools.includes("ask_knowledge_base")
    ? ` For ask_knowledge_base, run: maestro collections search 'WORDS'.`
    : "";
  return {
    deny: `Step "${worker.step}" may use only these tools: ${tools.join(", ") || "(none)"}. ` +
      `It may also read its prompt and skill, and write its own files.${search} ` +
      'If that is not enough, end with {"fail": "the reason"}.',
  };
}

function powersOf(name: string): string[] {
  return own(SAME_AS, name.toLowerCase()) ?? [name.toLowerCase()];
}

class Ceiling {
  readonly #powers: Set<string>;

  constructor(readonly root: string, readonly worker: WorkerNotes, readonly use: ToolUse) {
    this.#powers = new Set(worker.tools!.flatMap(powersOf));
  }

  admits(): boolean {
    const { name, alwaysAllowed, skill, reads, writes, shell, engineCalls } = this.use;
    if (this.#names(name) || alwaysAllowed) return true;
    if (skill) return skill === this.worker.skill;
    if (shell) {
      return shell.plain && this.#mayWrite(writes) && shell.commands.every((words) => this.#mayRun(words));
    }
    if (engineCalls.length) return engineCalls.every(isCheck);
    if (reads.length) return reads.every((path) => this.#mayRead(path));
    return writes.length > 0 && writes.every((path) => this.#isArtifact(path));
  }

  #names(tool: string): boolean {
    const server = /^mcp__.+?(?=__)/.exec(tool.toLowerCase())?.[0] ?? "";
    return [...powersOf(tool), server, `${server}__*`].some((power) => this.#powers.has(power));
  }

  #isArtifact(path: string): boolean {
    return this.worker.artifacts.some((artifact) => resolve(this.root, artifact) === path);
  }

  #mayWrite(paths: string[]): boolean {
    return this.#powers.has("write") || paths.every((path) => this.#isArtifact(path));
  }

  #mayRead(path: string): boolean {
    const { slug, token, skill } = this.worker;
    return this.#isArtifact(path) || path.endsWith(`/runs/${slug}/prompts/${token}.md`) ||
      SKILL_FOLDERS.some((folder) => skill && path.startsWith(`${this.root}/${folder}/${skill}/`));
  }

  #mayRun(words: string[]): boolean {
    const [program, ...args] = words;
    if (this.worker.tools!.some((rule) => matchesRule(rule, words))) return true;
    if (program === "maestro") {
      const call = engineCallOf(words)!;
      const searches = args[0] === "collections" && args[1] === "search" && staysInProject(call);
      return isCheck(call) || (searches && this.#powers.has("ask_knowledge_base"));
    }
    if (program === "echo" || program === "pwd") return true;
    const printsLines = program === "sed" && args[0] === "-n" && /^[\d,$]+p$/.test(args[1]) &&
      !args.slice(2).some((word) => word.startsWith("-"));
    const looker = printsLines ? LOOKERS.cat : own(LOOKERS, program.toLowerCase());
    if (!looker || args.some((word) => looker.unless?.test(word))) return false;
    const files = args.slice(printsLines ? 2 : 0).filter((word, index, all) =>
      !/^-(?:[a-z]{0,2}\d*|Raw|(?:Literal)?Path|Encoding)$/.test(word) && all[index - 1] !== "-Encoding" &&
      !(/^(?:head|tail)$/.test(program) && /^-[nc]$/.test(all[index - 1]))
    );
    return this.#powers.has(looker.tool) ||
      (looker.tool === "read" && files.every((file) => this.#mayRead(this.use.resolve(file))));
  }
}

/** Claude Code's way of naming some commands: `Bash(git diff *)`, `Bash(git diff:*)` or `Bash(make)`. */
function matchesRule(rule: string, words: string[]): boolean {
  const [, command, open] = /^bash\((.+?)([ :]\*)?\)$/i.exec(rule) ?? [];
  const line = words.join(" ");
  return line === command || (open !== undefined && line.startsWith(`${command} `));
}

function isCheck(call: EngineCall): boolean {
  return call.verb === "complete" && call.flags.has("check") && staysInProject(call);
}

function staysInProject({ flags }: EngineCall): boolean {
  return ![...flags.keys()].some((flag) => flag === "root" || flag.endsWith("-file"));
}
