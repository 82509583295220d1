/**
 * Containers with several scopes side by side: the branches of a parallel and the items of a map.
 *
 * @module
 */
import { MaestroError } from "../../base/errors.ts";
import { isValues, type Json, own, type Values } from "../../base/json.ts";
import { DEFAULTS, type MapNode, type ParallelNode } from "../../workflow/plan.ts";
import {
  lonePlaceholder,
  type Lookup,
  parseTemplate,
  renderValue,
  toText,
} from "../../workflow/templates/template.ts";
import { truncate } from "../../base/text.ts";
import { hasWildcard } from "../../workflow/wildcard.ts";
import { cancelInside, clearInside, enteredPlaces } from "./clear.ts";
import { ask, failAttempt, finish, goTo, startScope, succeed } from "./flow.ts";
import { toList } from "../lists.ts";
import { expandPaths } from "../paths.ts";
import type { Run } from "../run.ts";
import { innerScope, innerScopes, type Place, type Scope } from "../scope.ts";
import { MAX_CHILD_RUNS, MAX_ITEMS } from "../settings.ts";
import type { Lane } from "../state.ts";

type Fan = Place<ParallelNode | MapNode>;

export function itemsOf(run: Run, { over, separate_runs }: MapNode, lookup: Lookup): Json[] {
  const { files } = run.world;
  const listed = typeof over !== "string" || lonePlaceholder(parseTemplate(over))
    ? renderValue(over, lookup)
    : undefined;
  if (isValues(listed)) {
    throw new MaestroError("transition", '"over" gives an object, not a list', "Name a list inside it");
  }
  const isGlob = typeof over === "string" && hasWildcard(over);
  const items = listed !== undefined
    ? toList(listed, run.state)
    : expandPaths(files, over as string, lookup).filter((path) => isGlob || files.kind(path) !== "missing");
  const max = separate_runs ? MAX_CHILD_RUNS : MAX_ITEMS;
  if (items.length <= max) return items;
  throw new MaestroError(
    "transition",
    `"over" gives ${items.length} items, and the limit is ${max}`,
    "Split the list",
  );
}

/** What to call an item in a slug or a list. */
export function nameOfItem(item: Json): string {
  return toText(isValues(item) ? item.name ?? item.id ?? item.repo : item);
}

export function hasChildRuns(run: Run, { node }: Place): boolean {
  return node.type === "map" && node.separate_runs === true && !run.world.simulated;
}

/** The slugs of the child runs that a run is waiting for. */
export function liveChildren(run: Run): string[] {
  const slugs: string[] = [];
  for (const step of run.state.run.has_children ? run.cursors : []) {
    const { node_type, branches } = run.state.steps[step];
    if (node_type !== "map") continue;
    for (const lane of Object.values(branches ?? {})) {
      if (lane.status === "running" && lane.run) slugs.push(lane.run);
    }
  }
  return slugs;
}

/** The lanes of some containers that are running. */
export function runningLanes(run: Run, steps: string[]): Lane[] {
  const lanes = steps.flatMap((step) => Object.values(run.entry(step)!.branches!));
  return lanes.filter(({ status }) => status === "running");
}

/** Names the attempt of a lane that is running, which its child run belongs to. */
export function laneAttempt(run: Run, step: string, id: string): string | undefined {
  const lane = own(run.entry(step)?.branches, id);
  return lane?.status === "running" ? `${run.entry(step)!.token}.${lane.attempt ?? 0}` : undefined;
}

export function openLanes(run: Run, fan: Fan): void {
  Object.assign(run.edit(fan.path), { branches: {}, started: 0, open: 0 });
  proceed(run, fan);
}

/** Runs a lane from its start, whether or not it ran before. */
export function startLane(run: Run, owner: Place, lane: string): void {
  const scope = innerScope(run, owner as Fan, lane);
  clearInside(run, scope);
  const earlier = own(run.entry(owner.path)!.branches, lane);
  run.setLane(owner.path, lane, {
    status: "running",
    ...(earlier && { attempt: (earlier.attempt ?? 0) + 1 }),
  });
  if (!hasChildRuns(run, owner)) startScope(run, scope);
}

/** The failure that a person skipped in a scope, if any. The items of a map inside it answer for their own. */
export function skippedFailureIn(run: Run, scope: Scope): string | undefined {
  for (const place of enteredPlaces(run, scope)) {
    const { status, attempts, reason } = run.entry(place.path)!;
    if (status === "skipped" && attempts) return `Step "${place.path}" failed, and was skipped: ${reason}`;
    for (const inner of place.node.type === "map" ? [] : innerScopes(run, place)) {
      const found = skippedFailureIn(run, inner);
      if (found) return found;
    }
  }
}

/** @param ending With `skipped`, the lane came to its end only by skipping that failure, and has no result. */
export function endLane(
  run: Run,
  owner: Place,
  lane: string,
  ending: { outputs: Values; skipped?: string } | { failure: string },
): void {
  const fan = owner as Fan;
  const { node, path } = fan;
  const entry = run.edit(path);
  const running = entry.branches![lane];
  if ("outputs" in ending) {
    const { outputs, skipped: reason } = ending;
    run.setLane(path, lane, {
      ...running,
      ...(reason ? { status: "skipped", reason } : { status: "done", outputs }),
    });
    entry.open!--;
    if (node.type !== "parallel" || node.join !== "any") return proceed(run, fan);
    cancelInside(run, fan);
    return succeed(run, fan, {});
  }

  const policy = (node.type === "map" ? node.on_item_fail : node.on_branch_fail) ?? "fail_all";
  run.setLane(path, lane, {
    ...running,
    status: policy === "ask" ? "asking" : "failed",
    reason: ending.failure,
  });
  if (policy === "fail_all") return failAttempt(run, fan, describeFailure(run, fan, lane));
  if (policy === "continue") entry.open!--;
  proceed(run, fan, policy === "ask");
}

/** Carries out a person's answer about a failed lane. */
export function decideLane(run: Run, owner: Place, lane: string, option: string): void {
  const fan = owner as Fan;
  const entry = run.edit(fan.path);
  const failed = entry.branches![lane];
  if (option === "abort") {
    cancelInside(run, fan);
    finish(run, fan, "failed", {}, describeFailure(run, fan, lane));
    return goTo(run, fan, "abort");
  }
  if (option === "retry") startLane(run, fan, lane);
  else {
    run.setLane(fan.path, lane, { ...failed, status: "skipped" });
    entry.open!--;
  }
  proceed(run, fan, true);
}

/** Starts the lanes that there is room for, asks about the next failed one, and joins when none is open. */
export function proceed(run: Run, owner: Place, mayAsk = false): void {
  const fan = owner as Fan;
  const { node, path } = fan;
  const entry = run.edit(path);
  const total = node.type === "map" ? entry.items!.length : node.branches.length;
  const width = node.type === "map"
    ? node.concurrency ?? (node.separate_runs ? total : DEFAULTS.concurrency)
    : total;
  for (; entry.open! < width && entry.started! < total; entry.open!++, entry.started!++) {
    startLane(run, fan, node.type === "map" ? String(entry.started) : node.branches[entry.started!].id);
  }
  if (entry.open === 0) return join(run, fan);

  // One question at a time, so that a second failure never hides the first.
  if (mayAsk && !entry.pending_ask) {
    const lane = Object.keys(entry.branches!).find((id) => entry.branches![id].status === "asking");
    if (lane !== undefined) ask(run, path, "branch_fail", describeFailure(run, fan, lane), lane);
  }
  if (hasChildRuns(run, fan)) run.addCursor(path);
}

function join(run: Run, fan: Fan): void {
  const { items, branches } = run.entry(fan.path)!;
  if (fan.node.type === "parallel") {
    return fan.node.join === "any" ? failAttempt(run, fan, "No branch succeeded") : succeed(run, fan, {});
  }
  const results = items!.map((_, index) => branches![index].outputs ?? null);
  const failures = items!.flatMap((item, index) =>
    results[index] ? [] : [{ item, error: branches![index].reason ?? "" }]
  );
  succeed(run, fan, { results, failures, count: items!.length, failed: failures.length });
}

function describeFailure(run: Run, { node, path }: Fan, lane: string): string {
  const { items, branches } = run.entry(path)!;
  const name = node.type === "map"
    ? `Item ${lane} (${truncate(toText(items![Number(lane)]), 80)})`
    : `Branch "${lane}"`;
  return `${name} of "${path}" failed. ${branches![lane].reason}`;
}
