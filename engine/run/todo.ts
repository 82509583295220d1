/**
 * The run as a short checklist, which the lead mirrors into the harness's own.
 *
 * @module
 */
import { findNode } from "../workflow/graph.ts";
import { type ContainerNode, type Graph, isContainer, type Node } from "../workflow/plan.ts";
import type { TodoItem } from "./actions.ts";
import type { Run } from "./run.ts";
import { findPlace, innerScope, isWithinStep, type Place, placeOf, rootScope, type Scope } from "./scope.ts";
import { awaitsPerson, isFinished, type StepEntry } from "./state.ts";

function titleOf(node: Node): string {
  return node.label ?? node.id;
}

/**
 * Stages in file order: the workflow's phases if it has any, else its containers.
 *
 * @param detailed Open every running stage, and name the current steps. A lead's list goes without, since the lead
 * retypes it at each change, and the action that it comes with names the step.
 */
export function todoOf(run: Run, detailed = false): TodoItem[] {
  const root = rootScope(run);
  if (root.workflow.phases?.length && !run.state.parent) return phaseItems(run, root, detailed);
  return stageItems(run, root, "", detailed);
}

/** What the run, or the part of it within one step, is doing or waiting for. */
export function describeNow(run: Run, within?: string): string {
  const asking: string[] = [];
  const working: string[] = [];
  for (const step of run.cursors) {
    if (within !== undefined && !isWithinStep(step, within)) continue;
    if (awaitsPerson(run.state.steps[step])) asking.push(step);
    else if (working.length <= 3) working.push(step);
  }
  const steps = asking.length ? asking : working;
  const titles = new Set(steps.slice(0, 3).map((step) => titleOf(findPlace(run, step)!.node)));
  const names = [...titles].join(", ") + (steps.length > 3 && titles.size > 1 ? ", …" : "");
  return steps.length ? `${asking.length ? "waiting on you" : "now"}: ${names}` : "";
}

function stageItems(run: Run, scope: Scope, lead: string, detailed: boolean): TodoItem[] {
  const stages = scope.graph.nodes.filter(isContainer);
  const expected = stages.length && scope.graph.start ? normalPath(scope.graph) : undefined;
  return stages.flatMap((node): TodoItem[] => {
    const place = placeOf(scope, node);
    const entry = run.entry(place.path);
    const content = lead + titleOf(node);
    if (entry?.status === "running" || run.cursors.has(place.path)) {
      if (lead && !detailed) return [{ content, status: "in_progress" }];
      return runningItems(run, place, content, detailed);
    }
    if (isFinished(entry)) {
      const failed = entry!.status === "failed";
      return [{
        content: entry!.status === "done" ? content : `${content} (${entry!.status})`,
        status: failed ? "pending" : "completed",
      }];
    }
    return entry || !expected || expected.has(node.id) ? [{ content, status: "pending" }] : [];
  });
}

function runningItems(run: Run, place: Place<ContainerNode>, content: string, detailed: boolean): TodoItem[] {
  const single = place.node.type === "subworkflow" || place.node.type === "dag";
  const children = single ? stageItems(run, innerScope(run, place), `${content} › `, detailed) : [];
  const innermost = !children.some(({ status }) => status === "in_progress");
  const now = detailed && innermost && describeNow(run, place.path);
  return [{ content: now ? `${content} — ${now}` : content, status: "in_progress" }, ...children];
}

function phaseItems(run: Run, root: Scope, detailed: boolean): TodoItem[] {
  const active = new Set<string | undefined>();
  for (const step of run.cursors) {
    let place = findPlace(run, step);
    while (place && !(place.node.phase && place.scope.workflow === root.workflow)) place = place.scope.owner;
    active.add(place?.node.phase);
  }
  const phases = root.workflow.phases!;
  const lastActive = phases.findLastIndex(({ id }) => active.has(id));
  const entriesOf = (phase: string): StepEntry[] =>
    root.graph.nodes.filter((node) => node.phase === phase).flatMap((node) => run.entry(node.id) ?? []);
  const failedIn = run.state.run.status === "failed" && phases.findLast(({ id }) => entriesOf(id).length)?.id;
  return phases.map(({ id, title }, index) => {
    if (active.has(id)) {
      return { content: detailed ? `${title} — ${describeNow(run)}` : title, status: "in_progress" };
    }
    const finished = entriesOf(id).some((entry) => isFinished(entry) && entry.status !== "failed");
    const passed = index < lastActive || (lastActive < 0 && finished && id !== failedIn);
    return { content: title, status: passed ? "completed" : "pending" };
  });
}

/** The nodes met by taking each default route and each gate's first option that does not abort. */
function normalPath(graph: Graph): Set<string> {
  const path = new Set<string>();
  let node = findNode(graph, graph.start!);
  while (node && !path.has(node.id)) {
    path.add(node.id);
    const exit = node.type === "gate" ? node.options.find(({ to }) => to !== "abort") : node.routes.at(-1);
    node = exit && findNode(graph, exit.to);
  }
  return path;
}
