// The hooks that the installer registers with each harness.

/** `event` is the harness's own name. Keys other than `event` and `matcher` are copied into the handler. */
export interface Registration {
  event: string;
  matcher?: string;
  command: string;
  timeout?: number;
  loop_limit?: number;
}

const CLAUDE = "maestro hook claude-code";
const CODEX = "maestro hook codex";
const CURSOR = "maestro hook cursor";

export const REGISTRATIONS: Record<"claude-code" | "codex" | "cursor", Registration[]> = {
  "claude-code": [
    { event: "PreToolUse", command: CLAUDE },
    { event: "PostToolUse", matcher: "Agent|AskUserQuestion", command: CLAUDE },
    { event: "UserPromptSubmit", command: CLAUDE },
    { event: "SubagentStop", command: CLAUDE },
    { event: "Stop", command: CLAUDE },
  ],
  codex: [
    { event: "PreToolUse", command: CODEX },
    { event: "SubagentStop", command: CODEX },
    { event: "Stop", command: CODEX },
  ],
  cursor: [
    { event: "preToolUse", command: CURSOR },
    { event: "stop", command: CURSOR },
  ],
};
