import type { Plan } from "../../workflow/plan.ts";
import type { Driver } from "../../runtime/driver.ts";
import { freshRun } from "../../runtime/begin.ts";
import { compileOrRefuse, refuseBrokenGuarantees } from "../compile.ts";

/** Starts a run over from its workflow as that is now, keeping its inputs, notes and memory snapshot. */
export async function resetAll(driver: Driver): Promise<void> {
  const compiled = (file: string): Plan => compileOrRefuse(driver.project, file).plan;
  await driver.transact(async (session) => {
    const { state, world } = session.run;
    const start = { inputs: state.inputs, parent: state.parent, serial: state.run.serial };
    const plan = compiled(state.workflow.file);
    await refuseBrokenGuarantees(driver.project, plan);
    const { run, trace } = await freshRun(driver, plan, start, world.memory());
    Object.assign(run.state, { created_at: state.created_at, notes: state.notes });
    await session.replaceRun(run, { type: "reset", all: true }, trace);
  }, { allowEdited: true, sparePlan: compiled });
}
