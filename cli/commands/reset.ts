import { MaestroError } from "../../engine/base/errors.ts";
import { rebase as rebaseRun } from "../../engine/operations/history/rebase.ts";
import { resetAll } from "../../engine/operations/history/reset.ts";
import type { Served } from "../../engine/run/actions.ts";
import type { Driver } from "../../engine/runtime/driver.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { printAction } from "../brief.ts";
import { nextOptions } from "../flag_values.ts";
import { columns } from "../terminal/columns.ts";
import { workflowArgument } from "../workflow_argument.ts";

const MAX_CHANGES_LISTED = 50;

export async function reset(call: Call): Promise<void> {
  if (call.has("all") === call.has("step")) {
    throw new MaestroError(
      "usage",
      "Reset takes either --step or --all",
      "Give --step STEP to do a step again, or --all to start over",
    );
  }
  const driver = await call.driver();
  if (call.has("all")) await resetAll(driver);
  else {
    await rebaseRun(driver, { keep: true });
    await driver.send({ type: "reset", steps: call.texts("step"), cascade: call.has("cascade") });
  }
  printAction(call, await serve(call, driver));
}

export async function rebase(call: Call): Promise<void> {
  const driver = await call.driver();
  const moved = call.text("workflow");
  const workflow = moved === undefined ? undefined : workflowArgument(call, moved);
  const effects = await rebaseRun(driver, { workflow, keep: call.has("keep"), dryRun: call.has("dry-run") });
  const changes = effects.slice(0, MAX_CHANGES_LISTED);
  const more = effects.length > changes.length ? `\n… and ${effects.length - changes.length} more` : "";
  const table = changes.length
    ? columns(changes.map(({ change, step, effect }) => [change, step, effect])) + more
    : "No step of this run has changed.";
  if (call.has("dry-run")) return call.print(table);
  call.warn(table);
  printAction(call, await serve(call, driver), { changes });
}

/** A person at a terminal will not dispatch a worker, so none is claimed for them. */
function serve(call: Call, driver: Driver): Promise<Served> {
  return driver.next({ ...nextOptions(call, driver), peek: call.interactive });
}
