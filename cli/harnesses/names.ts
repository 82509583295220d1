// Apart from the harnesses themselves, so that the table of verbs can name them without loading them.

export const HARNESS_NAMES = ["claude-code", "codex", "cursor", "copilot", "gemini", "opencode"] as const;

export type HarnessName = typeof HARNESS_NAMES[number];

/** What `maestro run --harness` takes: the names and aliases of those with a headless client. */
export const HEADLESS_NAMES = ["claude", "claude-code", "codex", "copilot", "gemini", "opencode"] as const;
