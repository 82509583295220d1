// Who may answer a question, and what whoever answers second is told.
import { deepEqual, equal, match } from "node:assert/strict";
import { Driver } from "../../engine/runtime/driver.ts";
import { initRun } from "../../engine/operations/init.ts";
import { refused, started } from "../support/driver.ts";

const flow = (...nodes) => JSON.stringify({ nodes });
const agent = (id, more = {}) => ({ id, instruction: id, retries: 0, ...more });
const gate = (to, more = {}) => ({
  id: "ok",
  type: "gate",
  confirm: "direct",
  prompt: "OK?",
  options: [{ id: "go", label: "Go", to }, { id: "stop", label: "Stop", to: "abort" }],
  ...more,
});
const RISKY = "${steps.risk.outputs.risky}";
const risk = (more) => agent("risk", { outputs: ["risky"], ...more });
const DIRECTLY = /directly from a person/;

const AROUND = {
  "a route": [
    flow(risk({ routes: [{ when: RISKY, to: "ok" }, { to: "ship" }] }), gate("ship"), agent("ship")),
    "risk",
  ],
  "the gate's when": [
    flow(risk({ next: "ok" }), gate("ship", { when: RISKY, next: "ship" }), agent("ship")),
    "risk",
  ],
  "a route of the calling step": [
    flow({
      id: "sub",
      type: "subworkflow",
      workflow: "risk.json",
      routes: [{ when: "${steps.sub.outputs.risky}", to: "ok" }, { to: "end" }],
    }, gate("end")),
    "sub/risk",
  ],
  "a when in a dag": [
    flow({ id: "d", type: "dag", steps: [risk(), gate("end", { when: RISKY, needs: ["risk"] })] }),
    "d/risk",
  ],
};

for (const [way, [workflow, step]] of Object.entries(AROUND)) {
  Deno.test(`the lead cannot skip a step that ${way} reads on the way to a direct gate`, async () => {
    using run = await started(workflow, {
      "risk.json": JSON.stringify({ outputs: { risky: RISKY }, nodes: [risk()] }),
    });
    equal((await run.fail(step)).confirm, "direct");
    await refused(run.decide(step, "skip"), DIRECTLY);
    equal((await run.decide(step, "retry")).action, "run_agent");
    await run.fail(step);
    match((await run.decide(step, "skip", { via: "tty" })).action, /run_agent|done/);
  });
}

Deno.test("the lead may skip a step that the gate follows whatever its result", async () => {
  using run = await started(flow(agent("a", { next: "ok" }), gate("end")));
  equal((await run.fail("a")).confirm, undefined);
  equal((await run.decide("a", "skip")).step, "ok");
});

Deno.test("the lead cannot abort a scope short of its direct gate, for the caller to go on", async () => {
  const sub = { id: "sub", type: "subworkflow", workflow: "inner.json", on_fail: "continue", next: "ship" };
  using run = await started(flow(sub, agent("ship")), {
    "inner.json": flow(agent("a", { next: "ok" }), gate("end")),
  });
  await run.fail("sub/a");
  await refused(run.decide("sub/a", "abort"), DIRECTLY);
});

Deno.test("a child run cannot be forced, nor skipped through to a direct gate of its parent", async () => {
  const routes = [{ when: "${steps.m.outputs.results.0.risky}", to: "ok" }, { to: "end" }];
  using run = await started(
    flow({ id: "m", type: "map", over: ["x"], separate_runs: true, steps: [risk()], routes }, gate("end")),
  );
  await run.next();
  await refused(initRun(run.project, { slug: "demo--m--x", force: true }), /is an item of run "demo"/);
  const child = new Driver(run.project, "demo--m--x");
  await child.send({ type: "fail", step: "risk", reason: "No", via: "lead" });
  await refused(child.send({ type: "decide", step: "risk", option: "skip", via: "lead" }), DIRECTLY);
});

Deno.test("a result that was reported by hand is no cached result of a direct script", async () => {
  const tests = { id: "tests", type: "script", run: ["false"], cache: { reads: [] } };
  using run = await started(flow(tests));
  await run.exit("tests");
  run.write("main.yaml", flow({ ...tests, confirm: "direct" }));
  equal((await initRun(run.project, { slug: "two", workflow: "main.yaml" })).status, "running");
});

Deno.test("whoever answers second is told what stands, and the same answer again is a repeat", async () => {
  using run = await started(flow(gate("ship", { confirm: undefined }), agent("ship")));
  const { token } = await run.next();
  await run.decide("ok", "go", { token, via: "ui" });
  for (const [option, via] of [["stop", "ui"], ["stop", "lead"], ["go", "tty"]]) {
    await refused(
      run.decide("ok", option, { token, via }),
      /already answered: "go" \(in the builder\).*not recorded/,
    );
  }
  await refused(run.decide("ok", "stop"), /not active/);
  equal((await run.decide("ok", "go", { token, via: "ui" })).repeat, true);
});

Deno.test("an answer with no token does not pass a gate that another call has renewed", async () => {
  using run = await started(flow(gate("end", { confirm: undefined, show: "a.md" })), { "a.md": "one" });
  await run.next();
  run.write("a.md", "two");
  await run.driver.questions();
  await refused(run.decide("ok", "go"), /changed after/);
  await run.next();
  equal((await run.decide("ok", "go")).action, "done");
});

Deno.test("the same holds for a choice's text and for an interview", async () => {
  const options = [{ id: "go", label: "Go", to: "ask", input: "why" }];
  const sections = [{ id: "q", title: "Q", proposal: "So" }];
  using run = await started(
    flow(gate("ask", { confirm: undefined, options }), {
      id: "ask",
      type: "interview",
      artifact: "a.json",
      sections,
    }),
  );
  const text = { type: "gate-input", step: "ok", token: (await run.decide("ok", "go")).token };
  const answer = {
    type: "interview",
    step: "ask",
    token: (await run.report({ ...text, input: "One" })).token,
  };
  await refused(run.report({ ...text, input: "Two" }), /already answered/);
  equal((await run.report({ ...text, input: "One" })).repeat, true);
  await run.report({ ...answer, responses: { q: { accept: true } } });
  await refused(run.report({ ...answer, responses: { q: { answer: "No" } } }), /already answered/);
  equal((await run.report({ ...answer, responses: { q: { accept: true } } })).repeat, true);
});

for (const separate_runs of [false, true]) {
  Deno.test(`an item whose failure was skipped is not done${separate_runs ? ", in a child run" : ""}`, async () => {
    using run = await started(
      flow({ id: "m", type: "map", over: ["x", "y"], separate_runs, steps: [agent("a")] }),
    );
    await run.next();
    const send = (index, event) =>
      separate_runs
        ? new Driver(run.project, `demo--m--${"xy"[index]}`).send({ ...event, step: "a", via: "lead" })
        : run.report({ ...event, step: `m[${index}]/a` });
    await send(0, { type: "fail", reason: "No access" });
    await send(0, { type: "decide", option: "skip" });
    await send(1, { type: "complete", outputs: { n: 1 } });
    await run.next();
    const { results, failed, failures } = (await run.state()).steps.m.outputs;
    deepEqual([results, failed, failures[0].item], [[null, { n: 1 }], 1, "x"]);
    match(failures[0].error, /skipped: No access/);
    match(await run.text("status", "--slug", "demo"), /1 of 2 done/);
  });
}
