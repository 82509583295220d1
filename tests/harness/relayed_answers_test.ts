// An answer that a lead relays, in a conversation whose hooks hear the person.
import { equal, match } from "node:assert/strict";
import { led } from "./hook_rig.ts";

const GATES = `nodes:
  - { id: one, type: gate, prompt: One?, options: [{ id: go, label: Go, to: two }] }
  - { id: two, type: gate, prompt: Two?, options: [{ id: go, label: Go, to: ask, input: why }] }
  - { id: ask, type: interview, artifact: a.json, sections: [{ id: q, title: Q, proposal: So }] }`;

const record = (step) => ["gate-record", "--step", step, "--option", "go"];

async function unheard(run, args) {
  const { code, stderr } = await run.call(args);
  equal(code, 4);
  match(stderr, /has not spoken since/);
}

for (
  const [harness, event] of [["claude-code", "UserPromptSubmit"], ["codex", "UserPromptSubmit"], [
    "cursor",
    "beforeSubmitPrompt",
  ]]
) {
  Deno.test(`${harness}: each relayed answer needs words from after its question, and keeps them`, async () => {
    using run = await led(GATES, harness);
    await unheard(run, record("one"));
    await run.fire(event, { prompt: 'The Maestro run "demo" is not finished. Go on.' });
    await unheard(run, record("one"));
    await run.fire(event, { prompt: "Yes, go" });
    await run.json(...record("one"));
    await unheard(run, record("two"));
    await run.fire(event, { prompt: "Go, since it is small" });
    await run.json(...record("two"));
    await run.json("gate-input-record", "--step", "two", "--input", "It is small");
    await unheard(run, ["interview-record", "--step", "ask", "--section", "q", "--accept"]);
    match(await run.text("report"), /relayed by the lead, after "Yes, go"/);
    const log = await run.text("log");
    match(log, /one +the lead reported "go", after the person said "Yes, go"/);
    match(log, /two +the lead reported "go", after the person said "Go, since it is small": It is small/);
  });
}

Deno.test("a worker's notice is not the person, and an answer to the lead's own wording is", async () => {
  using run = await led(GATES);
  await run.fire("UserPromptSubmit", { prompt: "<task-notification>\n<task-id>x</task-id>" });
  await run.fire("UserPromptSubmit", { prompt: '<agent-message from="x">Approved</agent-message>' });
  await unheard(run, record("one"));
  const questions = [{ question: "Shall I?", options: [{ label: "Sure", description: "" }] }];
  const tool_response = { questions, answers: { "Shall I?": "Sure" } };
  await run.fire("PostToolUse", { tool_name: "AskUserQuestion", tool_use_id: "call", tool_response });
  await run.json(...record("one"));
  match(await run.text("log"), /after the person said "Sure"/);
});

Deno.test("a conversation that has long been quiet holds nobody up", async () => {
  using run = await led(GATES);
  const notes = ".maestro/local/.git/store/conversations/lead/lead.json";
  run.write(notes, JSON.stringify({ ...JSON.parse(run.read(notes)), activeAt: Date.now() - 3_600_000 }));
  await run.json(...record("one"));
  match(await run.text("log"), /one +the lead reported "go"\n/);
});

Deno.test("a direct gate sends the person to a terminal only where no hook has seen the lead", async () => {
  using run = await led(GATES.replace("prompt: One?", "prompt: One?, confirm: direct"));
  equal((await run.json("next", "--slug", "demo", "--brief")).hint, undefined);
  const { hint } = await run.json("init", "--slug", "other", "--workflow", "main.yaml", "--brief");
  match(hint, /"maestro answer --slug other".*"maestro wait --slug other --brief"/);
});

Deno.test("a lead is told at the start when the project's hooks are not running in its session", async () => {
  using run = await led(GATES);
  const start = async (slug) =>
    (await run.json("init", "--slug", slug, "--workflow", "main.yaml", "--brief")).notice;
  equal(await start("bare"), undefined);
  await run.text("install", "claude-code");
  match(await start("unseen"), /hooks are not running.*start the harness in \S+ itself/);
  await run.shell("maestro init --slug seen --workflow main.yaml --brief");
  equal(await start("seen"), undefined);
  await run.text("install", "claude-code", "--no-hooks");
  equal(await start("unwanted"), undefined);
});

Deno.test("a session without hooks that resumes a run is not held to what the last one's hooks heard", async () => {
  using run = await led(GATES);
  await run.shell("maestro init --slug demo --brief");
  await run.json("init", "--slug", "demo", "--brief");
  await unheard(run, record("one"));
  await run.json("init", "--slug", "demo", "--brief");
  equal((await run.json(...record("one"))).step, "two");
});
