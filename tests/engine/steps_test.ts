import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { initRun } from "../../engine/operations/init.ts";
import { refused, started } from "../support/driver.ts";

Deno.test("typed outputs are refused with the reason, and cost no attempt", async () => {
  using run = await started(`
nodes: [{ id: a, instruction: A, outputs: { blocking: boolean, verdict: [pass, fail], files: list } }]
outputs: { files: "\${steps.a.outputs.files}", last: "\${steps.a.outputs.files.-1}" }`);
  await refused(
    run.complete("a", { blocking: "no", verdict: "maybe", file: [] }),
    /"blocking" must be true or false, not "no".*one of "pass", "fail".*"files" is missing, though there is "file"/,
  );
  equal((await run.state()).steps.a.attempts, 0);
  const done = await run.complete("a", { blocking: false, verdict: "pass", files: ["x", "y"] });
  deepEqual(done.outputs, { files: ["x", "y"], last: "y" });
});

Deno.test("a failed check spends an attempt and reaches the retry", async () => {
  using run = await started(`
nodes:
  - id: a
    instruction: Pick
    outputs: [path]
    checks: [{ choice_in: { path: "\${steps.a.outputs.path}", key: colour, allowed: [red] } }]`);
  run.write("pick.json", '{"colour": "teal"}');
  const event = { type: "complete", step: "a", outputs: { path: "pick.json" }, via: "lead" };
  match((await run.driver.check(event)).join(), /teal/);
  equal((await run.state()).steps.a.attempts, 0);
  match((await run.report(event)).prompt, /last attempt[^]*teal/);
  run.write("pick.json", '{"colour": "red"}');
  equal((await run.report(event)).action, "done");
});

Deno.test("an old token is refused, a repeat changes nothing, and no token always counts", async () => {
  using run = await started("nodes: [{ id: a, instruction: A, retries: 5 }]");
  const first = await run.next();
  const second = await run.report({ type: "fail", step: "a", token: first.token, reason: "once" });
  notEqual(second.token, first.token);
  equal((await run.report({ type: "fail", step: "a", token: first.token, reason: "once" })).action, "wait");
  await run.fail("a");
  await refused(run.complete("a", {}, { token: first.token }), /not that of the current attempt/);
  equal((await run.state()).steps.a.attempts, 2);
});

Deno.test("a worker is served once, shown again by peek, and reissued by a resume", async () => {
  using run = await started("nodes: [{ id: a, instruction: A }]");
  const { token } = await run.next();
  deepEqual((await run.next()).in_flight, ["a"]);
  equal((await run.next({ peek: true })).token, token);
  await run.resume();
  notEqual((await run.next()).token, token);
  await refused(run.complete("a", {}, { token }), /Token/);
});

Deno.test("when skips a step, and on_fail: continue follows the routes", async () => {
  using run = await started(`
nodes:
  - { id: a, type: script, run: [x], when: "\${inputs.slug} == other", next: b }
  - id: b
    type: script
    run: [x]
    on_fail: continue
    routes: [{ when: "\${steps.b.outputs.exit_code} == 3", to: c }, { to: end }]
  - { id: c, instruction: "\${steps.a.status} \${steps.b.status}" }`);
  equal((await run.next()).step, "b");
  match((await run.exit("b", 3)).prompt, /^skipped failed/);
});

Deno.test("a retry waits out its backoff, and a claimed worker can run out of time", async () => {
  using run = await started(`
nodes:
  - { id: a, type: script, run: [x], retries: 1, backoff: 3600, on_fail: abort }`);
  const waiting = await run.exit("a", 1);
  ok(waiting.action === "wait" && waiting.due_in > 3000);

  using slow = await started("nodes: [{ id: a, instruction: A, timeout: 0.001, retries: 3 }]");
  await slow.next();
  await new Promise((resume) => setTimeout(resume, 5));
  match((await slow.next()).prompt, /ran out of time/);
});

Deno.test("a strict placeholder with no value keeps the result before it, and resolves later", async () => {
  using run = await started(`
nodes: [{ id: a, instruction: A, next: b }, { id: b, instruction: B, model: "\${config.big}" }]`);
  await refused(run.complete("a"), /"model" cites \$\{config\.big\}/);
  equal((await run.state()).steps.a.status, "done");
  run.write("maestro.config.yaml", "big: Opus\nmodels: { aliases: { opus: large } }");
  equal((await run.next()).model, "large");
});

Deno.test("a step sees config as it was on entry", async () => {
  using run = await started(
    'nodes: [{ id: a, type: script, run: [echo, "${config.word}"], next: a }]',
    { "maestro.config.yaml": "word: first" },
  );
  run.write("maestro.config.yaml", "word: second");
  equal((await run.next()).argv[1], "first");
  equal((await run.exit("a")).argv[1], "second");
});

Deno.test("memory is frozen at init", async () => {
  using run = await started(
    'inputs: { side: { default: api } }\nnodes: [{ id: a, instruction: "${memory.knowledge.${inputs.side}-review}" }]',
    { ".maestro/memory/knowledge/api-review.md": "Known then" },
  );
  run.write(".maestro/memory/knowledge/api-review.md", "Known now");
  match((await run.next()).prompt, /^Known then/);
});

Deno.test("a cached step is skipped until what it reads or wrote changes", async () => {
  using run = await started(
    'nodes: [{ id: a, instruction: A, artifact: out.md, outputs: [v], cache: { reads: ["src/*"] } }]\n' +
      'outputs: { v: "${steps.a.outputs.v}" }',
    { "src/one": "1" },
  );
  const rerun = async (slug) => (await initRun(run.project, { slug, workflow: "main.yaml" })).driver.next();
  run.write("out.md", "made");
  await run.complete("a", { v: 7 });
  deepEqual((await rerun("same")).outputs, { v: 7 });
  run.write("out.md", "edited");
  equal((await rerun("edited")).action, "run_agent");
  run.write("out.md", "made");
  run.write("src/two", "2");
  equal((await rerun("grown")).action, "run_agent");
});

Deno.test("a gate covers the files that it showed", async () => {
  using run = await started(
    'nodes: [{ id: g, type: gate, prompt: OK?, show: "docs/*.md", options: [{ id: ok, label: OK, to: end }] }]',
    { "docs/a.md": "one" },
  );
  const asked = await run.next();
  deepEqual(asked.show, ["docs/a.md"]);
  run.write("docs/a.md", "two");
  await refused(run.decide("g", "ok"), /docs\/a\.md changed after/);
  const again = await run.next();
  await refused(run.decide("g", "ok", { token: asked.token }), /Token/);
  await run.decide("g", "ok", { token: again.token, via: "ui" });
  const [{ via, shown }] = (await run.state()).gates;
  deepEqual([via, shown], ["ui", { "docs/a.md": run.project.files.hash("docs/a.md") }]);
  await refused(run.decide("g", "ok"), /not active/);
});

Deno.test("a direct gate refuses the lead, even by way of skipping the stage around it", async () => {
  using run = await started("nodes: [{ id: stage, type: subworkflow, workflow: child.yaml }]", {
    "child.yaml": `nodes:
  - id: g
    type: gate
    confirm: direct
    prompt: Ship?
    options: [{ id: ship, label: Ship, to: end }, { id: stop, label: Stop, to: abort, input: why }]`,
  });
  await refused(run.decide("stage/g", "ship"), /directly from a person/);
  equal((await run.decide("stage/g", "stop", { via: "tty" })).action, "ask_input");
  await refused(run.decide("stage/g", "ship", { via: "ui" }), /already chosen/);
  const text = { type: "gate-input", step: "stage/g", input: "Not yet" };
  await refused(run.report(text), /directly from a person/);
  await refused(run.report({ ...text, via: "tty", input: " " }), /blank/);
  equal((await run.report({ ...text, via: "tty" })).confirm, "direct");
  await refused(run.decide("stage", "skip"), /directly from a person/);
});

Deno.test("the lead cannot report a built-in or a direct script", async () => {
  using run = await started(`
nodes:
  - { id: a, type: builtin, call: set, with: { n: 2 }, next: b }
  - { id: b, type: script, run: [test, "\${steps.a.outputs.n}"], confirm: direct }`);
  await refused(run.complete("a", { n: 3 }), /only Maestro can report/);
  const script = await run.next();
  deepEqual([script.argv, script.auto_scripts.map(({ step }) => step)], [["test", "2"], ["a"]]);
  await refused(run.exit("b"), /cannot be reported by hand/);
});

Deno.test("a pause holds work back until it is lifted", async () => {
  using run = await started("nodes: [{ id: a, instruction: A, next: b }, { id: b, instruction: B }]");
  await run.driver.send({ type: "pause", at: "b" });
  equal((await run.complete("a")).paused, true);
  await refused(run.complete("b"), /paused/);
  equal((await run.report({ type: "unpause" })).step, "b");
});

Deno.test("a step may be called constructor", async () => {
  using run = await started(
    'nodes: [{ id: constructor, instruction: "[${steps.constructor.outputs.toString}]" }]',
  );
  match((await run.next()).prompt, /^\[\]/);
  equal((await run.complete("constructor")).action, "done");
});

Deno.test("oversized or deeply nested outputs are refused", async () => {
  using run = await started("nodes: [{ id: a, instruction: A, outputs: { v: any } }]");
  await refused(run.complete("a", { v: "x".repeat(5e6) }), /larger than 4 MB/);
  await refused(run.complete("a", { v: JSON.parse("[".repeat(3000) + "]".repeat(3000)) }), /nest more than/);
});

Deno.test("an input's default may reach into another input", async () => {
  using run = await started(
    'inputs: { path: { default: "x/${inputs.repo.name}" }, repo: { type: json } }\nnodes: [{ id: a, instruction: "${inputs.path}" }]',
    {},
    { repo: '{"name": "api"}' },
  );
  match((await run.next()).prompt, /^x\/api/);
});
