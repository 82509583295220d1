import { MaestroError } from "../../engine/workflow/errors.ts";
import { graphsUnder } from "../../engine/workflow/graph.ts";
import { didYouMean } from "../../engine/workflow/suggest.ts";
import type { RunEvent } from "../../engine/run/events.ts";
import type { Run } from "../../engine/run/run.ts";
import { findPlace, rootScope } from "../../engine/run/scope.ts";
import type { Driver } from "../../engine/driver.ts";
import type { Call } from "../command.ts";

export async function pause(call: Call): Promise<void> {
  const driver = await call.driver();
  const at = call.text("at");
  if (at !== undefined) await driver.read((run) => checkStep(run, at));
  await sendDown(driver, { type: "pause", at });
  const what = at === undefined ? "is paused; work in flight can still be reported" : `will pause at "${at}"`;
  call.print(`Run "${driver.slug}" ${what}. Lift that with "maestro resume --slug ${driver.slug}".`);
}

export async function resume(call: Call): Promise<void> {
  const driver = await call.driver();
  const lifted = await sendDown(driver, { type: "unpause" });
  call.print(`Run "${driver.slug}" ${lifted ? "goes on at its lead's next call" : "was not paused"}.`);
}

/** Tells a run, and the child runs that are still going. */
async function sendDown(driver: Driver, event: RunEvent): Promise<boolean> {
  const changed = await driver.send(event);
  for (const child of await driver.children()) {
    if (await child.read((run) => run.state.run.status === "running")) await sendDown(child, event);
  }
  return changed;
}

/** A pause at a mistyped step would never come. */
function checkStep(run: Run, at: string): void {
  const graphs = graphsUnder(run.plan, [rootScope(run).graph]);
  const ids = [...graphs].flatMap(({ nodes }) => nodes.map(({ id }) => id));
  if (findPlace(run, at) || ids.includes(at)) return;
  throw new MaestroError(
    "transition",
    `Cannot find step "${at}"${didYouMean(at, ids)}`,
    "Name it by its path or its id",
  );
}
