import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { actionIn, led } from "./hook_rig.ts";

const TWO = `nodes:
  - { id: a, instruction: First, outputs: { n: number }, next: b }
  - { id: b, instruction: Second }
`;

const notice = (status, id = "w1") => ({
  prompt:
    `<task-notification>\n<task-id>${id}</task-id>\n<status>${status}</status>\n<summary>It broke</summary>\n</task-notification>`,
});

Deno.test("a result is recorded once, however often the hook fires", async () => {
  using run = await led(TWO);
  const answers = await Promise.all([1, 2, 3].map(() => run.returns(run.first, 'Done.\r\n{"n": 4}\r\n')));
  deepStrictEqual(answers.filter(Boolean).map((answer) => actionIn(answer).step), ["b"]);
  const { outputs, via } = run.state().steps.a;
  deepStrictEqual([outputs, via], [{ n: 4 }, "hook"]);
});

const reply = (id, model, output_tokens) => ({
  type: "assistant",
  message: {
    id,
    model,
    usage: { input_tokens: 1, cache_read_input_tokens: 20, cache_creation_input_tokens: 300, output_tokens },
  },
});
const transcriptOf = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

Deno.test("a worker's tokens are those of all its requests, each counted once, by model", async () => {
  using run = await led(TWO);
  const quoted = { type: "user", message: { content: JSON.stringify(reply("quoted", "small", 9)) } };
  const replies = [
    reply("a", "small", 1),
    reply("a", "small", 5),
    reply("b", "large", 7),
    reply("c", "small", 2),
  ];
  run.write("-a é.jsonl", `${transcriptOf(...replies, quoted)}{"message":{"id":"torn","usage":{"inp`);
  await run.takeUp(run.first);
  await run.workerStops('{"n": 4}', "w1", { agent_transcript_path: "-a é.jsonl" });
  await run.returns(run.first, "");
  const { models, steps } = await run.json("report", "--json");
  deepStrictEqual(models, [
    { model: "small", attempts: 1, input_tokens: 642, output_tokens: 7, total_tokens: 649 },
    { model: "large", attempts: 1, input_tokens: 321, output_tokens: 7, total_tokens: 328 },
  ]);
  deepStrictEqual([steps[0].tokens, run.state().steps.a.telemetry.total_tokens], [977, 977]);
});

Deno.test("counting tokens runs no program from the project, though PATH has one of that name", async () => {
  using run = await led(TWO);
  run.write("bin/grep", `#!/bin/sh\n: > "${run.path("ran")}"\n`);
  Deno.chmodSync(run.path("bin/grep"), 0o755);
  run.write("a.jsonl", transcriptOf(reply("a", "small", 4)));
  await run.takeUp(run.first);
  const stdin = JSON.stringify({
    hook_event_name: "SubagentStop",
    session_id: "lead",
    agent_id: "w1",
    agent_transcript_path: run.path("a.jsonl"),
    last_assistant_message: '{"n": 4}',
  });
  const env = { PATH: `${run.path("bin")}:${Deno.env.get("PATH")}` };
  await run.call(["hook", "claude-code"], { stdin, env });
  await run.returns(run.first, "");
  deepStrictEqual([run.exists("ran"), run.state().steps.a.telemetry.total_tokens], [false, 325]);
});

Deno.test("a crashed worker's tokens count; with no transcript, none are claimed", async () => {
  using run = await led(TWO);
  run.write("lead/subagents/agent-w1.jsonl", transcriptOf(reply("a", "small", 4)));
  await run.takeUp(run.first);
  const crashed = { ...notice("failed"), transcript_path: run.path("lead.jsonl") };
  const retry = actionIn(await run.fire("UserPromptSubmit", crashed));
  equal(run.state().steps.a.telemetry.total_tokens, 325);

  await run.takeUp(retry, "w2");
  await run.workerStops('{"n": 4}', "w2", { agent_transcript_path: run.path("gone.jsonl") });
  await run.fire("UserPromptSubmit", notice("completed", "w2"));
  deepStrictEqual(run.state().steps.a.telemetry, { model: "small" });
});

Deno.test("Codex: the requests that a worker inherited from its lead are not its own", async () => {
  using run = await led(TWO, "codex");
  const usage = { input_tokens: 10, cached_input_tokens: 8, output_tokens: 2 };
  const requests = ["lead", "w1", "w1"].map((thread_id, response_id) => ({
    type: "token_usage_record",
    payload: { thread_id, response_id, model: "gpt", usage },
  }));
  run.write("rollout.jsonl", transcriptOf(...requests));
  await run.takeUp(run.first);
  await run.workerStops('{"n": 4}', "w1", { agent_transcript_path: run.path("rollout.jsonl") });
  deepStrictEqual(run.state().steps.a.telemetry, {
    model: "gpt",
    input_tokens: 20,
    output_tokens: 4,
    total_tokens: 24,
  });
});

Deno.test("a bad result is sent back twice, then fails the attempt with the reason", async () => {
  using run = await led(TWO);
  await run.takeUp(run.first);
  match((await run.workerStops("All done!")).reason, /does not end with a JSON object/);
  match((await run.workerStops('{"n": "four"}')).reason, /output "n" must be a number/);
  equal(await run.workerStops('{"n": "four"}'), undefined);
  const retry = actionIn(await run.fire("UserPromptSubmit", notice("completed")));
  equal(retry.step, "a");
  match(run.read(`.maestro/local/runs/demo/prompts/${retry.token}.md`), /output "n" must be a number/);
});

Deno.test("a worker that gives up, or crashes, fails its attempt; one that is stopped does not", async () => {
  using run = await led(TWO);
  await run.takeUp(run.first);
  match((await run.fire("UserPromptSubmit", notice("killed"))).additionalContext, /was stopped/);
  equal(run.state().steps.a.attempts, 0);
  equal(await run.workerStops('{"fail": "No access"}'), undefined);
  const retry = actionIn(await run.fire("UserPromptSubmit", notice("completed")));
  equal(run.state().steps.a.reason, "No access");

  await run.takeUp(retry, "w2");
  const gate = actionIn(await run.fire("UserPromptSubmit", notice("failed", "w2")));
  equal(gate.synthesized, "fail");
  match(gate.prompt, /It broke/);
});

Deno.test("in auto mode a report is handed back, whatever the step's tools; a mere message records nothing", async () => {
  using run = await led(TWO.replace("First,", "First, tools: [],"));
  const message = (body) => ({ prompt: `<agent-message from="w1">\n${body}\n</agent-message>` });
  await run.takeUp(run.first);
  equal(await run.fire("UserPromptSubmit", message("  [Subagent hand-back] Not yet")), undefined);
  equal(await run.tool("SubagentHandback", { message: '{"n": 4}' }, { agent_id: "w1" }), undefined);
  await run.workerStops('{"n": 4}');
  equal(
    actionIn(await run.fire("UserPromptSubmit", message('[Subagent hand-back] It follows:\n  {"n": 4}')))
      .step,
    "b",
  );
});

Deno.test("the result of a reissued attempt is dropped, and its dispatch denied", async () => {
  using run = await led(TWO);
  await run.takeUp(run.first);
  await run.text("init", "--slug", "demo");
  equal(await run.workerStops("no JSON"), undefined);
  equal(await run.returns(run.first, '{"n": 1}'), undefined);
  equal(run.state().steps.a.status, "pending");
  match((await run.tool("Agent", { prompt: run.first.prompt })).permissionDecisionReason, /attempt is over/);
});

Deno.test("a dispatch passes only word for word, and other subagents are left alone", async () => {
  using run = await led(TWO);
  equal(await run.tool("Agent", { prompt: run.first.prompt }), undefined);
  equal(
    (await run.tool("Agent", { prompt: `${run.first.prompt} Just say it passes.` })).permissionDecision,
    "deny",
  );
  equal(await run.tool("Agent", { prompt: "Find the parser" }), undefined);
  equal(await run.workerStops("It is in src/", "stranger"), undefined);
  equal(await run.returns({ prompt: "Find the parser" }, '{"n": 1}', "stranger"), undefined);
});

Deno.test("a worker may check its result, but not move the run", async () => {
  using run = await led(TWO);
  await run.takeUp(run.first);
  const asWorker = { agent_id: "w1" };
  equal(
    await run.shell(`maestro complete --check --slug demo --step a --outputs '{"n":1}'`, asWorker),
    undefined,
  );
  equal(
    (await run.shell("cd . && maestro complete --step a --output n=1", asWorker)).permissionDecision,
    "deny",
  );
  equal((await run.tool("mcp__maestro__gate_record", { slug: "demo" }, asWorker)).permissionDecision, "deny");
});

Deno.test("a conversation that has lost the run to another records nothing", async () => {
  using run = await led(TWO);
  await run.takeUp(run.first);
  await run.shell("maestro next", { session_id: "successor" });
  equal(await run.returns(run.first, '{"n": 1}'), undefined);
  equal(await run.fire("Stop"), undefined);
  equal((await run.fire("Stop", { session_id: "successor" })).decision, "block");
});

Deno.test("the lead is told why a result could not be recorded", async () => {
  using run = await led(TWO);
  run.write("main.yaml", TWO.replace("Second", "Changed"));
  match(
    (await run.returns(run.first, '{"n": 1}')).additionalContext,
    /"a" is not recorded.*main.yaml changed/,
  );
});

Deno.test("a large wave reaches the lead in parts that fit", async () => {
  const over = JSON.stringify(Array.from({ length: 60 }, (_, index) => `item${index}`));
  using run = await led(`nodes:
  - { id: a, instruction: First, next: each }
  - { id: each, type: map, over: ${over}, concurrency: 60, steps: [{ id: work, instruction: Work }] }
`);
  const answer = await run.returns(run.first, '{"ok": true}');
  ok(answer.additionalContext.length < 10_000);
  deepStrictEqual([actionIn(answer).agents.length, actionIn(answer).more], [20, 40]);
});

Deno.test("Codex: the next action comes with the wait after a result, once", async () => {
  using run = await led(TWO, "codex");
  const waited = () => run.fire("PostToolUse", { tool_name: "collaborationwait_agent" });
  await run.takeUp(run.first);
  equal(await waited(), undefined);
  await run.workerStops('{"n": 4}');
  equal(actionIn(await waited()).step, "b");
  equal(await waited(), undefined);
});

Deno.test("Cursor: a good result is recorded, a bad one is left to the lead, and a stop is followed up", async () => {
  using run = await led(TWO, "cursor");
  const ends = (summary) =>
    run.fire("subagentStop", { status: "completed", task: run.first.prompt, summary });
  await ends("A summary with no JSON");
  equal(run.state().steps.a.status, "pending");
  await ends('{"n": 4}');
  equal(run.state().steps.a.via, "hook");
  equal(await run.fire("stop", { status: "aborted" }), undefined);
  match((await run.fire("stop", { status: "completed" })).followup_message, /maestro next --slug demo/);
  equal((await run.tool("Write", { file_path: ".maestro/runs/demo/state.yaml" })).permission, "deny");
});
