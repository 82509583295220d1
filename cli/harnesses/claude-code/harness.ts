import type { Harness } from "../harness.ts";
import { HOOKS } from "./hooks.ts";

export const CLAUDE_CODE: Harness = {
  name: "claude-code",
  aliases: ["claude"],
  title: "Claude Code",
  signs: { names: [".claude", "CLAUDE.md"], variables: ["CLAUDECODE"], programs: ["claude"] },
  paths: [".claude/", ".mcp.json"],
  skillFolder: ".claude/skills",
  skillPrefix: "/",
  rejectsInJson: { comments: true },
  mcpForm: { client: "claude-code", lines: 4, columns: 76 },
  hooks: HOOKS,
  setup: async () => (await import("./setup.ts")).SETUP,
  headless: async () => (await import("./headless.ts")).HEADLESS,
};
