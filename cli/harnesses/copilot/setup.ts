import { parse } from "jsonc-parser";
import { warning } from "../../install/doctor/finding.ts";
import type { HarnessSetup } from "../harness.ts";
import {
  hookCommand,
  type HookRegistration,
  markdownRole,
  MCP_SERVER,
  RECORDING_TIMEOUT,
} from "../shared/setup.ts";

const HOOKS: HookRegistration[] = [
  { event: "PreCompact" },
  { event: "UserPromptSubmit", timeout: RECORDING_TIMEOUT },
  { event: "PreToolUse" },
  // A project cannot give it allow rules, so a hook stands in for them.
  { event: "permissionRequest", matcher: "bash|powershell|maestro[-/].*" },
  {
    event: "PostToolUse",
    matcher: "task|read_agent|ask_user|Agent|AskUserQuestion",
    timeout: RECORDING_TIMEOUT,
  },
  { event: "SubagentStop", timeout: RECORDING_TIMEOUT },
  { event: "Stop" },
];

const SETTINGS = [".github/copilot/settings.json", ".github/copilot/settings.local.json"];

export const SETUP: HarnessSetup = {
  // It takes Claude Code's names for tools.
  role: (role) =>
    markdownRole(
      `.github/agents/${role.name}.agent.md`,
      role,
      role.tools ? { tools: role.tools.split(/, */) } : {},
    ),
  allow: () => ({}),
  hooks: { files: { ".github/hooks/maestro.json": hooksFile() } },
  mcp: {
    entries: [{ file: ".github/mcp.json", at: ["mcpServers", "maestro"], value: MCP_SERVER }],
  },
  nextStep: "start it here, trust the folder and type /maestro",
  check: (files) =>
    SETTINGS.filter((path) => parse(files.read(path) ?? "")?.disableAllHooks === true).map((path) =>
      warning(`${path} turns hooks off`, "Runs still work, but Copilot asks before each maestro command.")
    ),
};

function hooksFile(): string {
  const command = hookCommand("copilot");
  const hooks = HOOKS.map(({ event, matcher, timeout }) => [event, [
    { type: "command", matcher, bash: command, powershell: command, timeoutSec: timeout },
  ]]);
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
}
