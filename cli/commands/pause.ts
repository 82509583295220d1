import { MaestroError } from "../../engine/workflow/errors.ts";
import { graphsIn } from "../../engine/workflow/graph.ts";
import { didYouMean } from "../../engine/workflow/suggest.ts";
import type { Run } from "../../engine/run/run.ts";
import { findPlace, rootScope } from "../../engine/run/scope.ts";
import type { Call } from "../command.ts";

export async function pause(call: Call): Promise<void> {
  const driver = await call.driver();
  const at = call.text("at");
  if (at !== undefined) await driver.read((run) => checkStep(run, at));
  await driver.send({ type: "pause", at });
  const what = at === undefined ? "is paused; work in flight can still be reported" : `will pause at "${at}"`;
  call.print(`Run "${driver.slug}" ${what}. Lift that with "maestro resume --slug ${driver.slug}".`);
}

export async function resume(call: Call): Promise<void> {
  const driver = await call.driver();
  const lifted = await driver.send({ type: "unpause" });
  call.print(`Run "${driver.slug}" ${lifted ? "goes on at its lead's next call" : "was not paused"}.`);
}

/** A pause at a mistyped step would never come. */
function checkStep(run: Run, at: string): void {
  const graphs = new Set([rootScope(run).graph]);
  for (const { nodes } of graphs) {
    for (const node of nodes) for (const graph of graphsIn(run.plan, node)) graphs.add(graph);
  }
  const ids = [...graphs].flatMap(({ nodes }) => nodes.map(({ id }) => id));
  if (findPlace(run, at) || ids.includes(at)) return;
  throw new MaestroError(
    "transition",
    `Cannot find step "${at}"${didYouMean(at, ids)}`,
    "Name it by its path or its id",
  );
}
