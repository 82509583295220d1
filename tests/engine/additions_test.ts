// Polling, command checks, causes, cancelling and the budget, on real files and processes.
import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { driveRun } from "../../engine/runtime/runner/runner.ts";
import { execStep } from "../../engine/runtime/exec.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { compiled } from "../language/support.ts";
import { refused, started } from "../support/driver.ts";
import { passes } from "../testing/support.ts";

async function exec(run, action) {
  equal(action.action, "run_script");
  await execStep(run.driver, action);
  return await run.next();
}

const polling = (script, keys = "") => `
outputs: { state: "\${steps.ci.outputs.state}" }
nodes:
  - { id: ci, type: script, run: [sh, -c, '${script}'], poll: { every: 0.01, pending: [8] }, on_fail: abort, ${keys} }`;
const THIRD_TIME = 'echo >> runs; [ $(wc -l < runs) -ge 3 ] || exit 8; echo {\\"state\\": 1}';

Deno.test("a pending script runs again within one exec, and spends no attempt", async () => {
  using run = await started(polling(THIRD_TIME), { "maestro.config.yaml": "limits: { steps: 2 }" });
  deepEqual((await exec(run, await run.next())).outputs, { state: 1 });
  const { attempts, visits } = (await run.state()).steps.ci;
  deepEqual([attempts, visits, run.read("runs")], [0, 1, "\n\n\n"]);
  await run.text("test", "--from-run", "demo");
  await run.text("test", "main.yaml");
});

Deno.test("polling ends at the timeout, and at any other failure", async () => {
  using slow = await started(polling("exit 8", "timeout: 2").replace("0.01", "5"));
  match((await driveRun(slow.driver)).reason, /still pending after 2 s: exit code 8/);
  using broken = await started(polling("exit 1"));
  match((await driveRun(broken.driver)).reason, /failed: exit code 1/);
});

Deno.test("a lead with other work is not kept waiting by a poll", async () => {
  using run = await started(`
nodes:
  - { id: d, type: dag, steps: [{ id: ci, type: script, run: [sh, -c, exit 8], poll: { every: 200, pending: 8 } }, { id: w, instruction: W }] }`);
  equal((await exec(run, await run.next())).step, "d/w");
  match((await run.complete("d/w")).hint, /waiting to run again/);
});

Deno.test("a scenario polls on its own clock", () =>
  passes(
    polling("x").replace("0.01", "60"),
    `
scenarios:
  - { name: late, replies: { ci: [{ exit: 8, times: 3 }, ok] }, expect: { steps: { ci: { visits: 1 } } } }
  - { name: never, replies: { ci: { exit: 8 } }, expect: { reason: still pending after 300 s } }`,
  ));

const CHECKED = `
nodes:
  - id: fix
    instruction: Fix.
    outputs: [file]
    checks:
      - run: [sh, -c, 'grep fixed \${steps.fix.outputs.file} || { echo "line 3: not fixed" >&2; exit 1; }']
      - file_nonempty: { path: a.txt }
      - run: [touch, second]
    next: after
  - { id: after, instruction: "After \${steps.fix.outputs.file}." }`;

Deno.test("a command check is served like a script, and its output is the complaint", async () => {
  using run = await started(CHECKED, { "a.txt": "broken" });
  match((await run.next()).prompt, /accepted only if this then succeeds:\n- touch second\n/);
  const check = await run.complete("fix", { file: "a.txt" });
  await refused(run.exit("fix", 0), /cannot be reported by hand/);
  await refused(run.complete("fix", { file: "a.txt" }), /cannot be reported by hand/);
  match((await exec(run, check)).prompt, /The last attempt at this failed[^]*> line 3: not fixed/);

  run.write("a.txt", "fixed");
  const second = await exec(run, await run.complete("fix", { file: "a.txt" }));
  deepEqual([second.argv, (await run.state()).steps.fix.status], [["touch", "second"], "pending"]);
  match((await exec(run, second)).prompt, /^After a.txt/);
  await run.complete("after");
  await run.text("test", "--from-run", "demo");
  match(run.read("main.test.yaml"), /not fixed/);
  await run.text("test", "main.yaml");
});

Deno.test("the runner runs command checks, after a script and in a worker's worktree", async () => {
  using run = await started(`
nodes:
  - { id: a, type: script, run: [touch, made], checks: [{ run: [test, -f, made] }], next: b }
  - { id: b, instruction: B, isolate: worktree, retries: 0, on_fail: abort, checks: [{ run: [test, -f, mine] }] }`);
  run.commit();
  const agent = (_, { folder }) => (Deno.writeTextFileSync(`${folder}/mine`, ""), { outputs: {} });
  equal((await driveRun(run.driver, { agent })).status, "done");
});

Deno.test("a self-serve workflow's command check must be sandboxed", () => {
  const codes = (check) =>
    compiled({ ".workflows/w.yaml": `nodes: [{ id: a, instruction: A, checks: [${check}] }]` }).problems
      .map(({ code }) => code);
  deepEqual(codes("{ run: [make] }"), ["self-serve-script"]);
  deepEqual(codes("{ run: [make], sandbox: true }"), []);
  deepEqual(codes('{ run: ["make all", "${inputs.x}"], sandbox: true }'), [
    "bad-command",
    "undeclared-input",
  ]);
  deepEqual(codes("{ run: make, sandbox: true }"), ["bad-type"]);
});

const failing = (instruction) => `
nodes:
  - { id: test, type: script, run: [sh, -c, 'printf "\\033[31mexpected 2, got 3\\033[0m\\n" >&2; exit 1'], on_fail: fix }
  - { id: fix, instruction: "${instruction}", next: test }`;

Deno.test("a step that a failure leads to is told of it, once", async () => {
  using run = await started(failing("Fix."));
  match(
    (await exec(run, await run.next())).prompt,
    /because "test" failed: exit code 1\nThe output of "test" ends:\n> expected 2, got 3\nAll of its output is in \S+\.log\./,
  );
  using wired = await started(failing("Fix ${steps.test.reason}"));
  const { prompt } = await exec(wired, await wired.next());
  deepEqual([prompt.match(/exit code 1/g).length, prompt.match(/\.log/g).length], [1, 1]);
  match(prompt, /expected 2, got 3/);
});

Deno.test("a reason cannot bring another file into a prompt", async () => {
  using run = await started(
    "nodes: [{ id: a, instruction: A, retries: 0, on_fail: b }, { id: b, instruction: B }]",
    {
      "notes.txt": "private",
    },
  );
  doesNotMatch((await run.fail("a", "broke (output in notes.txt)")).prompt, /private/);
});

Deno.test("a step that would have run anyway is not told that a failure led to it", async () => {
  using run = await started(`
nodes:
  - { id: red, type: script, run: [sh, -c, exit 1], on_fail: continue, next: after }
  - { id: after, instruction: Review. }`);
  const { step, prompt } = await exec(run, await run.next());
  deepEqual([step, /failed/.test(prompt)], ["after", false]);
});

Deno.test("a dag's fallback is told of the failure", async () => {
  using run = await started(`
nodes: [{ id: d, type: dag, steps: [{ id: a, instruction: A, retries: 0, on_fail: b }, { id: b, instruction: B }] }]`);
  match((await run.fail("d/a", "no network")).prompt, /because "d\/a" failed: no network/);
});

Deno.test("a person's words reach the step that they send back, and the steps inside it", async () => {
  const reviewed = (step) => `
nodes:
  - { id: write, ${step}, next: ok }
  - id: ok
    type: gate
    prompt: Fine?
    options: [{ id: revise, label: R, to: write, input: feedback }, { id: again, label: A, to: write }]`;
  for (
    const [step, path, times] of [
      ["instruction: Make it no longer.", "write", 1],
      ['instruction: "Write. ${steps.ok.outputs.feedback}"', "write", 0],
      ["instruction: Write., cache: { reads: [] }", "write", 1],
      ["type: map, over: [x], steps: [{ id: w, instruction: Write. }]", "write[0]/w", 1],
    ]
  ) {
    using run = await started(reviewed(step));
    await run.complete(path);
    const { prompt } = await run.decide("ok", "revise", { input: "no" });
    equal(prompt.split('At "ok", a person said:\n> no\n').length - 1, times, step);
    await run.complete(path);
    doesNotMatch((await run.decide("ok", "again")).prompt, /a person said/);
  }
});

Deno.test("a step in a dag can run when any of its needs succeeded", () =>
  passes(
    `
nodes:
  - id: d
    type: dag
    steps:
      - { id: a, type: script, run: [a], on_fail: continue }
      - { id: b, type: script, run: [b], on_fail: continue }
      - { id: some, instruction: S, needs: [a, b], if_succeeded: any }
      - { id: both, instruction: B, needs: [a, b], if_succeeded: all }`,
    `
scenarios:
  - { name: both, expect: { reached: [d/some, d/both] } }
  - { name: one, replies: { d/a: fail }, expect: { reached: d/some, never: d/both } }
  - { name: none, replies: { d/a: fail, d/b: fail }, expect: { never: [d/some, d/both] } }`,
  ));

Deno.test("cancel ends a run and its children, even after an edit, and keeps their work", async () => {
  using run = await started(`
nodes: [{ id: m, type: map, over: [x], separate_runs: true, steps: [{ id: w, instruction: W, isolate: worktree }] }]`);
  run.commit();
  await run.next();
  const child = new Driver(run.project, "demo--m--x");
  const { token } = await child.next();
  const { path } = await child.read((one) => one.entry("w").worktree);
  Deno.writeTextFileSync(`${run.root}/${path}/draft.txt`, "half done");
  run.write("main.yaml", `${run.read("main.yaml")}\n# edited`);

  match(await run.text("cancel", "--slug", "demo", "--reason", "not wanted"), /is cancelled/);
  equal((await run.state()).run.reason, "Cancelled: not wanted");
  equal(await child.read(({ state }) => state.run.status), "failed");
  equal(await child.sendIfCurrent([{ type: "complete", step: "w", token, outputs: {}, via: "lead" }]), false);
  equal(Deno.readTextFileSync(`${run.root}/${path}/draft.txt`), "half done");
  match((await run.call(["cancel", "--slug", "demo"])).stderr, /Cannot cancel a run that is failed/);
});

Deno.test("past limits.tokens no worker is served until a person allows more", async () => {
  using run = await started(
    "nodes: [{ id: m, type: map, over: [a, b, c, d, e], concurrency: 2, steps: [{ id: w, instruction: W }] }]",
    { "maestro.config.yaml": "limits: { tokens: 1000 }" },
  );
  const spend = (item, input_tokens) => run.complete(`m[${item}]/w`, {}, { telemetry: { input_tokens } });
  await run.next();
  const question = await spend(0, 1200);
  match(question.prompt, /used 1200 tokens, and limits.tokens allows 1000/);
  equal((await spend(1, 100)).token, question.token);
  equal((await run.driver.questions()).length, 1);
  equal((await run.decide(question.step, "continue")).agents.length, 2);
  equal((await spend(2, 999)).action, "run_agent");
  await spend(3, 1);
  equal((await spend(4, 5000)).action, "done");

  await run.text("rewind", "--slug", "demo", "--to", "m");
  const again = await run.next();
  equal(again.synthesized, "budget");
  match((await run.decide(again.step, "abort")).reason, /used 7300 tokens/);
});

Deno.test("the log names a skill and a role that are not installed", async () => {
  using run = await started("nodes: [{ id: a, instruction: A, skill: acme-audit, agent: auditor }]");
  match(await run.text("log"), /skill "acme-audit" is not installed[^]*agent "auditor" is not installed/);
});

Deno.test("rebase keeps a poll going under new timing, and has a step done again for a new check", async () => {
  using waiting = await started(
    polling("exit 8").replace("0.01", "600").replace("on_fail", "timeout: 900, on_fail"),
  );
  equal((await exec(waiting, await waiting.next())).action, "wait");
  const { token } = (await waiting.state()).steps.ci;
  waiting.write("main.yaml", waiting.read("main.yaml").replace("600", "700"));
  await waiting.text("rebase");
  equal((await waiting.state()).steps.ci.token, token);

  using run = await started(failing("Fix.").replace("next: test", "checks: [{ run: [a] }, { run: [b] }]"));
  await exec(run, await run.next());
  deepEqual((await run.complete("fix")).argv, ["a"]);
  run.write("main.yaml", run.read("main.yaml").replace("{ run: [a] }, ", ""));
  match((await run.json("rebase", "--inline-prompts")).prompt, /because "test" failed[^]*succeeds:\n- b\n/);
});

Deno.test("cancel stops a script that is running", async () => {
  using run = await started(
    "nodes: [{ id: a, type: script, run: [sh, -c, 'touch began; sleep 250; touch ended'] }]",
  );
  const running = run.json("exec", "--step", "a", "--", ...(await run.next()).argv);
  while (run.project.files.kind("began") === "missing") {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  await run.text("cancel");
  equal((await running).reason, "Cancelled");
  equal(run.project.files.kind("ended"), "missing");
});
