import { CLAUDE_CODE } from "./claude-code/harness.ts";
import { CODEX } from "./codex/harness.ts";
import { COPILOT } from "./copilot/harness.ts";
import { CURSOR } from "./cursor/harness.ts";
import { GEMINI } from "./gemini/harness.ts";
import type { Harness } from "./harness.ts";
import type { HarnessName } from "./names.ts";
import { OPENCODE } from "./opencode/harness.ts";

export const HARNESSES: Record<HarnessName, Harness> = {
  "claude-code": CLAUDE_CODE,
  codex: CODEX,
  cursor: CURSOR,
  copilot: COPILOT,
  gemini: GEMINI,
  opencode: OPENCODE,
};

/** The harness of this name or alias. */
export function harnessNamed(name: string): Harness | undefined {
  return Object.values(HARNESSES).find((harness) => harness.name === name || harness.aliases?.includes(name));
}

/** The harness that Maestro installs this path for. Of several that share it, the first. */
export function harnessOwning(path: string): Harness | undefined {
  return Object.values(HARNESSES).find(({ paths }) =>
    paths.some((own) => own.endsWith("/") ? path.startsWith(own) : path === own)
  );
}
