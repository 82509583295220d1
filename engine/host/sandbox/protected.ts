/**
 * The files of git, the harnesses and Maestro. Whoever can write one can have code run, or steer an agent,
 * outside the sandbox.
 *
 * @module
 */

export const PROTECTED_NAMES = [
  ".git",
  ".gitmodules",
  ".githooks",
  ".husky",
  ".maestro",
  ".workflows",
  "maestro.config.yaml",
  ".agents",
  ".claude",
  ".codex",
  ".cursor",
  ".cursorrules",
  ".gemini",
  ".github",
  ".opencode",
  "opencode.json",
  "opencode.jsonc",
  ".mcp.json",
  "AGENTS.md",
  "AGENTS.override.md",
  "CLAUDE.md",
  "CLAUDE.local.md",
  "GEMINI.md",
];
