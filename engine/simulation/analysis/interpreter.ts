/**
 * Follows every run of a plan at once, knowing only the values that steer it. It errs one way: whatever a real
 * run can do is among what it finds, so what it does not find cannot happen.
 *
 * It mirrors `flow.ts` and `gates.ts`; a property test holds the two together.
 *
 * @module
 */
import { unreachable } from "../../base/unreachable.ts";
import type { BuiltinCatalog } from "../../workflow/builtin_spec.ts";
import { failureTarget } from "../../workflow/graph.ts";
import { loopsOf } from "../../workflow/lint/cycles.ts";
import { type GateNode, isContainer, isTask, type Plan } from "../../workflow/plan.ts";
import { isWithinStep } from "../../run/scope.ts";
import { wayKey, type WayKind } from "../coverage.ts";
import { layoutOf, type Region, type StepSite } from "../sites.ts";
import { containerResults } from "./containers.ts";
import type { Tracked } from "./demand.ts";
import { bounded, distinct, Evaluator, Knowledge } from "./knowledge.ts";
import { assignCases, fieldOf, outputsAt, type Result, taskResults } from "./leaves.ts";
import { Tracking } from "./tracking.ts";
import { type FlowPoint, trappedAmong } from "./traps.ts";
import { BOOLEAN, casesOf, EMPTY, exactly, orEmpty, UNKNOWN, type Value, ZERO } from "./value.ts";
import { isStatusOrOutput, readerAt } from "./variables.ts";

/** The gates whose approval is followed, each with the options that give it. */
export type Approvals = Map<StepSite, string[]>;

/** Control leaving a step for a node id, `end` or `abort`. */
export interface Leaving {
  from: StepSite;
  to: string;
  known: Knowledge;
  decided?: boolean;
  /** Not by the author's design: only by giving up on a failed or exhausted step. */
  forced?: boolean;
  /** With `abort`: it ends the whole run, so no container sees it. */
  final?: boolean;
}

/** What is known of a step's value before the step has run. */
function cleared(variable: Tracked): Value {
  return isStatusOrOutput(variable) ? EMPTY : UNKNOWN;
}

class TooLarge extends Error {}

/** Steps followed, each weighed by the values known there. It comes to some seconds. */
const MAX_WORK = 2_000_000;

export class Interpreter {
  readonly tracking: Tracking;
  readonly evaluator: Evaluator;
  /** The steps that can run, and those that can with no approval standing. */
  readonly reached: Set<StepSite> = new Set();
  readonly unapproved: Set<StepSite> = new Set();
  readonly takeable: Set<string> = new Set();
  /** Points of loops that nothing leads out of. */
  readonly trapped: FlowPoint[] = [];
  #work = 0;
  readonly #exits = new Map<Region, Map<string, Leaving[]>>();

  constructor(
    readonly plan: Plan,
    readonly specs: BuiltinCatalog,
    readonly approvals: Approvals = new Map(),
    steady: ReadonlySet<string> = new Set(),
  ) {
    this.tracking = new Tracking(plan);
    this.evaluator = new Evaluator(plan, this.tracking, steady);
  }

  /** False when the workflow has too many cases, and so nothing is known. */
  run(): boolean {
    const { root } = layoutOf(this.plan);
    const inputs = this.tracking.at(undefined).filter(({ name }) => /^inputs\.[^.]+$/.test(name));
    const known = new Knowledge().with(inputs, (variable) => {
      const spec = root.workflow.inputs[fieldOf(variable)];
      return spec?.type !== "boolean"
        ? UNKNOWN
        : spec.required || spec.default !== undefined
        ? BOOLEAN
        : orEmpty(BOOLEAN);
    });
    try {
      // Split here, since what a condition shows of them inside a container is not carried out of it.
      const steady = this.tracking.at(undefined).filter(({ key }) => this.evaluator.steady.has(key));
      const starts = assignCases(
        known,
        steady,
        (where, { literals = [] }) => casesOf(UNKNOWN, literals).map((value) => [where, value]),
      );
      for (const start of starts) this.exitsOf(root, start);
      return true;
    } catch (error) {
      if (error instanceof TooLarge) return false;
      throw error;
    }
  }

  /** The bits of the required gates at or inside a step. */
  gatesWithin(site: StepSite): number {
    return [...this.approvals.keys()].reduce(
      (bits, gate, index) => isWithinStep(gate.path, site.path) ? bits | 1 << index : bits,
      0,
    );
  }

  /** What is known as a region starts, when none of its steps has any result. */
  atStartOf(region: Region, outside: Knowledge): Knowledge {
    const sites = [...region.sites.values()];
    return outside.only(this.tracking.liveBefore(region))
      .with(sites.flatMap((site) => this.tracking.resultsOf(site)), cleared)
      .with(
        sites.flatMap((site) => this.tracking.at(site).filter(({ name }) => name === "visits")),
        () => ZERO,
      );
  }

  /** Every way in which a sequence of steps can end or abort. */
  exitsOf(region: Region, outside: Knowledge): Leaving[] {
    const start = this.atStartOf(region, outside);
    const cache = this.#exits.get(region) ?? new Map<string, Leaving[]>();
    this.#exits.set(region, cache);
    if (cache.has(start.key)) return cache.get(start.key)!;

    const loops = loopsOf(region.graph);
    const points = new Map<string, FlowPoint & { decided?: boolean }>();
    const pointAt = (id: string, all: Knowledge, decided?: boolean): FlowPoint => {
      const site = region.sites.get(id)!;
      const known = all.only(this.tracking.liveBefore(site));
      const key = `${id} ${Boolean(decided)} ${known.key}`;
      return points.get(key) ?? points.set(key, { site, known, decided, next: [], leaves: false }).get(key)!;
    };
    const exits = new Map<string, Leaving>();
    pointAt(region.graph.start!, start);
    for (const point of points.values()) {
      for (
        const move of this.#enter(point.site, point.known, !point.decided && loops.has(point.site.node.id))
      ) {
        const { to, decided, forced } = move;
        if (to !== "end" && to !== "abort") {
          const next = pointAt(to, move.known, decided);
          if (!forced) point.next.push(next);
          continue;
        }
        point.leaves ||= !forced;
        if (move.final) continue;
        const known = move.known.only(to === "end" ? this.tracking.readBy(region) : new Set());
        exits.set([move.from.node.id, to, decided, forced, known.key].join(" "), { ...move, known });
        // Its outputs may cite something that has no value.
        if (to === "end" && (region.workflow.defaults.on_missing ?? "empty") !== "empty") {
          exits.set(`missing ${known.approved}`, { ...move, to: "abort", known, forced: true });
        }
      }
    }
    for (const point of trappedAmong([...points.values()])) this.trapped.push(point);
    return cache.set(start.key, [...exits.values()]).get(start.key)!;
  }

  /** All that can follow from a step's being started, whatever its count of visits. */
  visit(site: StepSite, before: Knowledge): Leaving[] {
    if ((this.#work += 4 + before.values.size) > MAX_WORK) throw new TooLarge();
    const { node } = site;
    const known = before.approving(before.approved & ~this.gatesWithin(site))
      .with(this.tracking.resultsOf(site), cleared);
    const [holds, fails] = this.evaluator.conditions(
      this.#marked(site, known, "pending"),
      readerAt(site),
      node.when,
    );
    // What `when` showed of these ends with the step's new result.
    const parts = this.tracking.resultsOf(site).filter((variable) => !isStatusOrOutput(variable));
    return [
      ...distinct(fails).flatMap((one) => this.#routes(site, this.#marked(site, one, "skipped"))),
      ...distinct(holds.map((one) => one.with(parts, cleared))).flatMap((one) => {
        this.reached.add(site);
        this.takeable.add(wayKey(site, "runs"));
        if (!one.approved) this.unapproved.add(site);
        return node.type === "gate"
          ? this.#options(site, node, one)
          : this.#results(site, one).flatMap((result) => this.#after(site, result));
      }),
    ];
  }

  #enter(site: StepSite, before: Knowledge, capped: boolean): Leaving[] {
    const counts = this.tracking.at(site).filter(({ name }) => name === "visits");
    const known = before.with(counts, () => UNKNOWN);
    const moves = this.visit(site, known);
    if (!capped || before.of(counts[0]) === ZERO) return moves;
    const target = site.node.on_exhausted ?? "ask";
    if (target !== "ask" && target !== site.node.id) {
      moves.push(this.#take(site, target, known, "on_exhausted"));
    }
    // Steps that hand over in a circle end up asking, too.
    return [...moves, { from: site, to: "abort", known, forced: true }];
  }

  #results(site: StepSite, known: Knowledge): Result[] {
    if (isContainer(site.node)) return containerResults(this, site, known);
    if (isTask(site.node)) return taskResults(this.evaluator, this.specs, site, known);
    if (site.node.type !== "gate" && site.node.type !== "interview") unreachable(site.node);
    return [{ status: "done", known: known.with(outputsAt(this.tracking, site), () => UNKNOWN) }];
  }

  #options(site: StepSite, { options }: GateNode, known: Knowledge): Leaving[] {
    return options.map(({ id, to, input }) => {
      const approves = this.approvals.get(site)?.includes(id) ? this.gatesWithin(site) : 0;
      const decided = this.#marked(site, known, "done").approving(known.approved | approves).with(
        outputsAt(this.tracking, site),
        (variable) =>
          fieldOf(variable) === input ? UNKNOWN : fieldOf(variable) === "choice" ? exactly(id) : EMPTY,
      );
      return { ...this.#take(site, to, decided, "option", id), decided: true };
    });
  }

  #after(site: StepSite, { status, known: left, decided, chosen }: Result): Leaving[] {
    if (status === "aborted") return [{ from: site, to: "abort", known: left, forced: !chosen }];
    const known = this.#marked(site, left, status);
    if (status === "done") return this.#routes(site, known).map((move) => ({ ...move, decided }));
    const { node, region } = site;
    const fallback = failureTarget(region.graph, node);
    const policy = "on_fail" in node ? node.on_fail ?? "ask" : "ask";
    if (fallback) return [this.#take(site, fallback.id, known, "on_fail")];
    if (policy === "continue") return this.#routes(site, known);
    const abort: Leaving = { from: site, to: "abort", known, forced: !chosen, final: policy === "abort-run" };
    if (policy !== "ask") return [abort];
    return [
      abort,
      ...this.#routes(site, this.#marked(site, left, "skipped"), true).map((move) => ({
        ...move,
        forced: true,
      })),
    ];
  }

  #routes(site: StepSite, known: Knowledge, byDefault = false): Leaving[] {
    if (site.region.owner?.node.type === "dag") return [{ from: site, to: "end", known }];
    const moves: Leaving[] = [];
    let undecided = [known];
    for (const [index, { when, to }] of site.node.routes.entries()) {
      if (when && byDefault) continue;
      const sides = undecided.map((one) => this.evaluator.conditions(one, readerAt(site), when));
      for (const one of sides.flatMap(([holds]) => holds)) {
        moves.push(this.#take(site, to, one, "route", index));
      }
      undecided = bounded(sides.flatMap(([, fails]) => fails));
    }
    return moves;
  }

  #take(from: StepSite, to: string, known: Knowledge, by: WayKind, choice?: string | number): Leaving {
    this.takeable.add(wayKey(from, by, choice));
    return { from, to, known };
  }

  #marked(site: StepSite, known: Knowledge, status: string): Knowledge {
    return known.with(this.tracking.at(site).filter(({ name }) => name === "status"), () => exactly(status));
  }
}
