import type { Values } from "../../../engine/base/json.ts";
import { CLAUDE_MODEL } from "../../../engine/run/settings.ts";
import type { HeadlessClient } from "../harness.ts";
import { modelArgs } from "../shared/headless.ts";
import { fields, text } from "../shared/payload.ts";
import { tokenUseOf } from "./tokens.ts";

export const HEADLESS: HeadlessClient = {
  program: "opencode",
  startsInProject: true,

  // With a title of ours, it spends no request on making one.
  args: ({ action: { model, step }, project: { root } }) => [
    "run",
    "--format=json",
    `--dir=${root}`,
    `--title=Maestro: ${step}`,
    ...modelArgs(model),
  ],

  read(events, { model }) {
    const parts = (wanted: string): Values[] =>
      events.filter(({ type }) => type === wanted).map(({ part }) => fields(part));
    const failure = events.findLast(({ type }) => type === "error");
    const { name, data } = fields(failure?.error);
    const used = CLAUDE_MODEL.test(model) ? "opencode-default" : model;
    return {
      text: text(parts("text").at(-1)?.text),
      error: failure && (text(fields(data).message) ?? String(name)),
      denied: parts("tool_use").filter(({ state }) => /rejected permission/.test(String(fields(state).error)))
        .map(({ tool }) => String(tool)),
      usage: parts("step_finish").map(({ tokens }) => tokenUseOf(used, tokens)),
    };
  },
};
