// The same happenings as each harness tells them to a hook, and how each reads a hook's answer.

const promptFile = ({ prompt }) => /^Read (.+\.md)/.exec(prompt)![1];

const event = (hook_event_name: string, fields = {}) => ({ hook_event_name, session_id: "lead", ...fields });
const before = (tool_name: string, tool_input: object, fields = {}) =>
  event("PreToolUse", { tool_name, tool_input, ...fields });

const COMMON = {
  shell: (command: string) => before("Bash", { command }),
  mcp: (tool: string, input: object) => before(`mcp__maestro__${tool}`, input),
  workerShell: (command: string) => before("Bash", { command }, { agent_id: "w1" }),
  workerStarts: (action) => [COMMON.workerShell(`cat '${promptFile(action)}'`)],
  personSpeaks: (prompt: string) => event("UserPromptSubmit", { prompt }),
  leadStops: () => event("Stop"),
  denial: (answer) => answer?.hookSpecificOutput?.permissionDecisionReason,
  nudge: (answer) => answer?.reason,
};
const subagentStop = (reply: string) =>
  event("SubagentStop", { agent_id: "w1", last_assistant_message: reply });

const cursorEvent = (hook_event_name: string, fields = {}) => ({
  hook_event_name,
  conversation_id: "lead",
  ...fields,
});
const cursorBefore = (tool_name: string, tool_input: object, fields = {}) =>
  cursorEvent("preToolUse", { tool_name, tool_input, ...fields });

const copilotWorker = { session_id: "w1", agent_id: "w1", parent_agent_id: "lead" };

const geminiBefore = (tool_name: string, tool_input: object, fields = {}) =>
  event("BeforeTool", { tool_name, tool_input, ...fields });
const geminiShell = (command: string) => geminiBefore("run_shell_command", { command });

const opencodeEvent = (event: string, fields = {}) => ({ event, session_id: "lead", ...fields });
const opencodeBefore = (tool: string, args: object, fields = {}) =>
  opencodeEvent("before-tool", { tool, args, ...fields });

export const NATIVE_EVENTS = {
  "claude-code": {
    ...COMMON,
    write: (file_path: string) => before("Write", { file_path }),
    workerEnds: ({ prompt }, text: string) => [
      subagentStop(text),
      event("PostToolUse", {
        tool_name: "Agent",
        tool_response: { status: "completed", agentId: "w1", prompt, content: [{ type: "text", text }] },
      }),
    ],
  },
  codex: {
    ...COMMON,
    write: (path: string) =>
      before("apply_patch", { command: `*** Begin Patch\n*** Update File: ${path}\n+x\n*** End Patch` }),
    workerEnds: (_action, reply: string) => [
      subagentStop(reply),
      event("PostToolUse", { tool_name: "collaborationwait_agent" }),
    ],
  },
  cursor: {
    shell: (command: string) => cursorBefore("Shell", { command }),
    mcp: (tool: string, input: object) => cursorBefore(`MCP:${tool}`, input),
    write: (file_path: string) => cursorBefore("Write", { file_path }),
    workerShell: (command: string) => cursorBefore("Shell", { command }, { conversation_id: "w1" }),
    workerStarts: (
      action,
    ) => [cursorBefore("Read", { file_path: promptFile(action) }, { conversation_id: "w1" })],
    workerEnds: ({ prompt }, text: string) => [
      cursorEvent("subagentStop", { status: "completed", task: prompt }),
      cursorEvent("postToolUse", {
        tool_name: "Task",
        tool_input: { prompt },
        tool_output: JSON.stringify({ id: "1", text }),
      }),
    ],
    personSpeaks: (prompt: string) => cursorEvent("beforeSubmitPrompt", { prompt }),
    leadStops: () => cursorEvent("stop", { status: "completed" }),
    denial: (answer) => answer?.agent_message,
    nudge: (answer) => answer?.followup_message,
  },
  copilot: {
    ...COMMON,
    mcp: (tool: string, input: object) => before(`maestro-${tool}`, input),
    write: (path: string) => before("Write", { path }),
    workerShell: (command: string) => before("Bash", { command }, copilotWorker),
    workerStarts: (action) => [before("Read", { path: promptFile(action) }, copilotWorker)],
    workerEnds: (
      _action,
      reply: string,
    ) => [subagentStop(reply), event("PostToolUse", { tool_name: "Agent" })],
    denial: (answer) => answer?.permissionDecisionReason,
  },
  gemini: {
    shell: geminiShell,
    mcp: (tool_name: string, input: object) =>
      geminiBefore(`mcp_maestro_${tool_name}`, input, { mcp_context: { server_name: "maestro", tool_name } }),
    write: (file_path: string) => geminiBefore("write_file", { file_path }),
    workerShell: geminiShell,
    workerStarts: ({ prompt }) => [geminiBefore("invoke_agent", { prompt })],
    workerEnds: ({ prompt }, result: string) => [
      geminiBefore("complete_task", { result }),
      event("AfterTool", {
        tool_name: "invoke_agent",
        tool_input: { prompt },
        tool_response: {
          llmContent: [{
            text: `Subagent 'general' finished.\nTermination Reason: GOAL\nResult:\n${result}`,
          }],
        },
      }),
    ],
    personSpeaks: (prompt: string) => event("BeforeAgent", { prompt }),
    leadStops: () => event("AfterAgent"),
    denial: (answer) => answer?.reason,
    nudge: (answer) => answer?.reason,
  },
  opencode: {
    shell: (command: string) => opencodeBefore("bash", { command }),
    mcp: (tool: string, input: object) => opencodeBefore(`maestro_${tool}`, input),
    write: (filePath: string) => opencodeBefore("write", { filePath }),
    workerShell: (command: string) => opencodeBefore("bash", { command }, { agent_id: "w1" }),
    workerStarts: (action) => [opencodeBefore("read", { filePath: promptFile(action) }, { agent_id: "w1" })],
    workerEnds: ({ prompt }, reply: string) => [
      opencodeEvent("worker-stops", { agent_id: "w1", args: { prompt }, reply }),
      opencodeEvent("worker-returns", { worker: "w1", args: { prompt }, reply }),
    ],
    personSpeaks: (text: string) => opencodeEvent("message", { text }),
    leadStops: () => opencodeEvent("idle"),
    denial: (answer) => answer?.deny,
    nudge: (answer) => answer?.goOn,
  },
};
