import type { DocumentPath } from "../../problem.ts";
import { nearest } from "../../../base/suggest.ts";
import type { Draft } from "../draft.ts";
import type { DagScope, DagStep } from "./steps.ts";

/** Where a step names its fallback. */
export function fallbackPath(step: DagStep): DocumentPath {
  return [...step.path, step.fields.fallback === undefined ? "on_error" : "fallback"];
}

export function linkFallback(draft: Draft, step: DagStep): void {
  if (step.onError.kind !== "fallback") return;
  const id = step.onError.id!;
  const { steps } = step.scope;
  step.fallback = steps.get(id);
  if (step.fallback) step.fallback.standsFor.push(step);
  else {
    const more = { needle: id, suggestion: nearest(id, steps.keys()) };
    draft.error("unknown-step", `Cannot find fallback "${id}" beside "${step.id}"`, fallbackPath(step), more);
  }
}

/** Makes each step of a loop's body wait for the one before it. Fallbacks stand aside. */
export function chainBody(draft: Draft, body: DagScope): void {
  const earlier = new Set<DagStep>();
  let previous: DagStep | undefined;
  for (const step of body.steps.values()) {
    if (step.standsFor.length) continue;
    for (const [need, path] of step.needs) {
      if (earlier.has(need) || need === step || need.standsFor.length) continue;
      draft.error("cycle", `A body runs in order, so "${need.id}" must come before "${step.id}"`, path);
      step.needs.delete(need);
    }
    if (previous && !step.needs.has(previous)) step.needs.set(previous, step.path);
    earlier.add(previous = step);
  }
}

/** Reports a cycle, with its path, for each knot of steps that wait for each other. */
export function reportCycles(draft: Draft, steps: DagStep[]): void {
  // A step has not settled until its fallback has, so that is an edge too.
  const edgesOf = (step: DagStep): [DagStep, DocumentPath][] =>
    step.fallback ? [...step.needs, [step.fallback, fallbackPath(step)]] : [...step.needs];
  const seen = new Set<DagStep>();
  for (const start of steps) {
    if (seen.has(start)) continue;
    // A stack of our own, since a chain may be thousands of steps long.
    const trail = [{ step: start, edges: edgesOf(start), next: 0 }];
    const depths = new Map([[start, 0]]);
    seen.add(start);
    while (trail.length) {
      const top = trail.at(-1)!;
      const [need, path] = top.edges[top.next++] ?? [];
      if (!need || !path) depths.delete(trail.pop()!.step);
      else if (depths.has(need)) {
        const ids = [...trail.slice(depths.get(need)).map(({ step }) => step.id), need.id];
        draft.error("cycle", `Cannot order steps that wait for each other: ${ids.join(" -> ")}`, path);
        break;
      } else if (!seen.has(need)) {
        seen.add(need);
        depths.set(need, trail.push({ step: need, edges: edgesOf(need), next: 0 }) - 1);
      }
    }
  }
}

/** The steps that a false `if` can keep from running, whether their own or one upstream. */
export function skippableSteps(steps: DagStep[]): Set<DagStep> {
  const followers = new Map(
    steps.map((step) => [step, [...step.inner?.steps.values() ?? [], ...step.standsFor]]),
  );
  for (const step of steps) {
    for (const other of [...step.dependencies, ...step.weighs]) followers.get(other)!.push(step);
  }
  const skippable = new Set(
    steps.filter((step) =>
      (step.kind !== "if" && step.fields.if !== undefined) ||
      [...step.dependencies].some(({ kind }) => kind === "if")
    ),
  );
  for (const step of skippable) for (const follower of followers.get(step)!) skippable.add(follower);
  return skippable;
}
