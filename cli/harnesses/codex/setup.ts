import { stringify as toToml } from "smol-toml";
import type { HarnessSetup } from "../harness.ts";
import {
  allowsEverything,
  groupedHooks,
  isReadOnly,
  MCP_SERVER,
  RECORDING_TIMEOUT,
} from "../shared/setup.ts";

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
  allow: (verbs) => ({
    files: {
      [`${RULES}/maestro.rules`]: [
        "# Maestro's safe verbs: none launches a program that a workflow names, unless it is sandboxed.\n",
        ...verbs.map((verb) => `prefix_rule(pattern=["maestro", "${verb}"], decision="allow")\n`),
      ].join(""),
    },
  }),
  hooks: groupedHooks("codex", ".codex/hooks.json", [
    { event: "SessionStart", matcher: "compact" },
    { event: "UserPromptSubmit" },
    { event: "PreToolUse" },
    { event: "PostToolUse", matcher: ".*wait_agent", timeout: RECORDING_TIMEOUT },
    { event: "SubagentStop", timeout: RECORDING_TIMEOUT },
    { event: "Stop" },
  ]),
  mcp: {
    entries: [{
      file: ".codex/config.toml",
      at: ["mcp_servers", "maestro"],
      value: { ...MCP_SERVER, default_tools_approval_mode: "approve" },
    }],
  },
  nextStep: "start it here, trust the project, approve new hooks in /hooks and type $maestro",
  check: (files) =>
    files.list(RULES).map((name) => `${RULES}/${name}`)
      .filter((path) => BLANKET_RULE.test(files.read(path) ?? "")).map(allowsEverything),
};
