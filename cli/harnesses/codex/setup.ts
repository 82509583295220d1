import { isAbsolute, join } from "pathe";
import { stringify as toToml } from "smol-toml";
import { CLONES_FILE } from "../../../engine/host/checkouts/place.ts";
import type { SettingsEntry } from "../../install/settings/entry.ts";
import type { HarnessSetup } from "../harness.ts";
import {
  allowsEverything,
  groupedHook,
  type HookRegistration,
  isReadOnly,
  MCP_SERVER,
  RECORDING_TIMEOUT,
} from "../shared/setup.ts";

const CONFIG = ".codex/config.toml";
const HOOK_SERVER = "maestro_hooks";
const RULES = ".codex/rules";
const BLANKET_RULE = /^\s*prefix_rule\(\s*pattern\s*=\s*\[\s*"maestro"\s*\](?![^)]*"(prompt|forbidden)")/m;

export const SETUP: HarnessSetup = {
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
    entries: [
      {
        file: CONFIG,
        at: ["mcp_servers", HOOK_SERVER],
        value: {
          command: "maestro",
          args: ["mcp", "--hooks", "codex"],
          env_vars: ["MAESTRO_WORKER"],
          tool_timeout_sec: RECORDING_TIMEOUT,
        },
      },
      served({ event: "SessionStart", matcher: "compact" }),
      served({ event: "UserPromptSubmit" }, "prompt"),
      served({ event: "PreToolUse" }, "tool_name", "tool_input"),
      served({ event: "PostToolUse", matcher: ".*wait_agent", timeout: RECORDING_TIMEOUT }),
      served(
        { event: "SubagentStop", timeout: RECORDING_TIMEOUT },
        "agent_id",
        "model",
        "last_assistant_message",
        "agent_transcript_path",
      ),
      served({ event: "Stop" }),
    ],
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

/** A hook that goes to the running server, with these fields of its event. */
function served(hook: HookRegistration, ...fields: string[]): SettingsEntry {
  const input = Object.fromEntries(
    ["hook_event_name", "session_id", "cwd", ...fields].map((name) => [name, `\${${name}}`]),
  );
  return groupedHook(".codex/hooks.json", hook, {
    type: "mcp_tool",
    server: HOOK_SERVER,
    tool: "hook",
    input,
  });
}
