// The hooks that the installer registers with each harness.

export type HookHarness = "claude-code" | "codex" | "cursor";

/** `event` is the harness's own name. Keys other than `event` and `matcher` are copied into the handler. */
export interface Registration {
  event: string;
  matcher?: string;
  command: string;
  timeout?: number;
  loop_limit?: number;
}

/** Seconds for a hook that records a result, which may run checks, built-ins and sandboxed scripts. */
const RECORDING_TIMEOUT = 300;

/** Exit code 2 would block the harness, and another program named `maestro`, or none, may well be on PATH. */
function on(harness: HookHarness, hooks: Omit<Registration, "command">[]): Registration[] {
  return hooks.map((hook) => ({ ...hook, command: `maestro hook ${harness} || exit 0` }));
}

export const REGISTRATIONS: Record<HookHarness, Registration[]> = {
  "claude-code": on("claude-code", [
    { event: "SessionStart", matcher: "compact" },
    { event: "UserPromptSubmit", timeout: RECORDING_TIMEOUT },
    { event: "PreToolUse" },
    { event: "PostToolUse", matcher: "Agent|AskUserQuestion", timeout: RECORDING_TIMEOUT },
    { event: "SubagentStop", timeout: RECORDING_TIMEOUT },
    { event: "Stop" },
  ]),
  codex: on("codex", [
    { event: "SessionStart", matcher: "compact" },
    { event: "UserPromptSubmit" },
    { event: "PreToolUse" },
    { event: "PostToolUse", matcher: ".*wait_agent", timeout: RECORDING_TIMEOUT },
    { event: "SubagentStop", timeout: RECORDING_TIMEOUT },
    { event: "Stop" },
  ]),
  cursor: on("cursor", [
    { event: "beforeSubmitPrompt" },
    { event: "preToolUse" },
    { event: "subagentStop", timeout: RECORDING_TIMEOUT },
    { event: "stop", loop_limit: 50 },
  ]),
};
