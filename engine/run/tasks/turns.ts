import { normalize } from "pathe";
import { graphsUnder } from "../../workflow/graph.ts";
import type { Plan } from "../../workflow/plan.ts";
import type { Run } from "../run.ts";
import { locate } from "../scope.ts";
import type { Frontier } from "../serve.ts";
import { setting } from "../settings.ts";
import { isolationOf } from "./isolation.ts";

/** Leaves out each step whose checkout another is using, or is due to use first. Two would commit each other's files. */
export function takeTurns(run: Run, frontier: Frontier): void {
  if (run.cursors.size < 2 || run.world.simulated || !isolatesAny(run.plan)) return;
  const inPlace = setting(run.world.config, "checkouts", "mode") === "in-place";
  const busy = new Set<string>();
  const takes = (step: string): boolean => {
    const isolation = isolationOf(run, locate(run, step));
    if (!isolation || (isolation.commit !== undefined && !inPlace)) return true;
    const checkout = `${normalize(`${isolation.repo}/`)}\n${inPlace ? "" : isolation.branch}`;
    return !busy.has(checkout) && Boolean(busy.add(checkout));
  };
  frontier.claimed.forEach(takes);
  for (const kind of ["scripts", "leads", "workers"] as const) frontier[kind] = frontier[kind].filter(takes);
}

const isolating = new WeakMap<Plan, boolean>();

function isolatesAny(plan: Plan): boolean {
  if (!isolating.has(plan)) {
    const graphs = [...graphsUnder(plan, [plan.files[plan.main]])];
    isolating.set(plan, graphs.some(({ nodes }) => nodes.some((node) => "isolate" in node)));
  }
  return isolating.get(plan)!;
}
