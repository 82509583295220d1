/**
 * How control moves: into a step, out of it along a route, and out of a scope.
 *
 * `decided` marks a move that a person chose at a gate. No visit cap blocks it, and it carries through the
 * end of a subworkflow to the caller's route.
 *
 * @module
 */
import { evaluateCondition } from "../../workflow/templates/condition.ts";
import { joinConditions } from "../../workflow/templates/condition_parser.ts";
import { MaestroError } from "../../base/errors.ts";
import { failureTarget, findNode } from "../../workflow/graph.ts";
import type { Values } from "../../base/json.ts";
import { DEFAULTS, isContainer, isTask } from "../../workflow/plan.ts";
import { toText } from "../../workflow/templates/template.ts";
import { counted, truncate } from "../../base/text.ts";
import { recallResult } from "./cache.ts";
import { cancelInside, clearForEntry } from "./clear.ts";
import { closeScope, openContainer } from "./containers.ts";
import { releaseDependents, startFallback } from "./dag.ts";
import { lookupIn } from "../lookup.ts";
import { describeMissingValue } from "../missing.ts";
import { maxVisitsOf, prepare } from "./prepare.ts";
import { maskedError } from "../masked.ts";
import { labelsIn, redactText } from "../redact.ts";
import type { Run } from "../run.ts";
import { isDag, type Place, placeOf, rootScope, type Scope } from "../scope.ts";
import { limit, MAX_REASON_SIZE } from "../settings.ts";
import { type Cause, type StepEntry, timestamp } from "../state.ts";
import { causeFrom } from "../tasks/cause.ts";
import { warnIfNotInstalled } from "../tasks/installed.ts";

/** What an entry loses when its step finishes. */
const FIELDS_WHILE_OPEN = [
  "pending_ask",
  "pending_gate_input",
  "not_before_ms",
  "deadline_ms",
  "checking",
  "unresolved",
  "reason",
] as const;

/** Queues a move within a scope, to be dropped if the scope closes or restarts first. */
export function laterIn(run: Run, scope: Scope, move: () => void): void {
  const { owner, lane } = scope;
  const token = owner && run.entry(owner.path)?.token;
  run.later(() => {
    if (run.state.run.status !== "running") return;
    const entry = owner && run.entry(owner.path);
    if (owner && (entry?.status !== "running" || entry.token !== token)) return;
    if (lane === undefined || entry!.branches![lane]?.status === "running") move();
  });
}

export function startScope(run: Run, scope: Scope): void {
  laterIn(run, scope, () => enter(run, placeOf(scope, findNode(scope.graph, scope.graph.start!)!)));
}

/** Moves from a step to a node id, `end` or `abort`. */
export function goTo(run: Run, from: Place, target: string, decided = false): void {
  const { scope } = from;
  laterIn(run, scope, () => {
    if (target === "abort") abortScope(run, from);
    else if (target !== "end") {
      enter(run, placeOf(scope, findNode(scope.graph, target)!), { decided, cause: causeFrom(run, from) });
    } else if (isDag(scope)) releaseDependents(run, from);
    else closeScope(run, scope, { last: from, decided });
  });
}

interface Arrival {
  decided?: boolean;
  cause?: Cause;
  /** The steps that were over their caps on the way here. */
  exhausted?: string[];
}

/** Counts a visit, then starts it unless the cap says otherwise. */
export function enter(run: Run, place: Place, { decided, cause, exhausted = [] }: Arrival = {}): void {
  const { node, path, scope } = place;
  if (cause && (node.type === "agent" || isContainer(node))) run.edit(path).cause = cause;
  else delete run.edit(path).cause;
  const visits = ++run.edit(path).visits;
  const cap = decided || visits === 1 ? Infinity : capOrDefault(run, place);
  if (visits <= cap) return visit(run, place);

  const reason = `Step "${path}" has reached its cap of ${counted(cap, "visit")}`;
  const target = node.on_exhausted ?? "ask";
  // Steps that hand over to each other in a circle have nowhere left to go.
  if (target === "ask" || target === node.id || exhausted.includes(target)) {
    return ask(run, path, "exhausted", reason);
  }
  run.tell({ kind: "routed", step: path, to: target, by: "on_exhausted", why: reason });
  if (target === "abort") return closeScope(run, scope, { failure: reason });
  laterIn(
    run,
    scope,
    () =>
      enter(run, placeOf(scope, findNode(scope.graph, target)!), {
        cause,
        exhausted: [...exhausted, node.id],
      }),
  );
}

/** Clears what an earlier visit left, and starts this one. */
export function visit(run: Run, place: Place): void {
  const { node, path, scope } = place;
  const { cause } = run.edit(path);
  clearForEntry(run, place);
  const entry = run.edit(path);
  if (cause) entry.cause = cause;
  const now = run.world.now();
  Object.assign(entry, { node_type: node.type, started_at: timestamp(now), started_at_ms: now });
  run.tell({ kind: "entered", step: path, visit: entry.visits });
  if (!node.when || holds(run, scope, node.when)) return startAttempt(run, place);
  if (overStepLimit(run)) return;
  entry.token = run.newToken();
  finish(run, place, "skipped", {}, `Not met: ${joinConditions(node.when)}`);
  advance(run, place);
}

/** Starts an attempt under a new token. */
export function startAttempt(run: Run, place: Place): void {
  if (overStepLimit(run)) return;
  const { node, path } = place;
  const entry = run.edit(path);
  entry.token = run.newToken();
  for (const key of ["pending_ask", "checking", "deadline_ms"] as const) delete entry[key];
  if (isContainer(node)) {
    run.dropCursor(path);
    return openContainer(run, { ...place, node });
  }
  entry.status = "pending";
  run.addCursor(path);
  if (refuseMissing(run, place, prepare(run, place))) return;
  const cached = isTask(node) && recallResult(run, { ...place, node });
  if (!cached && node.type === "agent") warnIfNotInstalled(run, { ...place, node });
  if (!cached) return;
  Object.assign(entry, { cached: true, proof: cached.proof, via: "engine" });
  succeed(run, place, cached.outputs);
}

/** Applies the file's `on_missing` to placeholders that had no value; true when that ended the step. */
export function refuseMissing(run: Run, place: Place, missing: string[]): boolean {
  const policy = place.scope.workflow.defaults.on_missing ?? "empty";
  if (!missing.length || policy === "empty") return false;
  const reason = describeMissingValue(missing[0], lookupIn(run, place.scope), run.world.files);
  if (policy === "fail" && place.node.type !== "gate" && place.node.type !== "interview") {
    failAttempt(run, place, reason, true);
  } else {
    // Skipping a failed gate would pass it, so a question that cannot be asked ends the run.
    finish(run, place, "failed", {}, reason);
    endRun(run, { failure: `Step "${place.path}" failed: ${reason}` });
  }
  return true;
}

export function succeed(run: Run, place: Place, outputs: Values, decided = false): void {
  finish(run, place, "done", outputs);
  advance(run, place, { decided });
}

export function finish(
  run: Run,
  { path }: Place,
  status: "done" | "failed" | "skipped",
  outputs: Values,
  reason?: string,
): void {
  const entry = run.edit(path);
  const now = run.world.now();
  const duration = now - (entry.started_at_ms ?? now);
  Object.assign(entry, { status, outputs, finished_at: timestamp(now), duration_ms: duration });
  for (const key of FIELDS_WHILE_OPEN) delete entry[key];
  if (status === "done") delete entry.baseline;
  if (reason !== undefined) entry.reason = reason;
  run.dropCursor(path);

  run.tell({ kind: "finished", step: path, status, ...(reason !== undefined && { reason }) });
}

/** Leaves a finished step by its first matching route, or by its default one. */
export function advance(run: Run, place: Place, { decided = false, byDefault = false } = {}): void {
  const { node, scope, path } = place;
  if (isDag(scope)) return goTo(run, place, "end");
  for (const [choice, { when, to }] of node.routes.entries()) {
    const why = when && !byDefault ? holds(run, scope, when) : undefined;
    if (when && !why) continue;
    run.tell({ kind: "routed", step: path, to, by: "route", choice, ...(why && { why }) });
    return goTo(run, place, to, decided);
  }
}

/** Counts a failed attempt; then retries, or applies `on_fail`. */
export function failAttempt(run: Run, place: Place, cause: string, final = false): void {
  const { node, path, scope } = place;
  if (node.type === "gate" || node.type === "interview") throw new Error(`Step "${path}" cannot fail`);
  const entry = run.edit(path);
  const reason = truncate(cause, MAX_REASON_SIZE);
  cancelInside(run, place);
  const retries = node.retries ?? (node.type === "agent" ? DEFAULTS.agentRetries : 0);
  if (++entry.attempts <= retries && !final) {
    entry.reason = reason;
    if (node.backoff) entry.not_before_ms = run.world.now() + node.backoff * 1000;
    run.tell({ kind: "retried", step: path, reason });
    // Closed first, so that moves still queued for the failed attempt are dropped.
    entry.status = "pending";
    return laterIn(run, scope, () => startAttempt(run, place));
  }

  finish(run, place, "failed", entry.outputs, reason);
  const failure = `Step "${path}" failed: ${reason}`;
  const target = failureTarget(scope.graph, node);
  const policy = node.on_fail ?? "ask";
  if (policy === "ask") return ask(run, path, "fail", failure);
  run.tell({ kind: "routed", step: path, to: policy, by: "on_fail" });
  if (target) return isDag(scope) ? startFallback(run, place, target) : goTo(run, place, target.id);
  if (policy === "continue") return advance(run, place);
  if (policy === "abort-run") return endRun(run, { failure });
  laterIn(run, scope, () => closeScope(run, scope, { failure }));
}

/** Raises one of the engine's own gates at a step. */
export function ask(
  run: Run,
  path: string,
  kind: NonNullable<StepEntry["pending_ask"]>["kind"],
  reason: string,
  branch?: string,
): void {
  const entry = run.edit(path);
  entry.pending_ask = { kind, reason, token: run.newToken(), ...(branch !== undefined && { branch }) };
  run.addCursor(path);
  run.tell({ kind: "asked", step: path, about: kind, reason });
}

export function endRun(run: Run, ending: { outputs: Values } | { failure: string }): void {
  const status = run.state.run;
  if ("failure" in ending) {
    cancelInside(run, rootScope(run));
    Object.assign(status, { status: "failed", reason: ending.failure });
  } else Object.assign(status, { status: "done", outputs: ending.outputs });
  delete status.lost_proof;
  run.dropKept();
  run.tell({ kind: "ended", status: "failure" in ending ? "failed" : "done", reason: status.reason });
}

function abortScope(run: Run, from: Place): void {
  const { outputs, reason } = run.entry(from.path)!;
  const cause = from.node.type === "gate" ? `"${outputs.choice}" was chosen` : reason;
  closeScope(run, from.scope, { failure: `Aborted at "${from.path}"${cause ? `: ${cause}` : ""}` });
}

/** When all the conditions hold, says so with the values that they saw. */
function holds(run: Run, scope: Scope, conditions: string[]): string | undefined {
  const seen: string[] = [];
  const lookup = lookupIn(run, scope, {
    expandEnv: true,
    observe: (name, value) => {
      const masked = run.state.local?.masked ? labelsIn(value ?? null) : [];
      if (masked.length) throw maskedError(run, `The condition on \${${name}}`, masked);
      if (!name.startsWith("env.")) seen.push(JSON.stringify(truncate(redactText(run, toText(value)), 60)));
    },
  });
  if (!conditions.every((condition) => evaluateCondition(condition, lookup))) return undefined;
  return joinConditions(conditions) + (seen.length ? ` (saw ${seen.join(", ")})` : "");
}

/** A cap that does not resolve is reported when the step is prepared. */
function capOrDefault(run: Run, place: Place): number {
  try {
    return maxVisitsOf(run, place);
  } catch (error) {
    if (error instanceof MaestroError) return DEFAULTS.maxVisits;
    throw error;
  }
}

function overStepLimit(run: Run): boolean {
  const max = limit(run.world.config, "steps");
  if (run.state.run.serial - (run.state.run.first_serial ?? 0) < max) return false;
  endRun(run, {
    failure: `The run reached its limit of ${max} steps; raise limits.steps in maestro.config.yaml`,
  });
  return true;
}
