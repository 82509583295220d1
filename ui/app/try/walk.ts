/**
 * A walk through a workflow: its inputs and the replies given. The simulation is played afresh from those, so
 * going back is dropping a reply, and an edit to the workflow shows at once.
 *
 * @module
 */
import { BUILTINS } from "../builtins.ts";
import { MemoryFiles } from "../../../engine/simulation/memory_files.ts";
import type { Move } from "../../../engine/simulation/reply.ts";
import { type Need, Simulation } from "../../../engine/simulation/simulation.ts";
import { configUsedBy } from "../../../engine/simulation/used_config.ts";
import { parseConfig } from "../../../engine/workflow/config.ts";
import { MaestroError } from "../../../engine/base/errors.ts";
import { type Values } from "../../../engine/base/json.ts";
import type { Plan } from "../../../engine/workflow/plan.ts";
import { mergeValues } from "../../../engine/base/merge_values.ts";
import { CONFIG_DEFAULTS, CONFIG_FILE } from "../../../engine/workflow/sources.ts";
import type { Texts } from "../../workspace.ts";
import { inputsAmong, inputSpecsOf } from "../library/input_specs.ts";
import { useKept } from "../parts/kept.ts";
import { Guide } from "./guide.ts";
import { openVerdicts, verdictsOf } from "./plumbing.ts";

export interface Walk {
  inputs: Values;
  moves: Move[];
  /** Built-in steps that would pass by themselves, but that the person replies to instead. */
  standIns: string[];
}

export interface PlayedWalk {
  simulation: Simulation;
  guide: Guide;
  /** The moves that still fit the workflow. */
  moves: Move[];
}

const START: Walk = { inputs: {}, moves: [], standIns: [] };
/** Skipping ahead stops here, should made-up replies go round a loop. */
const MAX_SKIPPED = 500;

/** Past this, a loop of built-ins waits for a reply rather than hold the page. */
const MAX_BUILTIN_CALLS = 10_000;

export function useWalk(file: string): [Walk, (walk: Walk) => void] {
  return useKept(`walk ${file}`, START);
}

const guides = new WeakMap<Plan, Promise<Guide>>();

/** Found without the person's inputs, or each keystroke in one would start a search. */
function guideTo(plan: Plan, texts: Texts): Promise<Guide> {
  if (!guides.has(plan)) {
    const [defaults, own] = [CONFIG_DEFAULTS, CONFIG_FILE].map((file) => parseConfig(texts[file] ?? ""));
    const config = configUsedBy(plan, mergeValues(defaults, own));
    const setup = { config, backdrop: new MemoryFiles(texts) };
    guides.set(plan, Guide.of(plan, { builtins: BUILTINS, setup }));
  }
  return guides.get(plan)!;
}

/** @throws {MaestroError} If an input or the config is wrong. */
export async function play(plan: Plan, texts: Texts, walk: Walk): Promise<PlayedWalk> {
  const guide = await guideTo(plan, texts);
  const inputs = { ...guide.setup.inputs, ...inputsAmong(inputSpecsOf(plan.files[plan.main]), walk.inputs) };
  const simulation = Simulation.start(plan, { ...guide.setup, inputs }, BUILTINS);
  await runBuiltins(simulation, guide, walk);
  const moves: Move[] = [];
  for (const move of walk.moves) {
    if (!simulation.needOf(move.step)) break;
    try {
      await simulation.give(move.step, move.reply);
    } catch (error) {
      if (error instanceof MaestroError) break;
      throw error;
    }
    await runBuiltins(simulation, guide, walk);
    moves.push(move);
  }
  return { simulation, guide, moves };
}

/** The moves that take a walk, with made-up replies, to where only people are left to answer. */
export async function movesAhead({ simulation: from, guide }: PlayedWalk, walk: Walk): Promise<Move[]> {
  const simulation = from.fork();
  const moves: Move[] = [];
  while (moves.length < MAX_SKIPPED) {
    const step = simulation.open().find((open) => canSkip(simulation, guide, open));
    if (step === undefined) break;
    const reply = guide.replyTo(simulation, step);
    await simulation.give(step, reply);
    await runBuiltins(simulation, guide, walk);
    moves.push({ step, reply });
  }
  return moves;
}

async function runBuiltins(simulation: Simulation, guide: Guide, { standIns }: Walk): Promise<void> {
  const runsByItself = (step: string): boolean =>
    simulation.needOf(step) === "builtin" && !standIns.includes(step) &&
    !verdictsOf(simulation, step, guide.replyTo(simulation, step)).length;
  for (let calls = 0; calls < MAX_BUILTIN_CALLS; calls++) {
    const step = simulation.open().find(runsByItself);
    if (step === undefined) return;
    await simulation.give(step, guide.replyTo(simulation, step));
  }
}

const IS_WORK: Record<Need, boolean> = {
  agent: true,
  script: true,
  builtin: true,
  decision: false,
  interview: false,
  stuck: false,
};

export function isWork(simulation: Simulation, step: string): boolean {
  return IS_WORK[simulation.needOf(step) ?? "stuck"];
}

export function canSkip(simulation: Simulation, guide: Guide, step: string): boolean {
  return isWork(simulation, step) && !guide.isInDoubt(step) &&
    !openVerdicts(simulation, step, guide.replyTo(simulation, step)).length;
}
