import { linksOf } from "../graph.ts";
import type { Graph } from "../plan.ts";

/**
 * The loops of a graph: each largest set of steps that can all reach each other, by the id of every member.
 * Kosaraju's algorithm, on explicit stacks so that a long chain cannot overflow the call stack.
 */
export function loopsOf(graph: Graph): Map<string, Set<string>> {
  const forward = linksOf(graph, "forward");
  const finished: string[] = [];
  const unvisited = new Set(forward.keys());
  for (const root of unvisited) {
    unvisited.delete(root);
    const stack = [{ id: root, next: 0 }];
    while (stack.length) {
      const top = stack[stack.length - 1];
      const id = forward.get(top.id)![top.next++];
      if (id === undefined) finished.push(stack.pop()!.id);
      else if (unvisited.delete(id)) stack.push({ id, next: 0 });
    }
  }

  const backward = linksOf(graph, "backward");
  const loops = new Map<string, Set<string>>();
  const unassigned = new Set(finished.reverse());
  for (const root of unassigned) {
    unassigned.delete(root);
    const members = new Set([root]);
    for (const member of members) {
      for (const id of backward.get(member)!) if (unassigned.delete(id)) members.add(id);
    }
    if (members.size > 1 || forward.get(root)!.includes(root)) {
      for (const id of members) loops.set(id, members);
    }
  }
  return loops;
}

/** The shortest way from `start` back to itself within a loop, both ends included. */
export function lapFrom(graph: Graph, start: string, loop: Set<string>): string[] {
  const forward = linksOf(graph, "forward");
  const cameFrom = new Map<string, string>();
  const queue = [start];
  for (const current of queue) {
    for (const id of forward.get(current)!) {
      if (!loop.has(id) || cameFrom.has(id)) continue;
      cameFrom.set(id, current);
      queue.push(id);
    }
    if (cameFrom.has(start)) break;
  }
  const lap = [start];
  do lap.push(cameFrom.get(lap[lap.length - 1])!); while (lap[lap.length - 1] !== start);
  return lap.reverse();
}

/** Words a path for a message, leaving out the middle of a very long one. */
export function describePath(ids: string[]): string {
  const shown = ids.length > 20 ? [...ids.slice(0, 10), `(${ids.length - 15} more)`, ...ids.slice(-5)] : ids;
  return shown.join(" -> ");
}
