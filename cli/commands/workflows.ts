import { listWorkflows } from "../../engine/operations/workflows.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { didYouMean } from "../../engine/base/suggest.ts";
import { truncate } from "../../engine/base/text.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { columns } from "../terminal/columns.ts";

const DESCRIPTION_WIDTH = 60;

export function workflows(call: Call): void {
  const all = listWorkflows(call.project);
  const ids = all.map(({ id }) => id);
  for (const id of call.positionals) {
    if (!ids.includes(id)) {
      throw new MaestroError(
        "setup",
        `Cannot find workflow "${id}"${didYouMean(id, ids)}`,
        'List them with "maestro workflows"',
      );
    }
  }
  const listed = all.filter(({ id }) => !call.positionals.length || call.positionals.includes(id));
  if (call.has("json")) return call.print({ workflows: listed });
  if (!listed.length) {
    return call.print('No workflows yet. Add the pack with "maestro install", or yours with "maestro save"');
  }

  const inner = call.has("all") || call.positionals.length ? [] : listed.filter(({ entry }) => !entry);
  const shown = listed.filter((workflow) => !inner.includes(workflow));
  call.print(columns([
    ["ID", "NAME", "VERSION", "TIER", "STATUS", "UPDATED", "DESCRIPTION"],
    ...shown.map(({ id, name, version, tier, status, shadowed_by, updated_at, description }) => [
      id,
      truncate(name, DESCRIPTION_WIDTH),
      version,
      tier,
      shadowed_by ? "shadowed" : status,
      updated_at.slice(0, 10),
      // A lead chooses by it.
      call.interactive ? truncate(description, DESCRIPTION_WIDTH) : description,
    ]),
  ]));
  if (inner.length) {
    const names = [...new Set(inner.map(({ id }) => id))].join(", ");
    call.print(`Called by other workflows (--all describes them): ${names}`);
  }
  for (const { file, shadows } of listed) if (shadows) call.print(`note: ${file} shadows ${shadows}`);
}
