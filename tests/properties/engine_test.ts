import { deepEqual, equal, notEqual, ok } from "node:assert/strict";
import { JOURNAL_FORMAT, type JournalRecord, replay } from "../../engine/run/change.ts";
import { locate } from "../../engine/run/scope.ts";
import { serve } from "../../engine/run/serve.ts";
import type { Simulation } from "../../engine/simulation/simulation.ts";
import { layoutOf } from "../../engine/simulation/sites.ts";
import { isFinished } from "../../engine/run/state.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { failureTarget } from "../../engine/workflow/graph.ts";
import { forRandomPlans, moveAtRandom, startAtRandom } from "./random_walk.ts";
import { Random, randomPlans } from "./random_workflow.ts";

const stored = (value: unknown) => JSON.parse(JSON.stringify(value));

function resetAtRandom(simulation: Simulation, random: Random) {
  const entered = Object.keys(simulation.run.state.steps);
  const steps = Array.from({ length: random.pick([1, 1, 2]) }, () => random.pick(entered));
  try {
    simulation.apply({ type: "reset", steps, cascade: random.chance(0.3) });
  } catch (error) {
    if (!(error instanceof MaestroError)) throw error;
  }
}

/** Walks each workflow a few times, half of them with resets. `watch` gives what to check after every move. */
function forRandomRuns(watch: (simulation: Simulation) => () => void) {
  return forRandomPlans(100, async ({ seed, plan }) => {
    const random = new Random(seed);
    for (const resets of [0, 0, 0.15, 0.15]) {
      const simulation = startAtRandom(plan, random);
      const check = watch(simulation);
      for (let move = 0; move < 30; move++) {
        check();
        if (random.chance(resets)) resetAtRandom(simulation, random);
        else if (!await moveAtRandom(simulation, random) && !resets) break;
      }
    }
  });
}

Deno.test("the generator uses every node type", () => {
  const types = [...randomPlans(50)].flatMap(({ plan }) => layoutOf(plan).sites.map(({ node }) => node.type));
  equal(new Set(types).size, 9);
});

Deno.test("a run has ended, or else waits for someone", () =>
  forRandomRuns(({ run }) => () => {
    const { action } = serve(run);
    equal(run.cursors.size === 0, action === "done" || action === "failed");
    notEqual(action, "wait");
    for (const step of run.cursors) {
      for (let { owner } = locate(run, step).scope; owner; { owner } = owner.scope) {
        equal(run.entry(owner.path)!.status, "running", `${step} is open inside ${owner.path}`);
      }
    }
  }));

Deno.test("no gate is passed without a decision", () =>
  forRandomRuns((simulation) => {
    const { run } = simulation;
    simulation.listener = (event, { trace }) => {
      for (const fact of trace) {
        if (fact.kind !== "finished") continue;
        const { node } = locate(run, fact.step);
        if (node.type !== "gate") continue;
        if (fact.status === "skipped") ok(node.when);
        else deepEqual([event.type, "step" in event && event.step], ["decide", fact.step]);
      }
    };
    return () => {
      for (const [path, { status, outputs, visits }] of Object.entries(run.state.steps)) {
        const { node, scope } = locate(run, path);
        if (node.type === "gate" && status === "done") {
          const decision = run.state.gates.findLast(({ step, synthesized }) => step === path && !synthesized);
          ok(decision?.option === outputs.choice && decision.visit <= visits, path);
        }
        for (const id of node.needs ?? []) {
          const isGate = locate(run, scope.prefix + id).node.type === "gate";
          if (isGate && run.cursors.has(path)) {
            ok(isFinished(run.entry(scope.prefix + id)), `${path} ran before ${id}`);
          }
        }
        if (node.type !== "dag" || status !== "done" || run.entry(path)!.replaced_by) {
          continue;
        }
        const fallbacks = node.body.nodes.map((step) => failureTarget(node.body, step));
        for (
          const step of node.body.nodes.filter((step) => step.type === "gate" && !fallbacks.includes(step))
        ) {
          ok(isFinished(run.entry(`${path}/${step.id}`)), `${path} is done without ${step.id}`);
        }
      }
    };
  }));

Deno.test("the journal rebuilds the live state", () =>
  forRandomRuns((simulation) => {
    const { run } = simulation;
    const head = { format: JOURNAL_FORMAT, seq: 0, at: run.state.updated_at } as const;
    const records: JournalRecord[] = [stored({ ...head, event: { type: "init" }, state: run.snapshot() })];
    simulation.listener = ({ type }, { change }) =>
      records.push(stored({ ...head, event: { type }, change }));
    return () => {
      const state = replay(records.splice(0));
      deepEqual(state, stored(run.snapshot()));
      records.push({ ...head, event: { type: "init" }, state });
    };
  }));
