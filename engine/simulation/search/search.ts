/**
 * Trying a workflow's choices on the real engine. Whatever it finds has happened, and can
 * be made to happen again; what it does not find may still be possible.
 *
 * @module
 */
import { MaestroError } from "../../base/errors.ts";
import type { Trace } from "../../run/events.ts";
import type { Tracking } from "../analysis/tracking.ts";
import type { Builtins } from "../../run/builtins/builtin.ts";
import type { Setup } from "../memory_world.ts";
import type { Move } from "../reply.ts";
import { Simulation } from "../simulation.ts";
import { siteOf, type StepSite } from "../sites.ts";
import { Agenda } from "./agenda.ts";
import { SearchChoices } from "./choices.ts";
import { LateConfig } from "./late_config.ts";
import { situationOf } from "./situation.ts";

/** How many replies a search tries unless told otherwise. */
const DEFAULT_BOUND = 25_000;

/** Of steps that are open side by side, how many are tried as the next to finish. */
const MAX_RACING = 3;

/** So that a way with no failure in it, and a happy path with no lap, is found before one with. */
const FAILURE_COST = 8;

/** A reply costs a copy of the run so far, so in a run of more steps than this it counts as several. */
const STEPS_TO_A_REPLY = 200;

export interface SearchOptions {
  builtins: Builtins;
  setup: Setup;
  bound?: number;
  /** Otherwise, steps that the search has seldom been at come first, so that a bounded one spreads over them all. */
  plainestFirst?: boolean;
  /**
   * If given, repeats are put off: laps that differ only in their count and, where no race can matter, other
   * orders of open steps. They are tried last, for as long as this says so.
   */
  wantsRepeats?: () => boolean;
}

/** A way into the workflow: a start and the replies since. */
export interface Trail {
  setup: Setup;
  move?: Move;
  before?: Trail;
}

/** Something that is followed along each trail. It sets trails apart by its `key`. */
export interface Watcher<Self> {
  readonly key: string;
  after(traces: Trace[]): Self;
}

export interface Arrival<W> {
  /** Its traces are those of the last move alone, unless it has come from the start. */
  simulation: Simulation;
  trail: Trail;
  watcher?: W;
}

export interface SearchSummary {
  tried: number;
  bound: number;
  /** Whether choices were left untried. */
  cut: boolean;
  /** Whether it was the bound that stopped the search. */
  exhausted?: true;
}

/** Calls `arrive` after each reply, until it gives true, nothing new is left, or the bound is reached. */
export async function search<W extends Watcher<W>>(
  tracking: Tracking,
  { builtins, setup: base, bound = DEFAULT_BOUND, plainestFirst, wantsRepeats }: SearchOptions,
  arrive: (arrival: Arrival<W>) => boolean | void,
  watcher?: W,
): Promise<SearchSummary> {
  // A watcher is after a way round a gate, which counts however unlikely it is.
  const choices = new SearchChoices(tracking, watcher !== undefined);
  const lateConfig = new LateConfig();
  /** Starts that differ in config which no situation mentions. */
  const variants = new Map<Setup, number>();
  const seen = new Map<string, number[][]>();
  const reachedStages = new Set<string>();
  type Task = { cost: number; from?: Arrival<W>; trail: Trail; reached?: Arrival<W> };
  const agenda = new Agenda<Task>();
  const repeats = wantsRepeats ? new Agenda<Task>() : agenda;
  const inOneOrder = (wantsRepeats || plainestFirst) && !tracking.races;
  // One way to the end is all that the plainest walk needs, so it tries no other order.
  const racing = inOneOrder && !wantsRepeats ? 1 : MAX_RACING;
  const expansions = new Map<StepSite, number>();
  const familiarityOf = (site: StepSite): number => expansions.get(site) ?? 0;
  for (const [setup, cost] of choices.starts(base).toReversed()) agenda.add(cost, { cost, trail: { setup } });

  let [tried, spent] = [0, 0];
  const follow = async (from: Arrival<W> | undefined, trail: Trail): Promise<Arrival<W> | undefined> => {
    tried++;
    spent += Math.max(1, Object.keys(from?.simulation.run.state.steps ?? {}).length / STEPS_TO_A_REPLY);
    try {
      const simulation = from?.simulation.fork() ?? await retrace(tracking, builtins, trail);
      if (from) await simulation.give(trail.move!.step, trail.move!.reply);
      return { simulation, trail, watcher: (from?.watcher ?? watcher)?.after(simulation.traces) };
    } catch (error) {
      // What the engine refuses cannot happen. A refusal of the user's own inputs is for them to hear.
      if (!(error instanceof MaestroError) || tried === 1) throw error;
    }
  };

  for (let task; (task = agenda.take() ?? (wantsRepeats?.() ? repeats.take() : undefined));) {
    if (!task.reached && spent >= bound) return { tried, bound, cut: true, exhausted: true };
    const arrival = task.reached ?? await follow(task.from, task.trail);
    if (!arrival) continue;
    const { simulation, trail } = arrival;
    if (
      !task.reached && simulation.traces.some((trace) => isSetback(trace) || (plainestFirst && isLap(trace)))
    ) {
      agenda.add(task.cost + FAILURE_COST, { cost: task.cost + FAILURE_COST, trail, reached: arrival });
      continue;
    }
    if (arrive(arrival)) return { tried, bound, cut: false };
    // The departures that it took to reach a new stage are forgiven, or all cheaper trails would be tried first.
    const stages = reachedStages.size;
    for (const trace of plainestFirst && task.cost < FAILURE_COST ? simulation.traces : []) {
      if (trace.kind === "entered" && !trace.step.includes("/")) reachedStages.add(trace.step);
    }
    if (reachedStages.size > stages) task.cost = 0;

    for (const config of lateConfig.suggestedBy(simulation)) {
      const setup = { ...trail.setup, config };
      variants.set(setup, variants.size);
      const cost = task.cost + FAILURE_COST;
      agenda.add(cost, { cost, trail: { ...trail, setup } });
    }
    const { shape, counts } = situationOf(simulation.run, tracking);
    const situation = [variants.get(trail.setup), arrival.watcher?.key, shape].join();
    const earlier = seen.get(situation) ?? [];
    if (earlier.some((other) => other.join() === counts.join())) continue;
    // Each loop is followed to its cap, but not once for every lap of the loops around it.
    const isRepeat = earlier.length > 0 &&
      counts.every((count, at) => earlier.some((other) => other[at] >= count));
    seen.set(situation, [...earlier, counts]);

    const open = simulation.open().filter((step) => simulation.needOf(step) !== "stuck")
      .map((step) => ({ step, site: siteOf(tracking.plan, step) }))
      // By path, one branch goes to its end before the next moves, so that their choices add up rather than multiply.
      .sort((a, b) =>
        inOneOrder ? (a.step < b.step ? -1 : 1) : familiarityOf(a.site) - familiarityOf(b.site)
      );
    choices.cut ||= !inOneOrder && open.length > MAX_RACING;
    for (const [place, { step, site }] of open.slice(0, racing).entries()) {
      const familiarity = familiarityOf(site);
      if (!plainestFirst) expansions.set(site, familiarity + FAILURE_COST);
      for (const [reply, more] of choices.replies(simulation, step, trail.move).reverse()) {
        const cost = task.cost + more + Math.min(place, 1);
        (isRepeat || (place && inOneOrder) ? repeats : agenda).add(cost + familiarity, {
          cost,
          from: arrival,
          trail: { setup: trail.setup, move: { step, reply }, before: trail },
        });
      }
    }
  }
  return { tried, bound, cut: choices.cut };
}

function isLap(trace: Trace): boolean {
  return trace.kind === "entered" && trace.visit > 1;
}

export function isSetback(trace: Trace): boolean {
  return trace.kind === "retried" || (trace.kind === "finished" && trace.status === "failed");
}

/** Walks a trail again from its start, for a simulation that has all of its moves and traces. */
export async function retrace(tracking: Tracking, builtins: Builtins, trail: Trail): Promise<Simulation> {
  const moves: Move[] = [];
  for (let at: Trail | undefined = trail; at?.move; at = at.before) moves.push(at.move);
  const simulation = Simulation.start(tracking.plan, trail.setup, builtins);
  for (const { step, reply } of moves.reverse()) await simulation.give(step, reply);
  return simulation;
}
