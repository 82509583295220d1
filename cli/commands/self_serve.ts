import {
  promoteWorkflows,
  type SavedWorkflow,
  saveWorkflow,
} from "../../engine/operations/self_serve/tiers.ts";
import { idOfFile } from "../../engine/operations/self_serve/staging.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { decodeLeniently } from "../../engine/base/text.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { onlyArgument } from "../only_argument.ts";
import { readUserFile } from "../user_file.ts";

export async function save(call: Call): Promise<void> {
  const content = call.text("content");
  if (content !== undefined && call.positionals.length) {
    throw new MaestroError("usage", "Give either a file or --content, not both");
  }
  const file = content === undefined
    ? onlyArgument(call, "file to save, or - for stdin", "save draft.json")
    : "";
  const saved = await saveWorkflow(call.project, {
    text: content ?? decodeLeniently(await readUserFile(call, file)),
    id: call.text("id"),
    fallbackId: idOfFile(file),
    from: file === "-" ? undefined : file,
    force: call.has("force"),
  });
  call.print({ ok: true, ...announce(call, saved) });
}

export async function promote(call: Call): Promise<void> {
  if (!call.positionals.length) {
    throw new MaestroError("usage", "Name the workflows to promote", 'List them with "maestro workflows"');
  }
  call.print({
    ok: true,
    promoted: await promoteWorkflows(call.project, call.positionals, call.has("force")),
  });
}

/** Puts what a person should know of a saved workflow on stderr, and gives the rest. */
export function announce(call: Call, { warnings, ...saved }: SavedWorkflow): Omit<SavedWorkflow, "warnings"> {
  for (const warning of warnings) call.warn(warning);
  if (saved.shadows) call.warn(`warning: ${saved.file} shadows ${saved.shadows}`);
  return saved;
}
