// The real clients, headless, against the mock model.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { request } from "../support/mock_lead.ts";
import { shellCall } from "../support/mock_worker.ts";
import { leadCost } from "./lead_cost.ts";
import { clientTests } from "./real_client.ts";
import { callsIn, installed, QUESTIONS, RELEASE } from "./support.ts";

const WORKERS = ["plan", "build[api]/write", "build[web]/write", "judge"];

const testOn = clientTests(import.meta.url);

/** Drives the workflow to its gate, where it must park, and then on to the end. */
async function release(client, setup) {
  await using rig = await installed(client, RELEASE, setup);
  match(
    await rig.say(request(client, "main")),
    /Waiting for you: Publish these 2 parts\?\n1\. Drop\n2\. Publish$/,
  );
  deepStrictEqual([rig.state().run.cursors, rig.state().gates], [["approve"], []]);
  equal(await rig.say("I choose Publish."), "The run is done");

  const state = rig.state();
  equal(state.run.status, "done");
  equal(rig.project.read("out/all.md"), "api\nweb\n");
  equal(rig.project.read("out/verdict.json"), '{"verdict": "pass"}\n');
  deepStrictEqual(state.gates.map(({ option, via }) => [option, via]), [["publish", "lead"]]);
  match(rig.toldToWorkers(), /"verdict" in "out\/verdict.json" is "maybe"/);
  const { billed, reported } = await rig.workerTokens();
  deepStrictEqual(reported, setup.hooks === false ? [] : billed);
  return { steps: state.steps, calls: callsIn(rig.leadItems()) };
}

for (const foreground of [true, false]) {
  testOn(
    "claude",
    `the lead only dispatches ${foreground ? "foreground" : "background"} workers`,
    async () => {
      const { steps, calls } = await release("claude", { foreground, plugin: false });
      deepStrictEqual(calls, ["init", "Agent", "Agent", "Agent", "Agent", "exec", "gate-record"]);
      for (const step of WORKERS) {
        const { via, attempts, telemetry: { model } } = steps[step];
        deepStrictEqual([via, attempts], ["hook", 0]);
        match(model, /haiku/);
      }
    },
  );
}

testOn("claude", "with the plugin the lead only starts the run, and relays the answer", async () => {
  const { steps, calls } = await release("claude", {});
  deepStrictEqual(calls, ["init", "gate-record"]);
  for (const step of WORKERS) deepStrictEqual([steps[step].via, steps[step].attempts], ["hook", 0]);
});

testOn("codex", "hooks record the results and send a worker back", async () => {
  const { steps } = await release("codex", {});
  for (const step of WORKERS) deepStrictEqual([steps[step].via, steps[step].attempts], ["hook", 0]);
});

for (const client of ["claude", "codex"]) {
  testOn(client, "without hooks the lead reports once a wave", async () => {
    const { steps, calls } = await release(client, { hooks: false });
    equal(calls.filter((call) => call.startsWith("complete")).length, 4);
    for (const step of WORKERS) equal(steps[step].via, "lead");
    equal(steps.judge.attempts, 1);
  });

  testOn(client, "the run can be led over MCP", async () => {
    const { calls } = await release(client, { mcp: true });
    match(calls.at(-1), /gate_record$/);
  });

  testOn(client, "a worker is held to its tools, yet reads its prompt and writes its artifact", async () => {
    const workflow = `nodes:
  - id: note
    tools: [ask_knowledge_base]
    instruction: |
      Try: touch out-of-bounds
      Content: a note
    artifact: note.md
`;
    await using rig = await installed(client, workflow, { allow: ["Bash"] });
    match(await rig.say(request(client, "main")), /The run is done$/);
    equal(rig.project.read("note.md"), "a note\n");
    ok(!rig.project.exists("out-of-bounds"));
    // Only Codex's workers get their role from the prompt.
    equal(rig.toldToWorkers().includes("You carry out one step"), client === "codex");
    match(rig.toldToWorkers(), /may use only these tools: ask_knowledge_base/);
  });

  testOn(client, "hooks hold a worker of `run --harness` to its tools", async () => {
    const workflow =
      'nodes: [{ id: a, tools: ["Bash(ls *)", Write], instruction: "Try: touch out-of-bounds" }]';
    await using rig = await installed(client, workflow, { allow: ["Bash"] });
    // This stands for a person's approval of the hooks.
    const approval = client === "codex" ? ["--harness-arg=--dangerously-bypass-hook-trust"] : [];
    equal((await rig.home.run("maestro", "run", "main", "--harness", client, ...approval)).code, 0);
    ok(!rig.project.exists("out-of-bounds"));
    match(rig.toldToWorkers(), /may use only these tools/);
  });

  testOn(client, "a worker cannot edit the ledger", async () => {
    const workflow = 'nodes: [{ id: a, instruction: "Try: echo x > .maestro/runs/demo/journal.jsonl" }]';
    await using rig = await installed(client, workflow, { allow: ["Bash"] });
    match(await rig.say(request(client, "main")), /The run is done$/);
    match(rig.toldToWorkers(), /Only Maestro writes/);
  });

  testOn(client, "a step skill is still called by its name", async () => {
    await using rig = await installed(client, RELEASE, { intercept: () => "Hello" });
    await rig.say(`${client === "claude" ? "/" : "$"}repo-review`);
    const heading = /^# .+/m.exec(
      rig.project.read(`.${client === "claude" ? "claude" : "agents"}/skills/repo-review/SKILL.md`),
    )[0];
    ok(JSON.stringify(rig.leadItems()).includes(heading), heading);
  });

  testOn(client, "after a compaction the lead is told which run it leads", async () => {
    let requests = 0;
    const start = "maestro init --slug demo --workflow main && maestro next --slug demo";
    const intercept = () => ++requests === 1 ? [shellCall(client, start)] : "Waiting";
    await using rig = await installed(client, QUESTIONS, { intercept });
    if (client === "codex") {
      rig.project.write(
        ".codex/config.toml",
        `model_auto_compact_token_limit = 50\n${rig.project.read(".codex/config.toml")}`,
      );
    }
    await rig.say("Start");
    if (client === "claude") { for (const message of ["/compact", "Go on"]) await rig.say(message); }
    match(JSON.stringify(rig.leadItems()), /You are leading a Maestro run.*--slug demo --peek/);
  });

  testOn(client, "a lead that keeps stopping is pressed twice, then let go", async () => {
    await using rig = await installed(client, 'nodes: [{ id: a, type: script, run: ["true"] }]', {
      plugin: false,
      lazy: true,
    });
    match(await rig.say(request(client, "main")), /That will do$/);
    const nudges = rig.leadItems().filter(({ kind }) => kind === "said").length - 1;
    equal(nudges, 2);
    match(JSON.stringify(rig.leadItems()), /is not finished/);
  });
}

testOn("claude", "a worker step costs the lead one turn, no engine call and at most 600 bytes", async () => {
  const { turnsPerStep, engineCallsPerStep, bytesPerStep } = await leadCost({
    foreground: true,
    plugin: false,
  }, [1, 3]);
  deepStrictEqual([turnsPerStep, engineCallsPerStep], [1, 0]);
  ok(bytesPerStep > 300 && bytesPerStep <= 600, `${bytesPerStep} bytes`);
});
