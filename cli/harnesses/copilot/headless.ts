import type { HeadlessClient } from "../harness.ts";
import { lacksPermissions, modelArgs } from "../shared/headless.ts";
import { fields, text } from "../shared/payload.ts";

export const HEADLESS: HeadlessClient = {
  program: "copilot",
  startsInProject: true,

  obstacle: (_project, extraArgs) =>
    Deno.env.has("COPILOT_ALLOW_ALL") || extraArgs.some((word) => /^--(?:allow-|yolo)/.test(word))
      ? undefined
      : lacksPermissions("Copilot CLI", "--allow-tool=write", "--allow-all-tools"),

  args: ({ action: { model, agent_type }, project: { root, files }, folder }) => [
    "--output-format=json",
    ...modelArgs(model),
    ...files.kind(`.github/agents/${agent_type}.agent.md`) === "file" ? [`--agent=${agent_type}`] : [],
    ...folder === root ? [] : [`--add-dir=${folder}`],
  ],

  // What it prints has no token counts.
  read(events) {
    const last = (wanted: string, field: string): string | undefined =>
      text(fields(events.findLast(({ type, agentId }) => type === wanted && !agentId)?.data)[field]);
    const failed = events.findLast(({ type }) => type === "result")?.exitCode !== 0;
    return {
      text: last("assistant.message", "content"),
      error: failed ? last("session.error", "message") : undefined,
    };
  },
};
