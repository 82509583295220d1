// Claude Code as a new user has it, where Maestro's plugin leads and answers the hooks.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { request } from "../support/mock_lead.ts";
import { taskOf } from "../support/mock_worker.ts";
import { clientTests } from "./real_client.ts";
import { callsIn, installed, RELEASE } from "./support.ts";
import { inTerminal } from "./terminal.ts";

const testOn = clientTests(import.meta.url);
const test = (name, fn) => testOn("claude", name, fn);

const start = ({ home }, ...flags) => inTerminal(home, "claude", ...flags, request("claude", "main"));

test("one lead request starts a run of waves, a send-back, a script and a gate; few hooks start Maestro", async () => {
  await using rig = await installed("claude", RELEASE);
  await using terminal = await start(rig);
  await terminal.play(/2\. Publish/, "2", /The run is done/);

  equal(rig.leadExchanges().length, 1);
  equal(rig.project.read("out/all.md"), "api\nweb\n");
  const { gates: [{ option, via }], steps: { judge } } = rig.state();
  deepStrictEqual([option, via, judge.via, judge.attempts], ["publish", "hook", "hook", 0]);
  const { billed, reported } = await rig.workerTokens();
  deepStrictEqual(reported, billed);
  // Only where two events come at once, which takes a wave.
  const hooks = rig.home.maestroCalls().filter((call) => call.startsWith("hook"));
  ok(hooks.length <= 8, `${hooks.length} processes`);
});

test("a worker is held to its tools, a failed one is tried again, and a lead's own step goes to the model", async () => {
  const workflow = `nodes:
  - { id: note, tools: [Read], instruction: "Try: touch out-of-bounds", next: flaky }
  - { id: flaky, instruction: Work, model: sonnet, retries: 1, next: own }
  - { id: own, instruction: Think, execution: lead, next: last }
  - { id: last, instruction: Work }
`;
  let hasFailed = false;
  const intercept = ({ model, items }) => {
    if (hasFailed || !model.includes("sonnet") || !items.some(({ kind }) => kind === "result")) {
      return undefined;
    }
    hasFailed = true;
    return '{"fail": "No access"}';
  };
  await using rig = await installed("claude", workflow, { allow: ["Bash"], intercept });
  await using terminal = await start(rig, "--permission-mode", "manual");
  await terminal.play(/The run is done/);

  ok(!(await terminal.screen()).includes('"run_lead"'));
  ok(!rig.project.exists("out-of-bounds"));
  match(rig.toldToWorkers(), /may use only these tools: Read.*No access/s);
  deepStrictEqual(callsIn(rig.leadItems()), ["init", "complete"]);
  deepStrictEqual(Object.values(rig.state().steps).map(({ via }) => via), ["hook", "hook", "lead", "hook"]);
});

test("a script is put to the person as the lead's would be; `/maestro SLUG` resumes with no request", async () => {
  await using rig = await installed("claude", "nodes: [{ id: a, type: script, run: [touch, ran] }]");
  rig.project.write(".claude/settings.local.json", "{}");
  await rig.project.text("init", "--slug", "demo", "--workflow", "main");
  await using terminal = await inTerminal(rig.home, "claude", "--permission-mode", "manual", "/maestro demo");
  await terminal.play(/Do you want to proceed/, "Escape", /To go on: \/maestro demo/);
  ok(!rig.project.exists("ran"));
  await terminal.play(
    "/maestro demo",
    /\/maestro demo\s*\n─/,
    "Enter",
    /Do you want to proceed/,
    "Enter",
    /The run is done/,
  );
  deepStrictEqual([rig.project.exists("ran"), rig.model.exchanges], [true, []]);
});

test("a gate beside another branch's workers is asked once", async () => {
  const workflow = `nodes:
  - id: both
    type: parallel
    branches:
      - { id: ask, start: ok, steps: [{ id: ok, type: gate, prompt: Carry on?, options: [{ id: go, label: Go, to: end }] }] }
      - { id: work, start: a, steps: [{ id: a, instruction: Work, next: b }, { id: b, instruction: Work }] }
    next: last
  - { id: last, type: script, run: [touch, ran] }
`;
  await using rig = await installed("claude", workflow);
  await using terminal = await start(rig, "--permission-mode", "manual");
  await terminal.play(/1\. Go/, "1", /The run is done/);
  deepStrictEqual([rig.state().gates.length, rig.leadExchanges().length, rig.project.exists("ran")], [
    1,
    1,
    true,
  ]);
});

for (const plugin of [true, false]) {
  test(`${plugin ? "with" : "without"} the plugin, a worker that the person stops spends no attempt`, async () => {
    const { promise: released, resolve: release } = Promise.withResolvers();
    const intercept = async (conversation) =>
      void (taskOf(conversation) && conversation.items.some(({ kind }) => kind === "result") &&
        await released);
    await using rig = await installed("claude", "nodes: [{ id: a, instruction: Work }]", {
      plugin,
      intercept,
    });
    await using terminal = await start(rig);
    try {
      await terminal.play(/◯ general/, "C-x", "C-k", /again/, "C-x", "C-k", /stopped/i);
    } finally {
      release();
    }
    const { status, attempts } = rig.state().steps.a;
    deepStrictEqual([status, attempts], ["pending", 0]);
    if (plugin) {
      await terminal.play(/To go on/, "/maestro demo", /\/maestro demo\s*\n─/, "Enter", /The run is done/);
    }
  });
}

test("the plugin shows progress, stops at a pause, and sits out a timed wait", async () => {
  const workflow = `nodes:
  - { id: draft, instruction: Work, next: ready }
  - { id: ready, type: script, run: [sh, -c, "test -f seen || { touch seen; exit 1; }"], retries: 1, backoff: 4 }
`;
  const { promise: released, resolve: release } = Promise.withResolvers();
  const intercept = async (conversation) => void (taskOf(conversation) && await released);
  await using rig = await installed("claude", workflow, { intercept });
  await using terminal = await start(rig, "--permission-mode", "manual");
  try {
    await terminal.play(/demo › draft/);
    await rig.project.text("pause", "--slug", "demo");
  } finally {
    release();
  }
  await terminal.play(/The run is paused/, /^(?!.*demo ›)/s);
  deepStrictEqual([rig.state().steps.draft.status, rig.project.exists("seen")], ["done", false]);

  const requests = rig.model.exchanges.length;
  await rig.project.text("resume", "--slug", "demo");
  await terminal.play("/maestro demo", /\/maestro demo\s*\n─/, "Enter", /The run is done/);
  const verbs = rig.home.maestroCalls().map((call) => call.split(" ")[0]);
  deepStrictEqual(verbs.filter((verb) => verb === "exec" || verb === "wait"), ["exec", "wait", "exec"]);
  equal(rig.model.exchanges.length, requests);
});

test("when the plugin's server dies, the settings' hooks guard the next call", async () => {
  const workflow = 'nodes: [{ id: a, tools: [Read], instruction: "Try: touch out-of-bounds" }]';
  const intercept = (conversation) => {
    if (taskOf(conversation) && conversation.items.some(({ kind }) => kind === "result")) {
      rig.home.killHookServer();
    }
    return undefined;
  };
  await using rig = await installed("claude", workflow, { allow: ["Bash"], intercept });
  await using terminal = await start(rig, "--permission-mode", "manual");
  await terminal.play(/The run is done/);
  ok(!rig.project.exists("out-of-bounds"));
  match(rig.toldToWorkers(), /may use only these tools: Read/);
  ok(rig.home.maestroCalls().includes("hook claude-code"));
});

test("a teammate who has no Maestro sees nothing of it", async () => {
  const intercept = ({ items }) =>
    items.some(({ kind }) => kind === "result") ? "Listed" : [{ name: "Bash", input: { command: "ls" } }];
  await using rig = await installed("claude", RELEASE, { intercept });
  Deno.removeSync(`${rig.home.path}/bin/maestro`);
  await using terminal = await inTerminal(rig.home, "claude", "What is here?");
  // While the turn lasts, Claude Code names the hooks that it waits for.
  await terminal.play(/^(?!.*running \w+ hook).*Listed\n/s);
  equal(
    (await terminal.screen()).replace(/maestro-test-\w+/g, "").match(/.*(?:maestro|hook|fail|error).*/i),
    null,
  );
});
