// Each of these goes wrong in the Python reference.
import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { resetAll } from "../../engine/operations/history/reset.ts";
import { refused, started } from "../support/driver.ts";

const WRITE_AND_APPROVE = `
nodes:
  - { id: write, instruction: Write, artifact: out.md, next: approve }
  - id: approve
    type: gate
    prompt: Good?
    options: [{ id: ok, label: OK, to: end }, { id: again, label: Again, to: write }]
`;

Deno.test("output text is not expanded again", async () => {
  using run = await started(
    `
inputs: { secret: { default: hidden } }
nodes:
  - { id: a, instruction: A, outputs: [text], next: b }
  - { id: b, type: script, run: [echo, "\${steps.a.outputs.text}"] }`,
  );
  deepEqual((await run.complete("a", { text: "${inputs.secret} $${x}" })).argv, [
    "echo",
    "${inputs.secret} $${x}",
  ]);
});

Deno.test("a missing lone input is empty, not None", async () => {
  using run = await started(`
nodes:
  - { id: a, instruction: A, inputs: { feedback: "\${steps.b.outputs.text}" }, next: b }
  - { id: b, instruction: B, outputs: [text] }`);
  doesNotMatch((await run.next()).prompt, /feedback|None/);
});

Deno.test("an old artifact is no proof, unless it is vouched for", async () => {
  using run = await started(WRITE_AND_APPROVE, { "out.md": "left over\n" });
  await refused(run.complete("write"), /out\.md has not changed/);
  run.write("out.md", "\uFEFFleft over\r\n");
  await refused(run.complete("write"), /has not changed/);
  run.write("out.md", "new\n");
  await run.complete("write");
  await run.decide("approve", "again");
  await refused(run.complete("write"), /has not changed/);
  equal((await run.complete("write", { unchanged: true })).step, "approve");
  deepEqual((await run.state()).steps.write.unchanged, ["out.md"]);
});

Deno.test("a directory, a blank file or a link out of the project is no proof", async () => {
  using run = await started(WRITE_AND_APPROVE);
  await refused(run.complete("write"), /does not exist/);
  run.write("out.md/inner", "text");
  await refused(run.complete("write"), /is a directory/);
  Deno.removeSync(run.path("out.md"), { recursive: true });
  run.write("out.md", "\uFEFF \r\n\t");
  await refused(run.complete("write", {}, { unchanged: true }), /is empty/);
  Deno.removeSync(run.path("out.md"));
  using elsewhere = await started(WRITE_AND_APPROVE);
  Deno.symlinkSync(elsewhere.path("main.yaml"), run.path("out.md"));
  await refused(run.complete("write"), /outside the project/);
});

Deno.test("proof that has vanished by a resume raises a gate", async () => {
  using run = await started(WRITE_AND_APPROVE);
  run.write("out.md", "text");
  await run.complete("write");
  Deno.removeSync(run.path("out.md"));
  await run.resume();
  const gate = await run.next();
  deepEqual([gate.step, gate.synthesized], ["write", "proof"]);
  await refused(run.decide("approve", "ok"), /missing files/);
  equal((await run.decide("write", "retry")).action, "run_agent");

  run.write("out.md", "again");
  await run.complete("write");
  Deno.removeSync(run.path("out.md"));
  await run.resume();
  equal((await run.decide("write", "continue")).step, "approve");
  await run.resume();
  equal((await run.next()).step, "approve");
});

Deno.test("a gate cannot be failed or completed, and so cannot be skipped", async () => {
  using run = await started(WRITE_AND_APPROVE);
  run.write("out.md", "text");
  await run.complete("write");
  await refused(run.fail("approve"), /waiting for a person/);
  await refused(run.complete("approve", { choice: "ok" }), /waiting for a person/);
  await refused(run.decide("approve", "skip"), /no option "skip"/);
  equal((await run.next()).step, "approve");
});

Deno.test("a second branch failure does not hide the first", async () => {
  using run = await started(`
nodes:
  - id: both
    type: parallel
    on_branch_fail: ask
    branches:
      - { id: x, start: a, steps: [{ id: a, instruction: A, retries: 0, on_fail: abort }] }
      - { id: y, start: b, steps: [{ id: b, instruction: B, retries: 0, on_fail: abort }] }`);
  await run.next();
  await run.fail("both[x]/a", "first trouble");
  match((await run.fail("both[y]/b", "second trouble")).prompt, /first trouble/);
  match((await run.decide("both", "skip")).prompt, /second trouble/);
  equal((await run.decide("both", "retry")).step, "both[y]/b");
  equal((await run.complete("both[y]/b")).action, "done");
});

Deno.test("reset --step revives a failed run", async () => {
  using run = await started(
    "nodes: [{ id: stage, type: subworkflow, workflow: child.yaml, on_fail: abort }]",
    {
      "child.yaml":
        "nodes: [{ id: a, instruction: A, next: b }, { id: b, instruction: B, retries: 0, on_fail: abort }]",
    },
  );
  await run.complete("stage/a");
  equal((await run.fail("stage/b")).action, "failed");
  equal((await run.report({ type: "reset", steps: ["stage/b"] })).step, "stage/b");
  equal((await run.state()).steps["stage/a"].status, "done");
  equal((await run.complete("stage/b")).action, "done");
});

Deno.test("an edit halts the run, and reset --all takes it up", async () => {
  using run = await started("nodes: [{ id: a, instruction: Old }]");
  run.write("main.yaml", "nodes: [{ id: b, instruction: New }]");
  await refused(run.next(), /main\.yaml changed/);
  await refused(run.complete("a"), /main\.yaml changed/);
  await resetAll(run.driver);
  match((await run.next()).prompt, /^New/);
});

Deno.test("a script's JSON counts when it is printed over several lines", async () => {
  using run = await started(`
nodes: [{ id: a, type: script, run: [tool] }]
outputs: { count: "\${steps.a.outputs.count}", text: "\${steps.a.outputs.text}" }`);
  const printed = JSON.stringify({ count: 2, nested: { a: 1 }, text: 'a "}" \\' }, null, 2).replaceAll(
    "\n",
    "\r\n",
  );
  deepEqual((await run.exit("a", 0, `log {line}\r\n${printed}\r\n`)).outputs, { count: 2, text: 'a "}" \\' });
});

Deno.test("steps that name each other in on_exhausted ask instead of looping", async () => {
  using run = await started(`
nodes:
  - { id: a, type: script, run: [x], max_visits: 1, on_exhausted: b, next: b }
  - { id: b, type: script, run: [x], max_visits: 1, on_exhausted: a, next: a }`);
  await run.exit("a");
  equal((await run.exit("b")).synthesized, "exhausted");
});

Deno.test("continue at a visit cap resets the step", async () => {
  using run = await started(
    "nodes: [{ id: lap, type: subworkflow, workflow: child.yaml, max_visits: 1, next: lap }]",
    {
      "child.yaml":
        'nodes: [{ id: a, instruction: "Saw [${steps.a.outputs.v}]", outputs: [v], max_visits: 1 }]',
    },
  );
  equal((await run.complete("lap/a", { v: "stale" })).synthesized, "exhausted");
  match((await run.decide("lap", "continue")).prompt, /^Saw \[\]/);
  ok((await run.state()).steps["lap/a"].visits === 1);
});
