/**
 * Reading a ledger of the Python reference as one of ours.
 *
 * @module
 */
import { isValues, mapValues, type Values } from "../../base/json.ts";
import type { Plan } from "../../workflow/plan.ts";
import { hashFiles } from "../../run/paths.ts";
import { Run } from "../../run/run.ts";
import { findPlace } from "../../run/scope.ts";
import { identityOf } from "../../run/start.ts";
import { type GateDecision, isFinished, NEW_STATE, type State, type StepEntry } from "../../run/state.ts";
import type { World } from "../../run/world.ts";
import { fitToPlan } from "../../run/history/reconcile.ts";
import { reissue } from "../../run/history/revisit.ts";

/** The reference's layout, which lacks all that `State` adds to it. */
export type ForeignLedger = Pick<State, "created_at" | "updated_at" | "inputs" | "steps"> & Partial<State> & {
  workflow: { file: string; sha256: string };
  run: Pick<State["run"], "status" | "cursors" | "outputs" | "reason">;
};

export function isForeignLedger(value: unknown): value is ForeignLedger {
  if (!isValues(value) || !isValues(value.workflow) || !isValues(value.run) || !isValues(value.steps)) {
    return false;
  }
  const { workflow, run, steps } = value;
  return typeof workflow.file === "string" && Array.isArray(run.cursors) &&
    Object.values(steps).every(isValues) &&
    ["running", "done", "failed"].includes(String(run.status));
}

/** The same run under our plan, and the steps that the plan has no place for. */
export function adoptLedger(
  plan: Plan,
  foreign: ForeignLedger,
  slug: string,
  world: World,
): { run: Run; unknown: string[] } {
  const copy = structuredClone(foreign);
  const { created_at, updated_at, inputs = { slug }, frames = {}, gates = [], notes = [] } = copy;
  const { status, cursors, outputs, reason } = foreign.run;
  const state: State = {
    ...NEW_STATE,
    slug,
    created_at,
    updated_at,
    inputs,
    workflow: identityOf(plan),
    ...(foreign.memory && { memory: foreign.memory }),
    // The reference can leave cursors on a run that has ended.
    run: {
      status,
      cursors: status === "running" ? [...cursors] : [],
      serial: 0,
      ...(outputs && { outputs }),
      ...(reason && { reason }),
    },
    frames,
    steps: mapValues(
      copy.steps,
      (entry) => ({ ...entry, attempts: entry.attempts ?? 0, outputs: entry.outputs ?? {} }),
    ),
    gates: withVisits(gates),
    notes,
  };
  const run = new Run(plan, state, world);
  const unknown = [...new Set([...run.cursors, ...Object.keys(state.steps)])].filter((path) =>
    !findPlace(run, path) || !run.entry(path)
  );
  if (unknown.some((path) => run.cursors.has(path))) return { run, unknown };

  for (const path of Object.keys(state.steps)) if (!unknown.includes(path)) adoptEntry(run, path);
  fitToPlan(run);
  run.settle();
  for (const path of run.cursors) reissue(run, path);
  run.settle();
  return { run, unknown };
}

/** Whatever the reference recorded came through the lead. */
function withVisits(gates: GateDecision[]): GateDecision[] {
  const visits = new Map<string, number>();
  return gates.map((gate) => {
    visits.set(gate.step, (visits.get(gate.step) ?? 0) + 1);
    return { ...gate, visit: visits.get(gate.step)!, via: "lead" };
  });
}

function adoptEntry(run: Run, path: string): void {
  const { node } = findPlace(run, path)!;
  const entry = run.edit(path) as StepEntry & Values;
  delete entry.dispatched_at;
  if (isFinished(entry) || entry.status === "running" || run.cursors.has(path)) entry.node_type = node.type;
  if (entry.status === "running") entry.token = run.newToken();
  if (entry.status === "done" && entry.artifact) {
    entry.proof = hashFiles(run.world.files, [entry.artifact].flat());
  }
  if (entry.pending_gate_input) entry.pending_gate_input = { ...entry.pending_gate_input, via: "lead" };
  if (entry.interview) {
    entry.interview.turns = entry.interview.turns.map((turn) => ({ ...turn, via: "lead" }));
  }
  if (!run.cursors.has(path)) delete entry.pending_ask;
  else if (entry.pending_ask) {
    entry.pending_ask = { ...entry.pending_ask, reason: `Step "${path}": ${entry.pending_ask.reason}` };
  }
  if (node.type !== "parallel" || !entry.branches) return;

  // The reference forgets all but the last failed branch that it meant to ask about.
  const asks = node.on_branch_fail === "ask" &&
    (entry.status === "running" || entry.pending_ask?.kind === "branch_fail");
  if (asks) entry.status = "running";
  entry.branches = mapValues(entry.branches, (lane) => {
    if (asks && lane.status === "failed") return { ...lane, status: "asking" };
    return ["done", "failed", "skipped", "cancelled"].includes(lane.status) ? lane : { status: "running" };
  });
}
