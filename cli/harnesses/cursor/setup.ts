import type { Values } from "../../../engine/base/json.ts";
import type { HarnessSetup } from "../harness.ts";
import {
  allowRule,
  checkPermissions,
  hookCommand,
  isReadOnly,
  markdownRole,
  MCP_SERVER,
  RECORDING_TIMEOUT,
} from "../shared/setup.ts";

/** Only the CLI's rules: the editor's permissions.json would replace the user's own list. */
const PERMISSIONS = ".cursor/cli.json";
const HOOKS_FILE = ".cursor/hooks.json";

const HOOK_OPTIONS: Record<string, Values> = {
  beforeSubmitPrompt: {},
  preToolUse: {},
  postToolUse: { matcher: "Task", timeout: RECORDING_TIMEOUT },
  subagentStop: { timeout: RECORDING_TIMEOUT },
  stop: { loop_limit: 50 },
};

export const SETUP: HarnessSetup = {
  role: (role) =>
    markdownRole(`.cursor/agents/${role.name}.md`, role, { model: "inherit", readonly: isReadOnly(role) }),
  allow: (verbs) => ({
    entries: [
      ...verbs.flatMap((verb) => [verb, `${verb} *`]).map((args) =>
        allowRule(PERMISSIONS, `Shell(maestro:${args})`)
      ),
      { file: PERMISSIONS, at: ["permissions", "deny"], value: [], scaffold: true },
    ],
  }),
  hooks: {
    entries: [
      { file: HOOKS_FILE, at: ["version"], value: 1, scaffold: true },
      ...Object.entries(HOOK_OPTIONS).map(([event, options]) => (
        { file: HOOKS_FILE, at: ["hooks", event], item: { ...options, command: hookCommand("cursor") } }
      )),
    ],
  },
  mcp: {
    entries: [
      { file: ".cursor/mcp.json", at: ["mcpServers", "maestro"], value: { type: "stdio", ...MCP_SERVER } },
      allowRule(PERMISSIONS, "Mcp(maestro:*)"),
    ],
  },
  nextStep: "open this folder and type /maestro",
  check: (files) => checkPermissions(files, PERMISSIONS, "Shell"),
};
