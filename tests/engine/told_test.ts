// What a lead and a worker are told, and spared.
import { deepEqual, equal, match } from "node:assert/strict";
import { todoOf } from "../../engine/run/todo.ts";
import { started } from "../support/driver.ts";

const lines = (todo) => todo?.map(({ content, status }) => `${status} ${content}`);

Deno.test("a lead gets the todo list only as a stage starts or ends; the detailed one names the step", async () => {
  using run = await started(
    `
nodes:
  - { id: design, label: Design, type: subworkflow, workflow: parts.yaml, next: build }
  - { id: rare, type: subworkflow, workflow: steps.yaml }
  - id: build
    label: Build
    type: subworkflow
    workflow: steps.yaml
    routes: [{ when: "\${inputs.slug} == other", to: rare }, { to: end }]`,
    {
      "parts.yaml": `nodes:
  - { id: one, label: One, type: subworkflow, workflow: deep.yaml, next: two }
  - { id: two, label: Two, type: subworkflow, workflow: deep.yaml }`,
      "deep.yaml": `nodes:
  - { id: deep, label: Deep, type: subworkflow, workflow: steps.yaml, next: tidy }
  - { id: tidy, instruction: Tidy }`,
      "steps.yaml": `nodes:
  - { id: a, label: Draft, instruction: A, next: g }
  - { id: g, label: Approve, type: gate, prompt: OK?, options: [{ id: ok, label: OK, to: end }] }`,
    },
  );
  const detailed = async () => lines(await run.driver.read((run) => todoOf(run, true)));
  equal((await run.next()).todo, undefined);
  equal((await detailed())[2], "in_progress Design › One › Deep — now: Draft");
  equal((await run.complete("design/one/deep/a")).todo, undefined);
  equal((await detailed())[2], "in_progress Design › One › Deep — waiting on you: Approve");
  equal((await run.decide("design/one/deep/g", "ok")).todo, undefined);
  deepEqual(lines((await run.complete("design/one/tidy")).todo), [
    "in_progress Design",
    "completed Design › One",
    "in_progress Design › Two",
    "pending Build",
  ]);
  await run.complete("design/two/deep/a");
  await run.decide("design/two/deep/g", "ok");
  deepEqual(lines((await run.complete("design/two/tidy")).todo), ["completed Design", "in_progress Build"]);
});

Deno.test("with phases, the todo list comes once a phase", async () => {
  using run = await started(`
phases: [{ id: make, title: Make }, { id: ship, title: Ship }]
nodes:
  - { id: a, phase: make, instruction: A, next: b }
  - { id: b, phase: make, instruction: B, next: c }
  - { id: c, phase: ship, instruction: C }`);
  equal((await run.complete("a")).todo, undefined);
  deepEqual(lines((await run.complete("b")).todo), ["completed Make", "in_progress Ship"]);
  match(await run.text("todo"), /\[>\] Ship — now: c/);
});

Deno.test("a prompt leaves out blank inputs, but not a zero, a false or an empty list", async () => {
  const blank = 'unset: "${steps.b.outputs.note}", empty: "", spaces: " \\n", nothing: null';
  using run = await started(`
nodes:
  - { id: a, instruction: A, inputs: { ${blank}, count: 0, flag: false, files: [] }, next: b }
  - { id: b, instruction: B, inputs: { ${blank} }, outputs: [note] }`);
  match((await run.next()).prompt, /^A\n\nInputs:\n- count: 0\n- flag: false\n- files: \[\]\n\n/);
  match((await run.complete("a")).prompt, /^B\n\nRelative paths/);
});

Deno.test("the phase in which a run failed is not shown as completed", async () => {
  using run = await started(`
phases: [{ id: make, title: Make }, { id: ship, title: Ship }]
nodes:
  - { id: a, phase: make, instruction: A, next: b }
  - { id: b, phase: ship, instruction: B, next: c }
  - { id: c, phase: ship, instruction: C, retries: 0, on_fail: abort }`);
  await run.complete("a");
  await run.complete("b");
  const { action, todo } = await run.fail("c");
  deepEqual([action, lines(todo)], ["failed", ["completed Make", "pending Ship"]]);
});
