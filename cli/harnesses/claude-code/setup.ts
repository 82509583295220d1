import { parse } from "jsonc-parser";
import PLUGIN_CODE from "../../../generated/claude_plugin.ts";
import { warning } from "../../install/doctor/finding.ts";
import type { HarnessSetup } from "../harness.ts";
import {
  allowRule,
  checkPermissions,
  forEitherShell,
  groupedHook,
  hookCommand,
  type HookRegistration,
  markdownRole,
  MCP_SERVER,
  RECORDING_TIMEOUT,
} from "../shared/setup.ts";

const SETTINGS = ".claude/settings.json";

/** Claude Code loads a plugin that lies among a trusted project's skills. */
const PLUGIN = ".claude/skills/maestro-plugin";
const MANIFEST = {
  name: "maestro",
  description: "Leads Maestro runs without model turns, and answers their hooks",
};

/**
 * The plugin's server answers while it lives. Hooks of the type `mcp_tool` would need no shell, but fail aloud at
 * every tool call of a teammate who has no Maestro.
 *
 * Git Bash cannot signal a Windows process, so it takes the plugin's word.
 */
const HOOK_COMMAND = forEitherShell(
  'kill -0 "$MAESTRO_HOOK_SERVER" 2>/dev/null || [ "${MSYSTEM:+$MAESTRO_HOOK_SERVER}" ] || ' +
    hookCommand("claude-code"),
  "if ($env:MAESTRO_HOOK_SERVER -and (Get-Process -Id $env:MAESTRO_HOOK_SERVER -EA 0)) { exit 0 }; " +
    hookCommand("claude-code"),
);

/** On Windows without Git Bash, there is only the second. */
const SHELL_TOOLS = ["Bash", "PowerShell"];

const HOOKS: HookRegistration[] = [
  { event: "SessionStart", matcher: "compact" },
  { event: "UserPromptSubmit", timeout: RECORDING_TIMEOUT },
  { event: "PreToolUse" },
  { event: "PostToolUse", matcher: "Agent|AskUserQuestion", timeout: RECORDING_TIMEOUT },
  { event: "SubagentStop", timeout: RECORDING_TIMEOUT },
  { event: "Stop" },
];

export const SETUP: HarnessSetup = {
  role: (role) =>
    markdownRole(`.claude/agents/${role.name}.md`, role, role.tools ? { tools: role.tools } : {}),
  allow: (verbs) => ({
    entries: SHELL_TOOLS.flatMap((tool) =>
      verbs.map((verb) => allowRule(SETTINGS, `${tool}(maestro ${verb} *)`))
    ),
  }),
  checkouts: (folder) => ({
    entries: [{ file: SETTINGS, at: ["permissions", "additionalDirectories"], item: folder }],
  }),
  hooks: {
    entries: HOOKS.map((hook) => groupedHook(SETTINGS, hook, { type: "command", command: HOOK_COMMAND })),
    files: {
      [`${PLUGIN}/.claude-plugin/plugin.json`]: `${JSON.stringify(MANIFEST, null, 2)}\n`,
      [`${PLUGIN}/hooks/hooks.json`]: '{ "modules": ["./register.js"] }\n',
      [`${PLUGIN}/hooks/register.js`]: PLUGIN_CODE,
    },
  },
  mcp: {
    entries: [
      { file: ".mcp.json", at: ["mcpServers", "maestro"], value: MCP_SERVER },
      { file: SETTINGS, at: ["enabledMcpjsonServers"], item: "maestro" },
      allowRule(SETTINGS, "mcp__maestro"),
    ],
  },
  nextStep: "start it here, trust the folder and type /maestro",
  check: (files) =>
    [SETTINGS, ".claude/settings.local.json"].flatMap((path) => [
      ...checkPermissions(files, path, `(?:${SHELL_TOOLS.join("|")})`),
      ...parse(files.read(path) ?? "")?.disableAllHooks === true
        ? [warning(`${path} turns hooks off`, "Runs still work, with one more call for each wave.")]
        : [],
    ]),
};
