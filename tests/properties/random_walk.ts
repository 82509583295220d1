// Random replies to a simulation, in random order.
import { BUILTINS } from "../../mod.ts";
import { locate } from "../../engine/run/scope.ts";
import type { Reply } from "../../engine/simulation/reply.ts";
import { Simulation } from "../../engine/simulation/simulation.ts";
import type { Plan } from "../../engine/workflow/plan.ts";
import { type Random, randomPlans, WORDS } from "./random_workflow.ts";

export function startAtRandom(plan: Plan, random: Random) {
  const inputs = { mode: random.pick([...WORDS, ""]), flag: random.chance(0.5) };
  return Simulation.start(plan, { inputs, config: { limits: { steps: 300 } } }, BUILTINS);
}

function randomReply(simulation: Simulation, step: string, random: Random): Reply {
  const need = simulation.needOf(step);
  const { node } = locate(simulation.run, step);
  if (need === "decision") return { option: random.pick(simulation.optionsOf(step)).id };
  if (need === "interview") return {};
  if (random.chance(0.02)) return { real: need === "builtin" || undefined, takes: 100 };
  if (random.chance(0.15)) return { fail: "It broke" };
  if (need === "builtin") return { real: true };
  const open = "outputs" in node && node.outputs?.word === "string";
  const outputs = {
    word: random.pick(open ? [...WORDS, "", "0", " A "] : WORDS),
    ok: random.chance(0.5),
    ...need === "script"
      ? random.chance(0.2) && { exit_code: 7 }
      : { detail: random.chance(0.8) ? { word: random.pick(WORDS) } : {}, score: random.between(-1, 5) / 2 },
  };
  if (!random.chance(0.15)) return { outputs };
  return need === "script"
    ? { outputs, exit: 1 }
    : "checks" in node
    ? { outputs, checks: "It is wrong" }
    : { outputs };
}

/** Gives one reply to any open step; false when the run has ended. */
export async function moveAtRandom(simulation: Simulation, random: Random) {
  const step = random.pick(simulation.open());
  if (step === undefined) return false;
  await simulation.give(step, randomReply(simulation, step, random));
  return true;
}

export async function randomWalk(plan: Plan, random: Random, moves = 40) {
  const simulation = startAtRandom(plan, random);
  while (moves-- > 0 && await moveAtRandom(simulation, random));
  return simulation;
}

/** Checks a property of each workflow. `MAESTRO_SEED` and `MAESTRO_WORKFLOWS` choose others, or more. */
export async function forRandomPlans(
  count: number,
  check: (sample: { seed: number; files: Record<string, string>; plan: Plan }) => Promise<void>,
) {
  const [wanted, first] = ["MAESTRO_WORKFLOWS", "MAESTRO_SEED"].map((name) =>
    Number(Deno.env.get(name)) || undefined
  );
  for (const sample of randomPlans(wanted ?? count, first)) {
    try {
      await check(sample);
    } catch (cause) {
      const files = Object.entries(sample.files).map(([path, text]) =>
        `${path}: ${JSON.stringify(JSON.parse(text))}`
      );
      throw new Error(`Fails with MAESTRO_SEED=${sample.seed}\n${files.join("\n")}`, { cause });
    }
  }
}
