/**
 * A walk through a workflow: its inputs and the replies given. The simulation is played afresh from those, so
 * going back is dropping a reply, and an edit to the workflow shows at once.
 *
 * @module
 */
import { create } from "zustand";
import { SIMULATED_BUILTINS } from "../../../engine/builtins/simulated.ts";
import { locate } from "../../../engine/run/scope.ts";
import { madeUpInputs } from "../../../engine/run/simulation/made_up.ts";
import { MemoryFiles } from "../../../engine/run/simulation/memory_files.ts";
import type { Move } from "../../../engine/run/simulation/reply.ts";
import { Simulation } from "../../../engine/run/simulation/simulation.ts";
import { parseConfig } from "../../../engine/workflow/config.ts";
import { MaestroError } from "../../../engine/workflow/errors.ts";
import { own, type Values } from "../../../engine/workflow/json.ts";
import type { Plan } from "../../../engine/workflow/plan.ts";
import { CONFIG_FILE } from "../../../engine/workflow/sources.ts";
import type { Texts } from "../../workspace.ts";

export interface Walk {
  inputs: Values;
  moves: Move[];
  /** Whether built-ins and checks run. Made-up values do not satisfy every one. */
  real: boolean;
  /** Built-in steps that could run, but that the person replies to instead. */
  standIns: string[];
}

export interface Played {
  simulation: Simulation;
  /** The moves that still fit the workflow. */
  moves: Move[];
}

const START: Walk = { inputs: {}, moves: [], real: true, standIns: [] };
/** Skipping ahead stops here, should made-up replies go round a loop. */
const MOST_SKIPPED = 500;

/** Past this, a loop of built-ins waits for a reply rather than hold the page. */
const MOST_BUILTIN_CALLS = 10_000;

const useWalks = create<Record<string, Walk>>(() => ({}));

export function useWalk(file: string): [Walk, (walk: Walk) => void] {
  return [useWalks((walks) => own(walks, file) ?? START), (walk) => useWalks.setState({ [file]: walk })];
}

/** @throws {MaestroError} If an input or the config is wrong. */
export async function play(plan: Plan, texts: Texts, walk: Walk): Promise<Played> {
  const inputs = { ...madeUpInputs(plan.files[plan.main], walk.inputs), ...walk.inputs };
  const simulation = Simulation.start(
    plan,
    { inputs, config: citedConfig(plan, texts), backdrop: new MemoryFiles(texts) },
    SIMULATED_BUILTINS,
  );
  await runBuiltins(simulation, walk);
  const moves: Move[] = [];
  for (const move of walk.moves) {
    if (!simulation.needOf(move.step)) break;
    try {
      await give(simulation, move, walk);
    } catch (error) {
      if (error instanceof MaestroError) break;
      throw error;
    }
    await runBuiltins(simulation, walk);
    moves.push(move);
  }
  return { simulation, moves };
}

/** The moves that take a simulation, with made-up replies, to where only people are left to answer. */
export async function movesAhead(from: Simulation, walk: Walk): Promise<Move[]> {
  const simulation = from.fork();
  const moves: Move[] = [];
  while (moves.length < MOST_SKIPPED) {
    const step = simulation.open().find((open) => isWork(simulation, open));
    if (step === undefined) break;
    await give(simulation, { step, reply: {} }, walk);
    await runBuiltins(simulation, walk);
    moves.push({ step, reply: {} });
  }
  return moves;
}

function give(simulation: Simulation, { step, reply }: Move, { real }: Walk): Promise<void> {
  const excused = !real && isWork(simulation, step) && "checks" in locate(simulation.run, step).node;
  return simulation.give(step, excused ? { ...reply, checks: "pass" } : reply);
}

async function runBuiltins(simulation: Simulation, { real, standIns }: Walk): Promise<void> {
  const next = (): string | undefined =>
    simulation.open().find((step) => simulation.isRunnable(step) && !standIns.includes(step));
  for (
    let calls = 0, step = next();
    real && step !== undefined && calls < MOST_BUILTIN_CALLS;
    calls++, step = next()
  ) {
    await simulation.give(step, { real: true });
  }
}

export function isWork(simulation: Simulation, step: string): boolean {
  return ["agent", "script", "builtin"].includes(simulation.needOf(step) ?? "");
}

/** Only the parts that the workflow reads, since they end up in a saved scenario. */
function citedConfig({ files }: Plan, texts: Texts): Values {
  const text = JSON.stringify(files);
  const config = parseConfig(texts[CONFIG_FILE] ?? "");
  return Object.fromEntries(
    Object.entries(config).filter(([key]) => key === "defaults" || text.includes(`config.${key}`)),
  );
}
