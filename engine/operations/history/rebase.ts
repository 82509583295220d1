import type { Plan } from "../../workflow/plan.ts";
import type { Effect } from "../../run/history/effects.ts";
import { rebaseRun } from "../../run/history/reconcile.ts";
import { bindInputs } from "../../run/inputs.ts";
import { lookupIn } from "../../run/lookup.ts";
import { Run } from "../../run/run.ts";
import { findPlace, rootScope } from "../../run/scope.ts";
import type { Driver } from "../../runtime/driver.ts";
import { preparePlan } from "../../runtime/begin.ts";
import { compileOrRefuse, refuseBrokenGuarantees } from "../compile.ts";
import { refuseGone } from "../../runtime/frozen_plan.ts";

/** How to rebase. */
export interface RebaseOptions {
  /** Let every finished result stand, even of a step that changed. */
  keep?: boolean;
  /** Only say what would happen. */
  dryRun?: boolean;
  /** Where the workflow is now, if it has been moved. */
  workflow?: string;
}

/**
 * Makes a run and its child runs take up their workflow as that is now, and says what the edit means for it.
 *
 * @throws {MaestroError} If the workflow has errors, or now needs an input that the run lacks.
 */
export async function rebase(driver: Driver, options: RebaseOptions = {}): Promise<Effect[]> {
  const effects = await rebaseOne(driver, options);
  for (const child of await driver.children()) {
    const inside = await rebase(child, options);
    effects.push(...inside.map((effect) => ({ ...effect, step: `${child.slug}: ${effect.step}` })));
  }
  return effects;
}

function rebaseOne(driver: Driver, { keep = false, dryRun, workflow }: RebaseOptions): Promise<Effect[]> {
  const compiled = (file: string): Plan => {
    if (workflow === undefined) refuseGone(driver, file);
    return compileOrRefuse(driver.project, workflow ?? file).plan;
  };
  return driver.transact(async (session) => {
    const before = session.run;
    const plan = compiled(before.plan.main);
    await refuseBrokenGuarantees(driver.project, plan);
    await preparePlan(driver.project, plan);
    if (driver.ledger.holdsPlan && JSON.stringify(plan) === JSON.stringify(before.plan)) return [];

    const run = new Run(plan, structuredClone(before.snapshot()), before.world);
    rebindInputs(run);
    const { effects, trace } = rebaseRun(run, before, keep);
    const changes = effects.slice(0, 20).map(({ step, change }) => `${step} ${change}`);
    if (!dryRun) await session.replaceRun(run, { type: "rebase", changes }, trace);
    return effects;
  }, { allowEdited: true, sparePlan: compiled });
}

/** An input that the edit added gets its default. */
function rebindInputs(run: Run): void {
  const { state, plan, world } = run;
  const elsewhere = lookupIn(run, rootScope(run));
  if (!state.parent) state.inputs = bindInputs(plan.files[plan.main], state.inputs, world.files, elsewhere);
  for (const [path, frame] of Object.entries(state.frames)) {
    const node = findPlace(run, path)?.node;
    if (node?.type !== "subworkflow" || run.entry(path)?.status !== "running") continue;
    const workflow = plan.files[node.workflow];
    const optional = Object.fromEntries(
      Object.entries(workflow.inputs).map(([name, spec]) => [name, { ...spec, required: false }]),
    );
    const inputs = bindInputs(
      { ...workflow, inputs: optional },
      frame.inputs,
      world.files,
      elsewhere,
      frame.deferred,
    );
    state.frames[path] = { ...frame, sha256: workflow.sha256, inputs };
  }
}
