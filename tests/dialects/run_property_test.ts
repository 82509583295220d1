// Random workflows of both dialects, led at random through a real ledger.
import { deepEqual, equal, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { replay } from "../../engine/run/change.ts";
import { runAutomaticSteps } from "../../engine/runtime/automatic_steps.ts";
import { Random } from "../properties/random_workflow.ts";
import { started } from "../support/driver.ts";
import { dagOf, dagSteps, jsonWorkflow, SKILLS } from "./random_workflows.ts";

const FILES = { ...SKILLS, "uploads/one.md": "One", "uploads/two.md": "Two" };

/** Answers one open step, and gives it if the answer was a decision. */
async function answerAtRandom(run, random) {
  const { steps, run: { cursors, serial } } = await run.state();
  const step = random.pick(cursors);
  const send = (event) => run.driver.send({ ...event, step, via: "engine" });
  const question = (await run.driver.questions()).find((question) => question.step === step);
  if (question) {
    const { id } = random.chance(0.7) ? question.options[0] : random.pick(question.options);
    await run.driver.send({ type: "decide", step, option: id, via: "ui" });
    return step;
  }
  if (random.chance(0.12)) await send({ type: "fail", reason: "It broke" });
  else if (steps[step].node_type === "script") await send({ type: "exit", exitCode: 0, stdout: "{}" });
  else {
    for (const path of steps[step].artifact ?? []) run.write(path, `{"serial": ${serial}}`);
    await send({ type: "complete", outputs: {}, unchanged: true });
  }
}

/** Gives how the run ended, and how many gates it passed. */
async function leadAtRandom(workflow, inputs, seed) {
  using run = await started(JSON.stringify(workflow), FILES, inputs);
  const random = new Random(seed);
  const decided = [];
  for (let moves = 0;; moves++) {
    ok(moves < 200, "The run does not end");
    while (await runAutomaticSteps(run.driver, [], false));
    const state = await run.state();
    const journal = await run.driver.journal();
    const passed = journal.flatMap(({ trace = [] }) => trace).filter(({ kind, step }) =>
      kind === "finished" && state.steps[step]?.node_type === "gate"
    );
    deepEqual(passed.map(({ step }) => step), decided, "Only a decision passes a gate");
    deepEqual(replay(journal), JSON.parse(run.read(".maestro/runs/demo/state.yaml")));
    equal(state.run.status === "running", state.run.cursors.length > 0, "A live run waits for someone");
    if (state.run.status !== "running") return { status: state.run.status, gates: passed.length };
    decided.push(...[await answerAtRandom(run, random) ?? []].flat());
  }
}

for (
  const [dialect, workflows, inputs, hasGates] of [
    ["DAG", dagSteps.map(dagOf), fc.constant({}), false],
    ["JSON", jsonWorkflow, fc.record({ x: fc.constantFrom("a", "1", "b c") }), true],
  ]
) {
  Deno.test(`a ${dialect} run ends or waits, passes no gate undecided, and replays to its state`, async () => {
    const endings = [];
    await fc.assert(
      fc.asyncProperty(
        workflows,
        inputs,
        fc.nat(),
        async (...sample) => void endings.push(await leadAtRandom(...sample)),
      ),
      { seed: 8, numRuns: 60 },
    );
    deepEqual(new Set(endings.map(({ status }) => status)), new Set(["done", "failed"]));
    equal(endings.filter(({ gates }) => gates).length >= 10, hasGates);
  });
}
