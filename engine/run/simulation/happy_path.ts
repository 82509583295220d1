import type { Plan } from "../../workflow/plan.ts";
import { Tracking } from "./analysis/tracking.ts";
import { retrace, search, type SearchOptions, type Trail } from "./search/search.ts";
import type { Simulation } from "./simulation.ts";

/**
 * The least unusual walk that ends with the run done. If there is none within the bound, the plainest walk, as far
 * as it goes.
 *
 * @throws {MaestroError} If a given input is of the wrong type.
 */
export async function happyPath(plan: Plan, options: SearchOptions): Promise<Simulation> {
  const tracking = new Tracking(plan);
  let best: Trail | undefined;
  await search(tracking, { ...options, plainestFirst: true }, ({ simulation, trail }) => {
    if (!best || trail.before === best || simulation.status === "done") best = trail;
    return simulation.status === "done";
  });
  return await retrace(tracking, options.builtins, best!);
}
