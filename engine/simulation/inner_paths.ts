/**
 * The path of a run inside each container. Branches and items take turns in no fixed order, so each has its own.
 *
 * @module
 */
import { ANY_STEPS, type Failure } from "./scenario.ts";
import { departureFrom } from "./path.ts";
import { siteOf } from "./sites.ts";
import { StepPattern } from "./step_pattern.ts";
import type { Visit, VisitLog } from "./visits.ts";

/** Ends the path of a scope that was aborted. No step can have this id. */
const ABORT = "abort";

/** All visits to a scope, over every time that it was opened. */
interface InnerPath {
  /** Its name in the plan, the same for all items of a map. */
  region: string;
  /** A dag's steps have no order. */
  isDag: boolean;
  first: Visit;
  ran: Visit[];
}

/** What `expect.inside` must say for a run to pass only by going the same way. */
export function innerPathsOf(log: VisitLog): Record<string, string[]> {
  const paths = [...byScope(log)].filter(([, { first }]) => !first.withinAdded).map(([scope, path]) => (
    { scope, region: path.region, ids: path.ran.filter(({ added }) => !added).map(idOf) }
  ));
  const ways = new Map<string, Set<string>>();
  for (const { region, ids } of paths) {
    ways.set(region, (ways.get(region) ?? new Set<string>()).add(ids.join()));
  }
  return Object.fromEntries(
    paths.map(({ scope, region, ids }) => [ways.get(region)!.size > 1 ? scope : region, ids]),
  );
}

/** Where the scopes that a key of `expect.inside` names first leave its path. */
export function innerDepartures(
  inside: Record<string, string[]>,
  log: VisitLog,
): (Omit<Failure, "at"> & { key: string })[] {
  const paths = byScope(log);
  return Object.entries(inside).flatMap(([key, ids]) => {
    const pattern = new StepPattern(`${key}/*`);
    const named = paths.has(key)
      ? [paths.get(key)!]
      : [...paths.values()].filter(({ first }) => pattern.sharesScopeWith(first.segments));
    if (!named.length) return { key, message: `The run never went inside "${key}"` };
    for (const { ran, isDag } of named) {
      const departure = departureFrom(
        isDag && !ids.includes(ANY_STEPS) ? ids.toSorted() : ids,
        ran.map((visit) => ({ ...visit, segments: visit.segments.slice(-1) })),
      );
      if (departure) return { key, ...departure, message: `Inside "${key}": ${departure.message}` };
    }
    return [];
  });
}

function byScope({ visits, simulation }: VisitLog): Map<string, InnerPath> {
  const paths = new Map<string, InnerPath>();
  for (const visit of visits.filter(({ segments }) => segments.length > 1)) {
    const scope = visit.step.slice(0, visit.step.lastIndexOf("/"));
    if (!paths.has(scope)) {
      const { prefix, graph } = siteOf(simulation.run.plan, visit.step).region;
      paths.set(scope, { region: prefix.slice(0, -1), isDag: !graph.start, first: visit, ran: [] });
    }
    const { ran } = paths.get(scope)!;
    if (!visit.skipped) ran.push(visit);
    if (visit.abortedBy) {
      ran.push({ ...visit, step: `${scope}/${ABORT}`, segments: [{ id: ABORT }], cause: visit.abortedBy });
    }
  }
  for (const { ran, isDag } of paths.values()) if (isDag) ran.sort((a, b) => idOf(a) < idOf(b) ? -1 : 1);
  return paths;
}

function idOf({ segments }: Visit): string {
  return segments.at(-1)!.id;
}
