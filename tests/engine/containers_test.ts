import { deepEqual, equal, match } from "node:assert/strict";
import { Driver } from "../../engine/runtime/driver.ts";
import { refused, started } from "../support/driver.ts";

const stepsOf = (action) => (action.agents ?? [action]).map(({ step }) => step);

Deno.test("a map keeps its width, its order and its failures", async () => {
  using run = await started(`
nodes:
  - id: each
    type: map
    over: [a, b, c]
    as: letter
    concurrency: 2
    on_item_fail: continue
    steps: [{ id: do, instruction: "\${loop.index}=\${loop.letter}", outputs: [v], retries: 0, on_fail: abort }]
outputs: { results: "\${steps.each.outputs.results}", failed: "\${steps.each.outputs.failures.0.item}" }`);
  deepEqual(stepsOf(await run.next()), ["each[0]/do", "each[1]/do"]);
  match((await run.fail("each[1]/do")).prompt, /^2=c/);
  await run.complete("each[2]/do", { v: "C" });
  deepEqual((await run.complete("each[0]/do", { v: "A" })).outputs, {
    results: [{ v: "A" }, null, { v: "C" }],
    failed: "b",
  });
});

Deno.test("a value in a glob is literal, and too many items are refused", async () => {
  using run = await started(
    `
inputs: { folder: {} }
nodes: [{ id: each, type: map, over: "\${inputs.folder}/*.txt", steps: [{ id: do, instruction: "\${loop.item}" }] }]`,
    { "a[1] (é)/x.txt": "1", "a1 (é)/y.txt": "2" },
    { folder: "a[1] (é)" },
  );
  match((await run.next()).prompt, /^a\[1\] \(é\)\/x\.txt/);

  using wide = await started(
    'inputs: { all: { type: list } }\nnodes: [{ id: each, type: map, over: "${inputs.all}", steps: [{ id: do, instruction: X }] }]',
    {},
    { all: Array(100_001).fill(1) },
  );
  match((await wide.next()).prompt, /limit is 100000/);
});

Deno.test("a wave is capped, and later calls serve the rest", async () => {
  using run = await started(
    "nodes: [{ id: each, type: map, over: [1, 2, 3], steps: [{ id: do, instruction: X }] }]",
    { "maestro.config.yaml": "limits: { wave: 2 }" },
  );
  equal((await run.next()).more, 1);
  equal((await run.next()).step, "each[2]/do");
});

Deno.test("an inner id never resolves to an outer step of that id", async () => {
  using run = await started(`
nodes:
  - { id: a, instruction: A, outputs: [v], next: each }
  - id: each
    type: map
    over: [1]
    steps: [{ id: first, instruction: "[\${steps.a.outputs.v}]" }, { id: a, instruction: A, outputs: [v] }]`);
  match((await run.complete("a", { v: "outer" })).prompt, /^\[\]/);
});

const DAG = `
nodes:
  - id: ci
    type: dag
    on_fail: abort
    steps:
      - { id: slow, instruction: S, retries: 0, on_fail: abort }
      - { id: quick, instruction: Q, outputs: [v], retries: 0, on_fail: spare }
      - { id: spare, instruction: F, outputs: [v] }
      - { id: after, instruction: "got \${steps.quick.outputs.v}", needs: [quick] }
      - { id: last, instruction: L, needs: [slow, after] }
outputs: { v: "\${steps.ci.steps.quick.outputs.v}" }`;

Deno.test("a dag starts each step when its own needs are met, and no unneeded fallback", async () => {
  using run = await started(DAG);
  deepEqual(stepsOf(await run.next()), ["ci/slow", "ci/quick"]);
  equal((await run.complete("ci/quick", { v: 1 })).step, "ci/after");
  equal((await run.complete("ci/after")).action, "wait");
  equal((await run.complete("ci/slow")).step, "ci/last");
  deepEqual((await run.complete("ci/last")).outputs, { v: 1 });
});

Deno.test("a fallback's result stands for the failed step's", async () => {
  using run = await started(DAG);
  await run.next();
  equal((await run.fail("ci/quick")).step, "ci/spare");
  match((await run.complete("ci/spare", { v: "spare" })).prompt, /^got spare/);
});

Deno.test("a reset revives a failed dag, with the steps that were cancelled", async () => {
  using run = await started(DAG);
  await run.next();
  await run.complete("ci/quick", { v: 1 });
  equal((await run.fail("ci/slow")).action, "failed");
  await refused(run.complete("ci/after"), /not active/);
  deepEqual(stepsOf(await run.report({ type: "reset", steps: ["ci/slow"] })), ["ci/slow", "ci/after"]);
});

Deno.test("a reset goes back, never forward around a gate", async () => {
  using run = await started(`
nodes:
  - { id: a, instruction: A, next: b }
  - { id: b, instruction: B, next: g }
  - { id: g, type: gate, prompt: Go?, options: [{ id: go, label: Go, to: ship }] }
  - { id: ship, instruction: Ship }`);
  await run.complete("a");
  await run.complete("b");
  await refused(run.report({ type: "reset", steps: ["ship"] }), /has not reached it/);
  await run.decide("g", "go");
  equal((await run.report({ type: "reset", steps: ["b", "a"] })).step, "a");
  await refused(run.report({ type: "reset", steps: ["ship"] }), /has not reached it/);
  deepEqual((await run.state()).run.cursors, ["a"]);
});

Deno.test("a long chain of skipped steps does not overflow the stack", async () => {
  const nodes = Array.from({ length: 5000 }, (_, n) => ({
    id: `s${n}`,
    instruction: "X",
    when: "${inputs.slug} == other",
    next: n === 4999 ? "end" : `s${n + 1}`,
  }));
  using run = await started(JSON.stringify({ nodes }));
  equal((await run.next()).action, "done");
});

Deno.test("separate_runs gives each item a run of its own, and a new one on the next lap", async () => {
  using run = await started(`
nodes:
  - { id: plan, instruction: P, outputs: [goal], next: lld }
  - id: lld
    type: map
    over: [API, web]
    separate_runs: true
    steps: [{ id: write, instruction: "\${steps.plan.outputs.goal} for \${loop.item} in \${run.slug}", outputs: [v] }]
    next: again
  - id: again
    type: gate
    prompt: \${steps.lld.outputs.results}
    options: [{ id: more, label: More, to: lld }, { id: stop, label: Stop, to: end }]`);
  const { children } = await run.complete("plan", { goal: "Design" });
  deepEqual(children, ["demo--lld--api", "demo--lld--web"]);
  for (const slug of children) {
    const child = new Driver(run.project, slug);
    match((await child.next({ inlinePrompts: true })).prompt, new RegExp(`^Design for (API|web) in ${slug}`));
    const done = await child.report({
      type: "complete",
      step: "write",
      outputs: { v: slug.at(-1) },
      via: "lead",
    });
    equal(done.parent_slug, "demo");
  }
  equal((await run.next()).prompt, '[{"v": "i"}, {"v": "b"}]');
  deepEqual((await run.decide("again", "more")).children, ["demo--lld--api--v2", "demo--lld--web--v2"]);
});

Deno.test("a map takes a script's lines as items, and a long id keeps its digits", async () => {
  using run = await started(`
nodes:
  - { id: list, type: script, run: [ls], outputs: [stdout], next: each }
  - id: each
    type: map
    over: \${steps.list.outputs.stdout}
    steps: [{ id: get, type: script, run: [get, "\${loop.item}"] }]
    concurrency: 1
outputs: { id: "\${steps.each.outputs.results.0.id}", n: "\${steps.each.outputs.results.0.n}" }`);
  deepEqual((await run.exit("list", 0, "a, b.txt\r\nc.txt\r\n")).argv, ["get", "a, b.txt"]);
  await run.exit(
    "each[0]/get",
    0,
    '{"id": 12345678901234567890, "n": 0.12345678901234567, "s": "1234567890123456789"}',
  );
  deepEqual((await run.exit("each[1]/get")).outputs, { id: "12345678901234567890", n: 0.12345678901234566 });
});

Deno.test("on_item_fail applies without more ado, and a map over an object is refused", async () => {
  const flow = `
inputs: { all: { type: json } }
nodes:
  - { id: each, type: map, over: "\${inputs.all}", on_item_fail: continue, steps: [{ id: a, type: script, run: [x] }] }
outputs: { failed: "\${steps.each.outputs.failed}" }`;
  using run = await started(flow, {}, { all: [1] });
  deepEqual((await run.exit("each[0]/a", 1)).outputs, { failed: 1 });
  using wrong = await started(flow, {}, { all: { files: [1] } });
  match((await wrong.next()).prompt, /an object, not a list/);
});
