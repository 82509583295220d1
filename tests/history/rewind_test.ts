import { deepEqual, equal, match, ok } from "node:assert/strict";
import { Driver } from "../../engine/runtime/driver.ts";
import { fork, rewind } from "../../engine/operations/history/rewind.ts";
import { refused, started } from "../support/driver.ts";

const FLOW = `
nodes:
  - { id: plan, instruction: Plan, outputs: [v], artifact: ["\${run.dir}/plan.md", "out/\${inputs.slug}.md"], next: both }
  - id: both
    type: parallel
    branches:
      - { id: x, start: a, steps: [{ id: a, instruction: A, outputs: [v] }] }
      - { id: y, start: b, steps: [{ id: b, instruction: B, outputs: [v], artifact: b.md }] }
    next: approve
  - id: approve
    type: gate
    prompt: OK?
    options: [{ id: ok, label: OK, to: end }, { id: again, label: Again, to: both, input: why }]
outputs: { a: "\${steps.both.branches.x.outputs.v}", b: "\${steps.both.branches.y.outputs.v}" }`;

async function planned() {
  const run = await started(FLOW);
  run.write(".maestro/runs/demo/plan.md", "plan");
  run.write("out/demo.md", "notes");
  await run.complete("plan", { v: 0 });
  return run;
}

async function lap(run, value, option) {
  run.write("b.md", `made for ${value}`);
  await run.complete("both[x]/a", { v: value });
  await run.complete("both[y]/b", { v: value });
  return run.decide("approve", option, { input: option === "again" ? "Redo" : undefined });
}

/** A state less what differs between any two runs: clocks, tokens and counters. */
function timeless(state) {
  const varying = /^(seq|head|serial|token|reported|at|\w+_at|\w+_ms)$/;
  return JSON.parse(JSON.stringify(state, (key, value) => varying.test(key) ? undefined : value));
}

Deno.test("a rewound run and a fresh one, given the same replies, end in the same state", async () => {
  using rewound = await planned();
  await lap(rewound, "wrong", "again");
  await lap(rewound, "worse", "ok");
  const before = rewound.read(".maestro/local/.git/store/runs/demo/journal.jsonl");
  const { active, left } = await rewind(rewound.driver, { step: "both", visit: 1 });
  deepEqual([active, left], [["both[x]/a", "both[y]/b"], ["b.md"]]);
  ok(rewound.read(".maestro/local/.git/store/runs/demo/journal.jsonl").startsWith(before));
  await refused(rewound.complete("both[y]/b", { v: 1 }), /b\.md has not changed/);

  using fresh = await planned();
  for (const run of [rewound, fresh]) await lap(run, "right", "ok");
  deepEqual(timeless(await rewound.state()), timeless(await fresh.state()));
});

Deno.test("a rewind voids tokens and decisions, and cannot reach what it undid", async () => {
  using run = await planned();
  const { token } = await run.next({ peek: true, serial: true });
  await lap(run, 1, "ok");
  await rewind(run.driver, { step: "approve" });
  deepEqual([(await run.next()).step, (await run.state()).gates], ["approve", []]);
  await rewind(run.driver, { step: "both[x]/a" });
  await refused(run.complete("both[x]/a", { v: 2 }, { token }), /Token/);
  await refused(rewind(run.driver, { step: "approve" }), /has not reached it/);
  await refused(rewind(run.driver, { step: "both", visit: 4 }), /no visit 4/);
});

Deno.test("a fork goes its own way, with copies of the files that its steps will look for", async () => {
  using run = await planned();
  await lap(run, "first", "ok");
  await fork(run.driver, "second", { step: "both" });
  await refused(fork(run.driver, "second"), /already a run/);
  deepEqual([run.read(".maestro/runs/second/plan.md"), run.read("out/second.md")], ["plan", "notes"]);

  const copy = new Driver(run.project, "second");
  equal((await copy.next()).agents.length, 2);
  await rewind(copy, { step: "plan" });
  deepEqual((await copy.next()).artifacts, [".maestro/runs/second/plan.md", "out/second.md"]);
  deepEqual((await run.next()).outputs, { a: "first", b: "first" });
});

Deno.test("rewind, pause and resume speak to a person", async () => {
  using run = await planned();
  await lap(run, 1, "ok");
  match(await run.text("rewind", "--to", "both"), /is at both\[x\]\/a[^]*left them:\n {2}b\.md/);
  match((await run.call(["pause", "--at", "aprove"])).stderr, /did you mean "approve"/);
  await run.text("pause");
  equal((await run.json("next")).paused, true);
  match(await run.text("status"), /paused/);
  await run.text("resume");
  equal((await run.json("next")).action, "run_agents");
});

Deno.test("a rewind does not bring back a pause that was lifted", async () => {
  using run = await started(FLOW);
  await run.text("pause", "--at", "approve");
  run.write(".maestro/runs/demo/plan.md", "plan");
  run.write("out/demo.md", "notes");
  await run.complete("plan", { v: 0 });
  await run.text("resume");
  await rewind(run.driver, { step: "both" });
  equal((await run.state()).run.pause, undefined);
});

Deno.test("the files of every undone lap are listed, and a plain fork undoes none", async () => {
  using run = await started(`
nodes:
  - { id: work, instruction: Work, artifact: "lap-\${steps.work.visits}.md", next: more }
  - { id: more, type: gate, prompt: More?, options: [{ id: stop, label: Stop, to: end }, { id: more, label: More, to: work }] }`);
  for (const lap of [1, 2, 3]) {
    run.write(`lap-${lap}.md`, "Work");
    await run.complete("work");
    await run.decide("more", "more");
  }
  run.write("lap-4.md", "Unreported");
  deepEqual((await fork(run.driver, "copy")).left, []);
  await refused(
    rewind(new Driver(run.project, "copy"), { step: "work", visit: 1 }),
    /before this run was forked/,
  );
  match((await run.call(["fork", "--slug", "demo", "--as", "other", "--visit", "1"])).stderr, /Add --to/);
  deepEqual((await rewind(run.driver, { step: "work", visit: 2 })).left, [
    "lap-2.md",
    "lap-3.md",
    "lap-4.md",
  ]);
});

Deno.test("a scenario made from a fork has the replies from before it", async () => {
  using run = await planned();
  await lap(run, "first", "again");
  await fork(run.driver, "second");
  match(await run.text("test", "--from-run", "second"), /waits at "both\[x\]\/a"/);
  match(run.read("main.test.yaml"), /input: Redo/);
  await run.text("test", "main.yaml");
});

Deno.test("a rewind does not list the file of a step that failed before its destination", async () => {
  using run = await started(`
nodes:
  - { id: try, instruction: Try, artifact: try.md, retries: 0, on_fail: continue, next: write }
  - { id: write, instruction: Write, artifact: page.md }`);
  run.write("try.md", "half");
  await run.json("fail", "--slug", "demo", "--step", "try", "--reason", "Stuck");
  run.write("page.md", "whole");
  await run.complete("write");
  deepEqual((await rewind(run.driver, { step: "write" })).left, ["page.md"]);
});

Deno.test("a refused fork advises the run that exists, and leaves nothing", async () => {
  using run = await planned();
  const { stderr } = await run.call(["fork", "--slug", "demo", "--as", "r2", "--to", "approve"]);
  match(stderr, /has not reached it[^]*--slug demo/);
  ok(!run.exists(".maestro/runs/r2") && !run.exists("out/r2.md"));
});
