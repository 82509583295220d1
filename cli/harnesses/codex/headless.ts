import { CLAUDE_MODEL } from "../../../engine/run/settings.ts";
import { sum } from "../../token_use.ts";
import type { HeadlessClient } from "../harness.ts";
import { fields } from "../shared/payload.ts";

const WRITES = /write|edit|patch|bash|shell|exec/i;

export const HEADLESS: HeadlessClient = {
  program: "codex",

  args({ action: { model, tools }, project: { root }, folder }) {
    // Codex cannot be given a list of tools, only a sandbox.
    const readOnly = tools !== undefined && !tools.some((tool) => WRITES.test(tool));
    return [
      "exec",
      "--json",
      ...CLAUDE_MODEL.test(model) ? [] : [`--model=${model}`],
      ...readOnly ? ["--sandbox=read-only"] : folder === root ? [] : [`--add-dir=${root}`],
    ];
  },

  read(events, { model }) {
    const messages = events.map(({ item }) => fields(item)).filter(({ type }) => type === "agent_message");
    const failure = events.findLast(({ type }) => type === "turn.failed");
    const turns = events.filter(({ type }) => type === "turn.completed").map(({ usage }) => fields(usage));
    return {
      text: messages.at(-1)?.text?.toString(),
      error: failure && String(fields(failure.error).message),
      usage: [{
        model: CLAUDE_MODEL.test(model) ? "codex-default" : model,
        input_tokens: sum(turns.map((usage) => usage.input_tokens)),
        output_tokens: sum(turns.map((usage) => usage.output_tokens)),
      }],
    };
  },
};
