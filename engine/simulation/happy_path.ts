import type { Plan } from "../workflow/plan.ts";
import { Tracking } from "./analysis/tracking.ts";
import { SearchChoices } from "./search/choices.ts";
import { isSetback, retrace, search, type SearchOptions, type Trail } from "./search/search.ts";
import { Simulation } from "./simulation.ts";

/**
 * The least unusual walk that ends with the run done. If there is none within the bound, the plainest walk, as far
 * as it goes.
 *
 * @throws {MaestroError} If a given input is of the wrong type.
 */
export async function happyPath(plan: Plan, options: SearchOptions): Promise<Simulation> {
  const tracking = new Tracking(plan);
  const plain = await plainWalk(tracking, options);
  if (plain.status === "done" && !plain.traces.some(isSetback)) return plain;

  let best: Trail | undefined;
  await search(tracking, { ...options, plainestFirst: true }, ({ simulation, trail }) => {
    if (simulation.status === "done") best = trail;
    return best !== undefined;
  });
  return best ? await retrace(tracking, options.builtins, best) : plain;
}

/** Takes the first choice everywhere, until a step comes round again. It needs no copies, so any size is quick. */
async function plainWalk(tracking: Tracking, { builtins, setup }: SearchOptions): Promise<Simulation> {
  const choices = new SearchChoices(tracking);
  const walk = Simulation.start(tracking.plan, choices.starts(setup)[0][0], builtins);
  const answered = new Set<string>();
  // A set's iterator also gives the steps that open along the way.
  for (const step of walk.run.cursors) {
    const [reply] = choices.replies(walk, step).find(([, cost]) => cost === 0) ?? [];
    if (answered.has(step)) break;
    answered.add(step);
    if (reply) await walk.give(step, reply);
  }
  return walk;
}
