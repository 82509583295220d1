import { basename, resolve } from "pathe";
import { exportWorkflows, importWorkflows } from "../../engine/operations/self_serve/archive.ts";
import { inFolder, writeError } from "../../engine/store/disk.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { onlyArgument } from "../only_argument.ts";
import { readUserFile } from "../user_file.ts";
import { workflowArgument } from "../workflow_argument.ts";
import { announce } from "./self_serve.ts";

export function exportArchive(call: Call): void {
  const { zip, entries } = exportWorkflows(
    call.project,
    call.positionals.map((id) => workflowArgument(call, id)),
  );
  const file = call.text("out") ?? "workflows.zip";
  const path = resolve(call.project.root, call.path(file));
  if (file === "-" || call.project.files.kind(call.path(file)) === "directory") {
    throw new MaestroError("usage", `Cannot export to "${file}"`, "Name a file, as in --out workflows.zip");
  }
  try {
    inFolder(path, () => Deno.writeFileSync(path, zip, { createNew: !call.has("force") }));
  } catch (cause) {
    if (!(cause instanceof Deno.errors.AlreadyExists)) throw writeError(file, cause);
    throw new MaestroError(
      "setup",
      `${file} exists`,
      "Name another file with --out, or add --force to replace it",
    );
  }
  call.print({ ok: true, file, entries });
}

export async function importArchive(call: Call): Promise<void> {
  const file = onlyArgument(call, "zip or workflow file to import", "import workflows.zip");
  const bytes = await readUserFile(call, file);
  const { workflows, skipped } = await importWorkflows(
    call.project,
    bytes,
    basename(file),
    call.has("force"),
  );
  for (const entry of skipped) {
    call.warn(`warning: skipped ${JSON.stringify(entry)}, which is not a workflow file`);
  }
  call.print({ ok: true, workflows: workflows.map((saved) => announce(call, saved)) });
}
