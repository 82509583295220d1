// Ways around a gate or a check that must stay closed.
import { deepEqual, equal, match } from "node:assert/strict";
import { rebase } from "../../engine/operations/history/rebase.ts";
import { rewind } from "../../engine/operations/history/rewind.ts";
import { TestProject } from "../support/cli.ts";
import { refused, started } from "../support/driver.ts";

const LOOP = `
nodes:
  - { id: write, instruction: Write, next: approve }
  - { id: approve, type: gate, prompt: Go?, options: [{ id: go, label: Go, to: deploy }] }
  - { id: deploy, instruction: Deploy, next: write }`;

Deno.test("an approval from the last lap lets neither reset nor rebase jump this lap's gate", async () => {
  using run = await started(LOOP);
  await run.complete("write");
  await run.decide("approve", "go");
  await run.complete("deploy");
  await run.complete("write");
  await refused(run.report({ type: "reset", steps: ["deploy"] }), /only come as far as "approve"/);
  run.write("main.yaml", LOOP.replace("Deploy", "Ship"));
  equal((await rebase(run.driver))[0].effect, "applies from its next visit");
  equal((await run.next()).step, "approve");
});

Deno.test("no report passes the gate about missing proof", async () => {
  using run = await started(
    "nodes: [{ id: a, instruction: A, artifact: a.md, next: b }, { id: b, instruction: B }]",
  );
  run.write("a.md", "text");
  await run.complete("a");
  Deno.removeSync(run.path("a.md"));
  await run.resume();
  await refused(run.complete("b"), /missing files/);
  equal((await run.report({ type: "reset", steps: ["b"] })).synthesized, "proof");
});

Deno.test("a direct script cannot be failed by hand either", async () => {
  using run = await started(
    "nodes: [{ id: tests, type: script, run: [x], confirm: direct, on_fail: continue }]",
  );
  await refused(run.fail("tests"), /cannot be reported by hand/);
});

Deno.test("a pause takes reports only of what was open when it began", async () => {
  using run = await started(LOOP);
  await run.driver.send({ type: "pause" });
  equal((await run.complete("write")).paused, true);
  await refused(run.decide("approve", "go"), /paused/);
});

Deno.test("a second, different report under a used token says that it changed nothing", async () => {
  using run = await started(LOOP);
  const { token } = await run.next();
  equal((await run.report({ type: "fail", step: "write", token, reason: "No" })).repeat, undefined);
  equal((await run.complete("write", {}, { token })).repeat, true);
});

Deno.test("a lead's own step can run out of time", async () => {
  using run = await started("nodes: [{ id: a, instruction: A, execution: lead, timeout: 0.001 }]");
  await run.next();
  await new Promise((resume) => setTimeout(resume, 5));
  match((await run.next()).prompt, /ran out of time/);
});

Deno.test("a bare null equals a missing value, and a skipped step does not trouble a rewind", async () => {
  using run = await started(`
nodes:
  - { id: a, instruction: A, next: b }
  - { id: b, instruction: B, when: "\${steps.a.outputs.none} != null" }`);
  equal((await run.complete("a")).action, "done");
  deepEqual((await rewind(run.driver, { step: "a" })).active, ["a"]);
});

Deno.test("masking changes no route and no argument, and cannot be used to read a secret", async () => {
  using project = new TestProject({
    "main.yaml": `
nodes:
  - id: a
    instruction: Work on \${env.STAGE} with \${env.KEY}
    outputs: [target, file, forged]
    routes: [{ when: "\${steps.a.outputs.target} == prod", to: b }, { to: abort }]
  - id: b
    type: script
    run: [sh, -c, "echo \${steps.a.outputs.target} \${steps.a.outputs.file} \${steps.a.outputs.forged} > seen"]`,
  });
  const env = { STAGE: "prod", KEY: "very-secret-value" };
  await project.call(["init", "--slug", "demo", "--workflow", "main.yaml"], { env });
  const outputs = JSON.stringify({ target: "prod", file: "src/products.ts", forged: "${env.KEY}\u2060" });
  const { argv } = JSON.parse(
    (await project.call(["complete", "--step", "a", "--outputs", outputs], { env })).stdout,
  );
  await project.call(["exec", "--step", "b", "--", ...argv], { env });
  equal(project.read("seen"), "prod src/products.ts ${env.KEY}\u2060\n");
  equal(project.read(".maestro/runs/demo/state.yaml").includes('"prod"'), false);
});

Deno.test("files that change between a choice and its text void the choice", async () => {
  using run = await started(
    "nodes: [{ id: g, type: gate, prompt: OK?, show: a.md, options: [{ id: go, label: Go, to: end, input: why }] }]",
    { "a.md": "one" },
  );
  await run.decide("g", "go");
  run.write("a.md", "two");
  await refused(run.report({ type: "gate-input", step: "g", input: "Fine" }), /changed after/);
  equal((await run.next()).action, "ask_gate");
});

Deno.test("abort at a failed item ends the scope, whatever the map's on_fail says", async () => {
  using run = await started(`
nodes:
  - id: each
    type: map
    over: [1]
    on_item_fail: ask
    on_fail: continue
    steps: [{ id: a, instruction: A, retries: 0, on_fail: abort }]`);
  await run.fail("each[0]/a");
  equal((await run.decide("each", "abort")).action, "failed");
});

Deno.test("child runs are paused and rebased with their parent, and end when it gives up", async () => {
  const flow = `
nodes:
  - id: each
    type: map
    over: [x, y]
    separate_runs: true
    steps: [{ id: a, instruction: Old, retries: 0, on_fail: abort }]`;
  using run = await started(flow);
  await run.next();
  await run.text("pause", "--slug", "demo");
  equal((await run.json("next", "--slug", "demo--each--y")).paused, true);
  await run.text("resume", "--slug", "demo");
  Deno.renameSync(run.path("main.yaml"), run.path("moved.yaml"));
  await refused(run.next(), /is gone/);
  run.write("moved.yaml", flow.replace("Old", "New"));
  await run.text("rebase", "--slug", "demo", "--workflow", "moved.yaml");
  match((await run.json("next", "--slug", "demo--each--y", "--inline-prompts")).prompt, /^New/);
  await run.json("fail", "--slug", "demo--each--x", "--step", "a", "--reason", "No");
  await run.next();
  match((await run.json("next", "--slug", "demo--each--y")).reason, /no longer waits/);
});

Deno.test("a container that runs out of time fails, and a copied run folder is refused", async () => {
  using run = await started(
    "nodes: [{ id: d, type: dag, timeout: 0.001, steps: [{ id: a, instruction: A }] }]",
  );
  await new Promise((resume) => setTimeout(resume, 5));
  match((await run.next()).prompt, /"d" failed: It ran out of time/);
  Deno.renameSync(run.path(".maestro/runs/demo"), run.path(".maestro/runs/other"));
  match((await run.call(["next", "--slug", "other"])).stderr, /copied or renamed/);
});
