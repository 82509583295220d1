/**
 * The ways out of each step, and which of them have been taken.
 *
 * @module
 */
import { failureTarget, findNode } from "../workflow/graph.ts";
import type { Plan } from "../workflow/plan.ts";
import { joinConditions } from "../workflow/templates/condition_parser.ts";
import type { Trace } from "../run/events.ts";
import { layoutOf, pathInFile, siteOf, type StepSite } from "./sites.ts";
import { isSkip, wasJsonSteps } from "./visits.ts";

/** A route, a gate's option, a step that failure or exhaustion leads to, or the running of a dag's step. */
export interface Way {
  /** The same wherever its file is included. */
  key: string;
  file: string;
  /** The path from the top of that file. */
  step: string;
  label: string;
}

export type WayKind = (Trace & { kind: "routed" })["by"] | "runs";

export function wayKey(site: StepSite, by: WayKind, choice: string | number = ""): string {
  return `${site.region.workflow.file}#${pathInFile(site)} ${by} ${choice}`;
}

function waysFrom(site: StepSite): Way[] {
  const { node, region: { graph, workflow, owner } } = site;
  const way = (label: string, by: WayKind, choice?: string | number): Way => (
    { key: wayKey(site, by, choice), file: workflow.file, step: pathInFile(site), label }
  );
  const ways = node.routes.flatMap(({ when, to }, index) => {
    // A switch with no default fails on any other value. Its author wrote no such route.
    if (wasJsonSteps(workflow) && !when && to === "abort") return [];
    const plain = node.type === "gate" ? "when skipped" : node.routes.length > 1 ? "otherwise" : "next";
    return way(`${when ? `when ${joinConditions(when)}` : plain} -> ${to}`, "route", index);
  });
  // A step that an overlay removed is always skipped, which leaves it only its routes.
  if (node.overlay?.removed) return ways;
  if (node.type === "gate") {
    ways.push(...node.options.map(({ id, to }) => way(`option ${id} -> ${to}`, "option", id)));
  } else if (owner?.node.type === "dag") ways.push(way("runs", "runs"));
  const fallback = failureTarget(graph, node);
  if (fallback) ways.push(way(`on_fail -> ${fallback.id}`, "on_fail"));
  const overflow = node.on_exhausted;
  if (overflow && overflow !== "ask" && overflow !== node.id && findNode(graph, overflow)) {
    ways.push(way(`on_exhausted -> ${overflow}`, "on_exhausted"));
  }
  return ways;
}

/** The keys of the ways that these traces took. Some, such as `on_fail: abort`, are no way that is counted. */
function waysTaken(plan: Plan, traces: Trace[]): string[] {
  return traces.flatMap((trace, index) => {
    if (trace.kind === "routed") return wayKey(siteOf(plan, trace.step), trace.by, trace.choice);
    if (trace.kind !== "entered" || isSkip(trace, traces[index + 1])) return [];
    const site = siteOf(plan, trace.step);
    return site.region.owner?.node.type === "dag" ? wayKey(site, "runs") : [];
  });
}

export interface FileCoverage {
  file: string;
  total: number;
  missed: Way[];
}

/** Merges what any number of runs took, by file. */
export class Coverage {
  readonly ways = new Map<string, Way>();
  readonly taken = new Set<string>();
  readonly #plans = new Set<Plan>();

  /** Counts the ways of a workflow and of all that it includes. */
  include(plan: Plan): void {
    if (this.#plans.has(plan)) return;
    this.#plans.add(plan);
    for (const way of layoutOf(plan).sites.flatMap(waysFrom)) this.ways.set(way.key, way);
  }

  add(plan: Plan, traces: Trace[]): void {
    for (const key of waysTaken(plan, traces)) this.taken.add(key);
  }

  byFile(): FileCoverage[] {
    const files = new Map<string, FileCoverage>();
    for (const way of this.ways.values()) {
      const tally = files.get(way.file) ?? { file: way.file, total: 0, missed: [] };
      files.set(way.file, tally);
      tally.total++;
      if (!this.taken.has(way.key)) tally.missed.push(way);
    }
    return [...files.values()].sort((a, b) => a.file < b.file ? -1 : 1);
  }
}
