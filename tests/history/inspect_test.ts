import { deepEqual, equal, match } from "node:assert/strict";
import { reportOf } from "../../engine/run/history/report.ts";
import { started } from "../support/driver.ts";

const FLOW = `
nodes:
  - id: write
    instruction: Write
    outputs: [risk]
    routes: [{ when: "\${steps.write.outputs.risk} == high", to: approve }, { to: end }]
  - id: approve
    type: gate
    prompt: OK?
    options: [{ id: ok, label: OK, to: end }, { id: again, label: Again, to: write, input: why }]`;

async function eventful() {
  const run = await started(FLOW);
  await run.fail("write", "No network");
  const telemetry = { model: "small", input_tokens: 100, output_tokens: 20 };
  await run.complete("write", { risk: "high" }, { telemetry, via: "hook" });
  await run.decide("approve", "again", { input: "Too | long \x1b[2J<b>", via: "ui" });
  await run.complete("write", { risk: "high" }, { telemetry });
  return run;
}

Deno.test("the log says who decided what, through which channel, and why a route was taken", async () => {
  using run = await eventful();
  const log = await run.text("log");
  match(log, /write +will be tried again: No network \(relayed by the lead\)/);
  match(log, /write +→ approve, because \$\{steps\.write\.outputs\.risk\} == high \(saw "high"\)/);
  match(log, /approve +a person chose "again" \(in the builder\): Too \| long <b>/);
  equal(
    (await run.json("log", "--json", "--step", "approve", "--last", "1")).timeline[0].text,
    "started, visit 2",
  );
});

Deno.test("status and runs show that a person is awaited", async () => {
  using run = await eventful();
  match(
    await run.text("status"),
    /^demo: running.*\nwaiting on you: approve[^]*✓ +write +done +2 .*risk=high[^]*again +via ui/,
  );
  equal((await run.json("status", "--json")).steps.write.visits, 2);
  run.write(".maestro/runs/old/state.yaml", "version: 1\nslug: old\n");
  run.write(".maestro/runs/broken/journal.jsonl", "nonsense\n");
  const { runs } = await run.json("runs");
  deepEqual(runs.map(({ slug, status, waiting }) => [slug, status, waiting]), [
    ["demo", "running", true],
    ["broken", "damaged", false],
    ["old", "needs-upgrade", false],
  ]);
  equal((await run.json("todo", "--slug", "demo", "--json")).now, "waiting on you: approve");
});

Deno.test("a report splits time between work and people, and counts tokens by model", async () => {
  using run = await eventful();
  // One record a minute: init, fail, complete, decide, complete; then two more minutes at the gate.
  const records = (await run.driver.journal()).map((record, index) => ({
    ...record,
    at: new Date(index * 60_000).toISOString(),
  }));
  const report = reportOf(records, await run.state(), 6 * 60_000);
  deepEqual([report.elapsed_ms, report.waiting_ms, report.retries, report.loops], [360_000, 180_000, 1, 2]);
  deepEqual(report.steps.map(({ step, ms, tokens }) => [step, ms, tokens]), [["write", 180_000, 240], [
    "approve",
    180_000,
    0,
  ]]);
  deepEqual(report.models, [{
    model: "small",
    attempts: 2,
    input_tokens: 200,
    output_tokens: 40,
    total_tokens: 240,
  }]);

  match(
    await run.text("report", "--format", "markdown"),
    /\| approve \| again \| in the builder \| Too \\\| long \\<b\\> \|/,
  );
  match(await run.text("report", "--all"), /main\.yaml +write +1 +1 +1 +0/);
});

Deno.test("a report counts child runs, and its stages are the workflow's phases", async () => {
  using run = await started(`
phases: [{ id: build, title: Building }]
nodes:
  - { id: plan, instruction: Plan, phase: build, next: note }
  - { id: note, type: builtin, call: set, next: each }
  - { id: each, type: map, phase: build, over: [p, q], separate_runs: true, steps: [{ id: work, instruction: W }] }`);
  const { children } = await run.complete("plan");
  await run.json("fail", "--slug", children[0], "--step", "work", "--reason", "No network");
  for (const slug of children) {
    await run.json("complete", "--slug", slug, "--step", "work", "--telemetry", '{"model":"big","tokens":5}');
  }
  const { stages, steps, models, retries } = await run.json("report", "--slug", "demo", "--json");
  deepEqual(stages.map(({ stage }) => stage), ["Building"]);
  deepEqual([steps.at(-1).step, steps.at(-1).visits, retries], ["each[*]/work", 2, 1]);
  deepEqual(models.map(({ model, total_tokens }) => [model, total_tokens]), [["big", 10]]);
});

Deno.test("a report of many steps keeps the one that looped, however quick it was", async () => {
  const chain = Array.from({ length: 30 }, (_, index) => (
    { id: `s${index}`, type: "script", run: ["sleep", "0.01"], next: index < 29 ? `s${index + 1}` : "tally" }
  ));
  const options = [{ id: "again", label: "Again", to: "tally" }, { id: "stop", label: "Stop", to: "end" }];
  using run = await started(JSON.stringify({
    nodes: [
      ...chain,
      { id: "tally", type: "builtin", call: "set", next: "ask" },
      { id: "ask", type: "gate", prompt: "Again?", options },
    ],
  }));
  await run.call(["run"]);
  await run.json("gate-record", "--step", "ask", "--option", "again");
  match(await run.text("report"), /\btally +builtin +.* 2 +0 +0/);
});
