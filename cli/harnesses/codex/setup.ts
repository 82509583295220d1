import { isAbsolute, join } from "pathe";
import { stringify as toToml } from "smol-toml";
import { CLONES_FILE } from "../../../engine/host/checkouts/place.ts";
import { PROMPTED_ROLES } from "../../../engine/workflow/installed.ts";
import type { HarnessSetup } from "../harness.ts";
import {
  allowsEverything,
  groupedHook,
  hookCommand,
  type HookRegistration,
  isReadOnly,
  markdownRole,
  MCP_SERVER,
  RECORDING_TIMEOUT,
} from "../shared/setup.ts";

const CONFIG = ".codex/config.toml";
const RULES = ".codex/rules";
const BLANKET_RULE = /^\s*prefix_rule\(\s*pattern\s*=\s*\[\s*"maestro"\s*\](?![^)]*"(prompt|forbidden)")/m;

/**
 * Each is a process. With `mcp_tool`, Codex starts a server for each worker and restarts none. A dead one then either
 * lets the worker's calls through and tells nobody, or blocks every call, as it would for a teammate with no Maestro.
 */
const HOOKS: HookRegistration[] = [
  { event: "SessionStart", matcher: "compact" },
  { event: "UserPromptSubmit", timeout: RECORDING_TIMEOUT },
  { event: "PreToolUse" },
  { event: "PostToolUse", matcher: "^(Bash|.*wait_agent)$", timeout: RECORDING_TIMEOUT },
  { event: "SubagentStop", timeout: RECORDING_TIMEOUT },
  { event: "Stop" },
];

export const SETUP: HarnessSetup = {
  // Once a project has any role in Codex's own form, each request describes Codex's built-in roles too, in 1.7 KB.
  role: (role) => markdownRole(`${PROMPTED_ROLES}/${role.name}.md`, role, {}),
  nativeRole: (role) => ({
    files: {
      [`.codex/agents/${role.name}.toml`]: toToml({
        name: role.name,
        description: role.description,
        ...(isReadOnly(role) && { sandbox_mode: "read-only" }),
        developer_instructions: role.instructions,
      }),
    },
  }),
  unlistedSkill: { "agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n" },
  allow: (verbs) => ({
    files: {
      [`${RULES}/maestro.rules`]: [
        "# Maestro's safe verbs: none launches a program that a workflow names, unless it is sandboxed.\n",
        ...verbs.map((verb) => `prefix_rule(pattern=["maestro", "${verb}"], decision="allow")\n`),
      ].join(""),
    },
  }),
  checkouts: (folder) => ({
    files: {
      [CLONES_FILE]: "Codex cannot commit in a linked worktree, so Maestro's checkouts are clones.\n",
    },
    entries: [{
      file: CONFIG,
      at: ["sandbox_workspace_write"],
      // Codex reads a relative path from the config's own folder.
      value: { writable_roots: [/^~/.test(folder) || isAbsolute(folder) ? folder : join("..", folder)] },
    }],
  }),
  hooks: {
    entries: HOOKS.map((hook) =>
      groupedHook(".codex/hooks.json", hook, { type: "command", command: hookCommand("codex") })
    ),
  },
  mcp: {
    entries: [{
      file: CONFIG,
      at: ["mcp_servers", "maestro"],
      value: { ...MCP_SERVER, default_tools_approval_mode: "approve" },
    }],
  },
  nextStep: "start it here, trust the project, approve new hooks in /hooks and type $maestro",
  check: (files) =>
    files.list(RULES).map((name) => `${RULES}/${name}`)
      .filter((path) => BLANKET_RULE.test(files.read(path) ?? "")).map(allowsEverything),
};
