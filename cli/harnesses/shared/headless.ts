import { MaestroError } from "../../../engine/base/errors.ts";
import { CLAUDE_MODEL } from "../../../engine/run/settings.ts";

/** Claude Code's names for models mean the one in use. */
export function modelArgs(model: string): string[] {
  return CLAUDE_MODEL.test(model) ? [] : [`--model=${model}`];
}

/** For a client that, with nobody to ask, refuses every edit and command that its arguments do not allow. */
export function lacksPermissions(title: string, some: string, all: string): MaestroError {
  return new MaestroError(
    "setup",
    `With nobody to ask, ${title} refuses to edit files or run commands`,
    `Say what it may do: add --harness-arg=${some} for edits, or --harness-arg=${all} for everything`,
  );
}
