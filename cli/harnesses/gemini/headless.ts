import { sum } from "../../token_use.ts";
import type { HeadlessClient } from "../harness.ts";
import { lacksPermissions, modelArgs } from "../shared/headless.ts";
import { fields, text } from "../shared/payload.ts";

const GRANTS = /^(?:-y$|--(?:yolo|approval-mode|policy|allowed-tools))/;

export const HEADLESS: HeadlessClient = {
  program: "gemini",
  startsInProject: true,

  obstacle: (_project, extraArgs) =>
    extraArgs.some((word) => GRANTS.test(word))
      ? undefined
      : lacksPermissions("Gemini CLI", "--approval-mode=auto_edit", "--approval-mode=yolo"),

  args: ({ action: { model }, project: { root }, folder }) => [
    "--output-format=stream-json",
    ...modelArgs(model),
    ...folder === root ? [] : [`--include-directories=${folder}`],
  ],

  read(events) {
    const { status, error, stats } = events.findLast(({ type }) => type === "result") ?? {};
    // A message comes in pieces.
    const pieces = events.slice(events.findLastIndex(({ type }) => type === "tool_result") + 1)
      .filter(({ type, role }) => type === "message" && role === "assistant");
    return {
      text: pieces.map(({ content }) => content).join(""),
      error: status === "error" ? text(fields(error).message) : undefined,
      usage: Object.entries(fields(fields(stats).models)).map(([model, used]) => ({
        model,
        input_tokens: sum([fields(used).input_tokens]),
        output_tokens: sum([fields(used).output_tokens]),
      })),
    };
  },
};
