// Each harness's own places and formats.
import { stringify as toToml } from "smol-toml";
import { stringify as toYaml } from "yaml";
import type { Values } from "../../engine/base/json.ts";
import type { Registration } from "../hooks/registrations.ts";
import type { Role } from "./pack.ts";
import type { SettingsEntry } from "./settings/entry.ts";

export const HARNESS_NAMES = ["claude-code", "codex", "cursor"] as const;

export type HarnessName = typeof HARNESS_NAMES[number];

/** What one feature puts in a project: whole files by path, and entries in settings files. */
export interface Parts {
  files?: Record<string, string>;
  entries?: SettingsEntry[];
}

export interface Harness {
  title: string;
  /** Signs that it is in use: names in the project, variables of its shell, and programs on PATH. */
  signs: { names: string[]; variables: string[]; programs: string[] };
  skillFolder: string;
  role(role: Role): Parts;
  allow(verbs: string[]): Parts;
  hook(registration: Registration): Parts;
  mcp: Parts;
  /** What is left for the person to do. */
  nextStep: string;
}

const SERVER = { command: "maestro", args: ["mcp"] };

export const HARNESSES: Record<HarnessName, Harness> = {
  "claude-code": {
    title: "Claude Code",
    signs: { names: [".claude", "CLAUDE.md"], variables: ["CLAUDECODE"], programs: ["claude"] },
    skillFolder: ".claude/skills",
    role: (role) => markdownRole(".claude/agents", role, role.tools ? { tools: role.tools } : {}),
    allow: (verbs) => ({
      entries: verbs.map((verb) => allowRule(".claude/settings.json", `Bash(maestro ${verb} *)`)),
    }),
    hook: (registration) => groupedHook(".claude/settings.json", registration),
    mcp: {
      entries: [
        { file: ".mcp.json", at: ["mcpServers", "maestro"], value: SERVER },
        { file: ".claude/settings.json", at: ["enabledMcpjsonServers"], item: "maestro" },
        allowRule(".claude/settings.json", "mcp__maestro"),
      ],
    },
    nextStep: "start it here, trust the folder and type /maestro",
  },

  codex: {
    title: "Codex",
    signs: { names: [".codex"], variables: ["CODEX_SESSION_ID"], programs: ["codex"] },
    skillFolder: ".agents/skills",
    role: (role) => ({
      files: {
        [`.codex/agents/${role.name}.toml`]: toToml({
          name: role.name,
          description: role.description,
          ...(isReadOnly(role) && { sandbox_mode: "read-only" }),
          developer_instructions: role.instructions,
        }),
      },
    }),
    allow: (verbs) => ({
      files: {
        ".codex/rules/maestro.rules": [
          "# Maestro's safe verbs: none launches a program that a workflow names, unless it is sandboxed.\n",
          ...verbs.map((verb) => `prefix_rule(pattern=["maestro", "${verb}"], decision="allow")\n`),
        ].join(""),
      },
    }),
    hook: (registration) => groupedHook(".codex/hooks.json", registration),
    mcp: {
      entries: [{
        file: ".codex/config.toml",
        at: ["mcp_servers", "maestro"],
        value: { ...SERVER, default_tools_approval_mode: "approve" },
      }],
    },
    nextStep: "start it here, trust the project, approve new hooks in /hooks and type $maestro",
  },

  cursor: {
    title: "Cursor",
    signs: {
      names: [".cursor", ".cursorrules"],
      variables: ["CURSOR_AGENT", "CURSOR_TRACE_ID"],
      programs: ["cursor", "cursor-agent"],
    },
    skillFolder: ".agents/skills",
    role: (role) => markdownRole(".cursor/agents", role, { model: "inherit", readonly: isReadOnly(role) }),
    // Only the CLI's rules: the editor's permissions.json would replace the user's own list.
    allow: (verbs) => ({
      entries: [
        ...verbs.flatMap((verb) => [verb, `${verb} *`]).map((args) =>
          allowRule(".cursor/cli.json", `Shell(maestro:${args})`)
        ),
        { file: ".cursor/cli.json", at: ["permissions", "deny"], value: [], scaffold: true },
      ],
    }),
    hook: ({ event, ...handler }) => ({
      entries: [
        { file: ".cursor/hooks.json", at: ["version"], value: 1, scaffold: true },
        { file: ".cursor/hooks.json", at: ["hooks", event], item: handler },
      ],
    }),
    mcp: {
      entries: [
        { file: ".cursor/mcp.json", at: ["mcpServers", "maestro"], value: { type: "stdio", ...SERVER } },
        allowRule(".cursor/cli.json", "Mcp(maestro:*)"),
      ],
    },
    nextStep: "open this folder and type /maestro",
  },
};

function allowRule(file: string, rule: string): SettingsEntry {
  return { file, at: ["permissions", "allow"], item: rule };
}

function groupedHook(file: string, { event, matcher, ...handler }: Registration): Parts {
  const item = { ...(matcher && { matcher }), hooks: [{ type: "command", ...handler }] } as Values;
  return { entries: [{ file, at: ["hooks", event], item }] };
}

function markdownRole(folder: string, { name, description, instructions }: Role, fields: Values): Parts {
  const frontmatter = toYaml({ name, description, ...fields }, { lineWidth: 0 });
  return { files: { [`${folder}/${name}.md`]: `---\n${frontmatter}---\n\n${instructions}` } };
}

function isReadOnly({ tools }: Role): boolean {
  return tools !== undefined && !/\b(Write|Edit)\b/.test(tools);
}
