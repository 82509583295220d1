/**
 * What sets one point of a run apart from another, for a search: the open steps and the values that can still steer.
 *
 * @module
 */
import type { Json } from "../../base/json.ts";
import { DEFAULTS, type Node } from "../../workflow/plan.ts";
import { isTruthy } from "../../workflow/templates/condition.ts";
import { toText } from "../../workflow/templates/template.ts";
import { lookupIn } from "../../run/lookup.ts";
import type { Run } from "../../run/run.ts";
import { innerScopes, locate, type Place, type Scope } from "../../run/scope.ts";
import { enteredPlaces } from "../../run/flow/clear.ts";
import type { Tracked } from "../analysis/demand.ts";
import type { Tracking } from "../analysis/tracking.ts";
import { ANY_ITEM, siteOf } from "../sites.ts";

/** The open steps and the containers around them. */
export function activePlaces(run: Run): Place[] {
  const places = new Map<string, Place>();
  for (const step of run.cursors) {
    for (
      let place: Place | undefined = locate(run, step);
      place && !places.has(place.path);
      place = place.scope.owner
    ) {
      places.set(place.path, place);
    }
  }
  return [...places.values()];
}

/** A variable that is live at a place, as the run has it now. */
export function liveValueOf(run: Run, place: Place, { site, name }: Tracked): Json | undefined {
  if (!site || name.startsWith("inputs.")) return lookupIn(run, place.scope, { expandEnv: true })(name);
  // Any map around the variable's step is around the place too, and it is the same item.
  const actual = place.path.split("/");
  const path = site.path.split("/").map((segment, depth) =>
    segment.endsWith(`[${ANY_ITEM}]`) ? actual[depth] : segment
  ).join("/");
  return run.entry(path) && lookupIn(run, locate(run, path).scope)(`steps.${site.node.id}.${name}`);
}

/** `counts` are those of visits, and `shape` is all the rest. */
export function situationOf(run: Run, tracking: Tracking): { shape: string; counts: number[] } {
  const counts: number[] = [];
  // The open steps of a dag all have the same variables, so the first by name stands for them.
  const described = new Set<Scope>();
  const parts = activePlaces(run).sort((a, b) => a.path < b.path ? -1 : 1).map((place) => {
    const { attempts, pending_ask, unresolved, branches, items } = run.entry(place.path)!;
    const live = described.has(place.scope) ? [] : [...tracking.liveDuring(siteOf(run.plan, place.path))];
    described.add(place.scope);
    const values = live.map((variable) => {
      const value = liveValueOf(run, place, variable);
      if (variable.name === "visits") {
        counts.push(Math.min(Number(value ?? 0), maxTrackedVisits(variable)));
        return null;
      }
      // Conditions that compare it with nothing ask only whether it is true.
      if (variable.literals?.length === 0 && typeof (value ?? null) !== "object") {
        return isTruthy(toText(value));
      }
      // A value that no condition reads matters only by being there, and may differ on every lap.
      return variable.literals ? value : value !== undefined && value !== null;
    });
    const lanes = branches &&
      Object.values(branches).map(({ status }) => place.node.type === "map" ? status : progress(status));
    const inner = place.node.type === "dag" &&
      innerScopes(run, place).flatMap((scope) => enteredPlaces(run, scope))
        .map(({ path, node }) => node.id + progress(run.entry(path)!.status, node));
    return JSON.stringify([
      place.path,
      pending_ask?.kind ?? attempts,
      Boolean(unresolved),
      items?.length,
      lanes,
      inner,
      values,
    ]);
  });
  return { shape: run.state.run.status + parts.join(""), counts };
}

/** The endings that a run goes on from are all alike. A condition that tells them apart has its own variable. */
function progress(status: string, node?: Node): string {
  const tolerated = status === "failed" && node && "on_fail" in node && node.on_fail === "continue";
  return tolerated || status === "skipped" ? "done" : status;
}

/** Past this count, further visits change nothing. */
function maxTrackedVisits({ site, literals = [] }: Tracked): number {
  const cap = Number(site!.node.max_visits ?? site!.region.workflow.defaults.max_visits) ||
    DEFAULTS.maxVisits;
  return 1 + Math.max(site!.node.on_exhausted ? cap : 0, ...literals.map(Number).filter(Number.isFinite));
}
