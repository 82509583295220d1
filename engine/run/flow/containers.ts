/**
 * Opening the scopes of a container, and what the end of a scope means to its owner.
 *
 * @module
 */
import { unreachable } from "../../base/unreachable.ts";
import { describeError, MaestroError } from "../../base/errors.ts";
import { mapValues, own, type Values } from "../../base/json.ts";
import type { ContainerNode, SubworkflowNode } from "../../workflow/plan.ts";
import { type Lookup, renderValue } from "../../workflow/templates/template.ts";
import { clearInside } from "./clear.ts";
import { openDag } from "./dag.ts";
import { endRun, failAttempt, refuseMissing, startScope, succeed } from "./flow.ts";
import { bindInputs, isYes } from "../inputs.ts";
import { endLane, itemsOf, openLanes, skippedFailureIn } from "./lanes.ts";
import { toList, wasPrinted } from "../lists.ts";
import { callerOf, inputsOf, lookupIn } from "../lookup.ts";
import { maxVisitsOf } from "./prepare.ts";
import type { Run } from "../run.ts";
import { innerScope, type Place, type Scope, scopeInParent } from "../scope.ts";

export type ScopeEnding = { failure: string } | { last?: Place; decided?: boolean };

/** Starts an attempt of a container from nothing. */
export function openContainer(run: Run, place: Place<ContainerNode>): void {
  const { node, path, scope } = place;
  clearInside(run, place);
  const entry = run.edit(path);
  for (const key of ["branches", "items", "started", "open"] as const) delete entry[key];
  entry.status = "running";
  if (node.timeout) run.startClock(path, node.timeout);

  const missing: string[] = [];
  const lookup = noting(run, scope, missing);
  try {
    maxVisitsOf(run, place);
    if (node.type === "subworkflow") bindFrame(run, { ...place, node }, lookup);
    if (node.type === "map") entry.items = itemsOf(run, node, lookup);
  } catch (error) {
    if (!(error instanceof MaestroError)) throw error;
    if (!refuseMissing(run, place, missing)) failAttempt(run, place, describeError(error), true);
    return;
  }
  if (refuseMissing(run, place, missing)) return;
  if (node.type === "subworkflow") startScope(run, innerScope(run, place));
  else if (node.type === "dag") openDag(run, place);
  else if (node.type === "map" || node.type === "parallel") openLanes(run, { ...place, node });
  else unreachable(node);
}

export function closeScope(run: Run, scope: Scope, ending: ScopeEnding): void {
  const { owner, lane } = scope;
  if ("failure" in ending) {
    if (!owner) endRun(run, ending);
    else if (lane !== undefined) endLane(run, owner, lane, ending);
    else failAttempt(run, owner, ending.failure);
    return;
  }
  const missing: string[] = [];
  const outputs = outputsOf(run, scope, ending.last, noting(run, scope, missing));
  if (missing.length && (scope.workflow.defaults.on_missing ?? "empty") !== "empty") {
    return closeScope(run, scope, { failure: `"outputs" cites \${${missing[0]}}, which has no value` });
  }
  const skipped = owner?.node.type === "map" ? skippedFailureIn(run, scope) : undefined;
  if (!owner) endRun(run, { outputs });
  else if (lane !== undefined) endLane(run, owner, lane, { outputs, skipped });
  else succeed(run, owner, outputs, ending.decided);
}

/** A lookup that adds the names with no value to `missing`. */
function noting(run: Run, scope: Scope, missing: string[]): Lookup {
  return lookupIn(run, scope, { observe: (name, value) => value === undefined && missing.push(name) });
}

function outputsOf(run: Run, scope: Scope, last: Place | undefined, lookup: Lookup): Values {
  const node = (scope.owner ?? scopeInParent(run)?.owner)?.node;
  if (node?.type === "parallel") {
    const { status, outputs } = run.entry(last!.path)!;
    return status === "skipped" ? {} : outputs;
  }
  const templates = node?.type === "map" || node?.type === "dag" ? node.outputs : scope.workflow.outputs;
  if (templates) return renderValue(templates, lookup) as Values;
  const merged: Values = {};
  for (const { id } of scope.graph.nodes) Object.assign(merged, run.entry(scope.prefix + id)?.outputs);
  return merged;
}

function bindFrame(run: Run, { node, path, scope }: Place<SubworkflowNode>, lookup: Lookup): void {
  const workflow = run.plan.files[node.workflow];
  const caller = callerOf(scope);
  const inherited = (caller && run.state.frames[caller.path].deferred) ?? [];
  const deferred: string[] = [];
  const given = mapValues(node.inputs ?? {}, (template, input) =>
    renderValue(template, (name) => {
      if (name.startsWith("env.") || (name.startsWith("inputs.") && inherited.includes(name.slice(7)))) {
        deferred.push(input);
      }
      return lookup(name);
    }));
  for (const [name, value] of Object.entries(given)) {
    const type = deferred.includes(name) ? undefined : own(workflow.inputs, name)?.type;
    // A step may pass any value to a boolean input, whereas what a person types must be a boolean.
    if (type === "boolean") given[name] = isYes(value);
    if (type === "list" && typeof value === "string" && wasPrinted(run.state, value)) {
      given[name] = toList(value, run.state);
    }
  }
  const slug = inputsOf(run, scope).slug;
  const inputs = bindInputs(workflow, { slug, ...given }, run.world.files, lookupIn(run, scope), deferred);
  run.setFrame(path, {
    workflow: workflow.file,
    sha256: workflow.sha256,
    inputs,
    ...(deferred.length && { deferred }),
  });
}
