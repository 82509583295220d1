/**
 * Step paths and the scopes they name. A subworkflow, a branch, a map item and a dag are all the same thing:
 * a graph whose steps are stored under a prefix such as `design/` or `build[api]/`.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { findNode, graphsIn } from "../workflow/graph.ts";
import { type ContainerNode, type Graph, isContainer, type Node, type Workflow } from "../workflow/plan.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Run } from "./run.ts";

export interface Scope {
  prefix: string;
  graph: Graph;
  /** The file that the graph is written in. */
  workflow: Workflow;
  /** The step that contains it. The run's own scope has none. */
  owner?: Place<ContainerNode>;
  /** The branch id or item index, when the owner has several scopes. */
  lane?: string;
}

/** A node at one position in a run. */
export interface Place<N extends Node = Node> {
  path: string;
  node: N;
  scope: Scope;
}

export function placeOf<N extends Node>(scope: Scope, node: N): Place<N> {
  return { path: scope.prefix + node.id, node, scope };
}

export function isDag(scope: Scope): boolean {
  return scope.owner?.node.type === "dag";
}

/** The item scope of the parent's map, as the plan has it, when this is a child run. */
export function scopeInParent(run: Run): Scope | undefined {
  if (!run.state.parent) return undefined;
  let scope: Scope | undefined = mainScope(run);
  for (const segment of run.state.parent.route) scope &&= descend(run, scope, segment);
  if (scope?.owner?.node.type === "map") return scope;
  throw new MaestroError(
    "setup",
    `The workflow no longer has the map "${run.state.parent.step}" that run "${run.state.slug}" is an item of`,
    `Restore that step, or rebase the parent run "${run.state.parent.slug}" and leave this one`,
  );
}

export function rootScope(run: Run): Scope {
  let root = run.scopes.get("");
  if (!root) {
    const { graph, workflow } = scopeInParent(run) ?? mainScope(run);
    run.scopes.set("", root = { prefix: "", graph, workflow });
  }
  return root;
}

/** The scope inside a container; `lane` picks the branch or item. */
export function innerScope(run: Run, owner: Place<ContainerNode>, lane?: string): Scope {
  return findScope(run, lane === undefined ? `${owner.path}/` : `${owner.path}[${lane}]/`)!;
}

/** The scopes of a container that hold any state. */
export function innerScopes(run: Run, place: Place): Scope[] {
  const { node } = place;
  if (!isContainer(node)) return [];
  const lanes = node.type === "parallel" || node.type === "map"
    ? Object.keys(run.entry(place.path)?.branches ?? {})
    : [undefined];
  return lanes.flatMap((lane) => innerScope(run, { ...place, node }, lane) ?? []);
}

export function findPlace(run: Run, path: string): Place | undefined {
  const cut = path.lastIndexOf("/") + 1;
  const scope = findScope(run, path.slice(0, cut));
  const node = scope && findNode(scope.graph, path.slice(cut));
  return node && { path, node, scope };
}

/** @throws {MaestroError} If the plan has no such step. */
export function locate(run: Run, path: string): Place {
  const place = findPlace(run, path);
  if (place) return place;
  const known = Object.keys(run.state.steps);
  const nested = known.find((other) => other.endsWith(`/${path}`));
  throw new MaestroError(
    "transition",
    `Cannot find step "${path}"${nested ? `: did you mean "${nested}"?` : didYouMean(path, known)}`,
    `Use a path as "maestro status --slug ${run.state.slug}" shows it`,
  );
}

/** Whether `path` is the step `outer` or lies inside it. */
export function isWithinStep(path: string, outer: string): boolean {
  return path.startsWith(outer) && (path.length === outer.length || "/[".includes(path[outer.length]));
}

function mainScope({ plan }: Run): Scope {
  return { prefix: "", graph: plan.files[plan.main], workflow: plan.files[plan.main] };
}

function findScope(run: Run, prefix: string): Scope | undefined {
  if (!prefix) return rootScope(run);
  let scope = run.scopes.get(prefix);
  if (scope || prefix === "/") return scope;
  const cut = prefix.lastIndexOf("/", prefix.length - 2) + 1;
  const outer = findScope(run, prefix.slice(0, cut));
  scope = outer && descend(run, outer, prefix.slice(cut, -1));
  if (scope) run.scopes.set(prefix, scope);
  return scope;
}

function descend(run: Run, outer: Scope, segment: string): Scope | undefined {
  const bracket = segment.endsWith("]") ? segment.indexOf("[") : -1;
  const lane = bracket < 0 ? undefined : segment.slice(bracket + 1, -1);
  const node = findNode(outer.graph, bracket < 0 ? segment : segment.slice(0, bracket));
  if (!node || !isContainer(node)) return undefined;
  if ((node.type === "parallel" || node.type === "map") !== (lane !== undefined)) return undefined;

  const workflow = node.type === "subworkflow" ? run.plan.files[node.workflow] : outer.workflow;
  const graph = node.type === "parallel" ? findBranch(node.branches, lane!) : graphsIn(run.plan, node)[0];
  return graph &&
    { prefix: `${outer.prefix}${segment}/`, graph, workflow, owner: placeOf(outer, node), lane };
}

const branchIndexes = new WeakMap<object, Map<string, Graph>>();

function findBranch(branches: (Graph & { id: string })[], id: string): Graph | undefined {
  let index = branchIndexes.get(branches);
  if (!index) {
    branchIndexes.set(branches, index = new Map());
    for (const branch of branches) index.set(branch.id, branch);
  }
  return index.get(id);
}
