// A started run, and hooks fired at it as a harness fires them.
import { equal } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";

/** Use with `using`. Conversation "lead" has taken the first action of run "demo", which is `first`. */
export async function led(workflow: string, harness = "claude-code", files = {}) {
  const project = new TestProject({ "main.yaml": workflow, ...files });
  await project.text("init", "--slug", "demo", "--workflow", "main.yaml");

  /** Gives the hook's answer in one flat object; nothing if it was silent. */
  async function fire(event: string, fields = {}) {
    const id = harness === "cursor" ? "conversation_id" : "session_id";
    const stdin = JSON.stringify({ hook_event_name: event, [id]: "lead", cwd: project.root, ...fields });
    const { code, stdout, stderr } = await project.call(["hook", harness], { stdin });
    equal(code, 0);
    equal(stderr, "");
    const answer = stdout ? JSON.parse(stdout) : undefined;
    return answer?.hookSpecificOutput ?? answer;
  }
  const tool = (tool_name: string, tool_input: object, fields = {}) =>
    fire(harness === "cursor" ? "preToolUse" : "PreToolUse", {
      tool_name,
      tool_input,
      tool_use_id: "call",
      ...fields,
    });
  const shell = (command: string, fields = {}) =>
    tool(harness === "cursor" ? "Shell" : "Bash", { command }, fields);

  await shell("maestro next --slug demo");
  return Object.assign(project, {
    first: await project.json("next", "--slug", "demo"),
    fire,
    tool,
    shell,
    state: () => JSON.parse(project.read(".maestro/runs/demo/state.yaml")),
    /** A subagent opens its prompt. */
    takeUp: ({ prompt }, agent_id = "w1") =>
      shell(`cat '${/^Read (.+\.md)/.exec(prompt)![1]}'`, { agent_id }),
    workerStops: (last_assistant_message: string, agent_id = "w1", fields = {}) =>
      fire("SubagentStop", { agent_id, last_assistant_message, model: "small", ...fields }),
    /** A foreground worker's reply reaches the lead. */
    returns: ({ prompt }, text: string, agentId = "w1") =>
      fire("PostToolUse", {
        tool_name: "Agent",
        tool_response: {
          status: "completed",
          agentId,
          prompt,
          content: [{ type: "text", text }],
          resolvedModel: "small",
          totalTokens: 37,
          usage: { input_tokens: 10, cache_read_input_tokens: 20, output_tokens: 7 },
        },
      }),
  });
}

/** The action in a hook's context. */
export function actionIn({ additionalContext }) {
  return JSON.parse(/\{.*\}/.exec(additionalContext)![0]);
}
