import { MaestroError } from "../../engine/base/errors.ts";
import {
  fork as forkRun,
  type Revisited,
  rewind as rewindRun,
} from "../../engine/operations/history/rewind.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { printable } from "../../engine/base/printable.ts";

export async function rewind(call: Call): Promise<void> {
  tell(call, await rewindRun(await call.driver(), { step: call.text("to")!, visit: call.number("visit") }));
}

export async function fork(call: Call): Promise<void> {
  const step = call.text("to");
  if (step === undefined && call.has("visit")) {
    throw new MaestroError("usage", "--visit is a visit of the step that --to names", "Add --to STEP");
  }
  const to = step === undefined ? undefined : { step, visit: call.number("visit") };
  tell(call, await forkRun(await call.driver(), call.text("as")!, to), " The run's own folder was copied.");
}

function tell(call: Call, result: Revisited, more = ""): void {
  if (call.has("json")) return call.print({ ok: true, ...result });
  const { slug, active, left } = result;
  const standing = active.length ? `is at ${active.slice(0, 5).join(", ")}` : "has ended";
  const files = left.length
    ? [
      "No work file was changed. These are as the undone steps left them:",
      ...left.map((path) => `  ${path}`),
    ]
    : ["No work file was changed, so any edits that later steps made are still there."];
  call.print(printable([`Run "${slug}" ${standing}.${more}`, ...files].join("\n")));
}
