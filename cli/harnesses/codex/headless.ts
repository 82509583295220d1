import { dirname } from "pathe";
import { MaestroError } from "../../../engine/base/errors.ts";
import { tryGit } from "../../../engine/host/git.ts";
import { CLAUDE_MODEL } from "../../../engine/run/settings.ts";
import { checkoutAround } from "../../../engine/store/checkouts.ts";
import { outputOf } from "../../install/programs.ts";
import { sum } from "../../token_use.ts";
import type { HeadlessClient } from "../harness.ts";
import { fields } from "../shared/payload.ts";

const WRITES = /write|edit|patch|bash|shell|exec/i;

const SETS_SANDBOX = /^(?:-[scp]|--(?:sandbox|config|profile|trust|full-auto|dangerously-bypass-approvals))/;
const READ_ONLY = /`sandbox_mode` is `read-only`/;

export const HEADLESS: HeadlessClient = {
  program: "codex",
  needsClones: true,

  async obstacle({ root }, extraArgs) {
    const given = (flag: RegExp): boolean => extraArgs.some((word) => flag.test(word));
    if (
      !given(/^--(?:skip-git-repo-check|dangerously-bypass-approvals)/) &&
      !(await tryGit(root, ".", ["rev-parse", "--git-dir"])).ok
    ) {
      return new MaestroError(
        "setup",
        `Codex works only in a git repository, and git finds none at ${root}`,
        'Run "git init", or add --harness-arg=--skip-git-repo-check',
      );
    }
    // Its settings lie outside the project, so only Codex can say what they come to. This calls no model.
    if (
      given(SETS_SANDBOX) || !READ_ONLY.test(await outputOf("codex", ["debug", "prompt-input"], root) ?? "")
    ) return;
    return new MaestroError(
      "setup",
      "Codex may not write here: it does not trust this project, or its sandbox is set to read-only",
      'Start "codex" here once and trust the project, or add --harness-arg=--sandbox=workspace-write',
    );
  },

  args({ action: { model, tools }, project: { root }, folder }) {
    // Codex cannot be given a list of tools, only a sandbox.
    const readOnly = tools !== undefined && !tools.some((tool) => WRITES.test(tool));
    return [
      "exec",
      "--json",
      ...CLAUDE_MODEL.test(model) ? [] : [`--model=${model}`],
      // Codex trusts only the project, and guards a `.git` only at the top of a folder that it may write.
      `--cd=${root}`,
      ...readOnly ? ["--sandbox=read-only"] : checkoutAround(folder) ? [`--add-dir=${dirname(folder)}`] : [],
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
