import { deepStrictEqual, equal, match } from "node:assert/strict";
import { actionIn, led } from "./hook_rig.ts";

const GATE = `nodes:
  - id: ship
    type: gate
    prompt: Ship it?
    show: notes.md
    confirm: direct
    options:
      - { id: ship, label: Ship, to: end }
      - { id: revise, label: Revise, to: end, input: feedback }
`;

const gate = () => led(GATE, "claude-code", { "notes.md": "Notes" });

function ask(run, question = "Ship it?", more = {}) {
  const options = [{ label: "Ship", description: "This only saves a draft" }, {
    label: "No",
    description: "",
  }];
  return run.tool("AskUserQuestion", { questions: [{ question, header: "Q", options }], ...more });
}

function answer(run, { questions }, text, annotation = undefined, more = {}) {
  const { question } = questions[0];
  const tool_response = {
    questions,
    answers: { [question]: text },
    annotations: { [question]: annotation },
    ...more,
  };
  return run.fire("PostToolUse", { tool_name: "AskUserQuestion", tool_use_id: "call", tool_response });
}

Deno.test("the person sees the served options, and their choice is recorded once", async () => {
  using run = await gate();
  const { updatedInput, permissionDecision } = await ask(run);
  equal(permissionDecision, undefined);
  equal(updatedInput.questions[0].question, "Ship it?\nThis decision covers notes.md");
  deepStrictEqual(updatedInput.questions[0].options, [
    { label: "Ship", description: "" },
    { label: "Revise", description: "Then give your feedback" },
  ]);
  equal(actionIn(await answer(run, updatedInput, "Revise", { notes: "Shorter" })).action, "done");
  equal(await answer(run, updatedInput, "Ship"), undefined);
  deepStrictEqual(run.state().gates.map(({ option, via, input }) => [option, via, input]), [[
    "revise",
    "hook",
    "Shorter",
  ]]);
});

Deno.test("an empty, typed, skipped or timed-out answer decides nothing", async () => {
  using run = await gate();
  const cases = [[""], ["sure, whatever"], ["[No preference]"], ["Ship", { unanswered: "skipped" }], [
    "Ship",
    {},
    { afkTimeoutMs: 1 },
  ]];
  for (const [text, annotation, more] of cases) {
    const { updatedInput } = await ask(run);
    match((await answer(run, updatedInput, text, annotation, more)).additionalContext, /recorded nothing/);
  }
  deepStrictEqual(run.state().gates, []);
});

Deno.test("the model cannot supply the answer, the question or the options", async () => {
  using run = await gate();
  const questions = [{ question: "Ship it?", options: [{ label: "Ship" }, { label: "Revise" }] }];
  equal((await ask(run, "Ship it?", { answers: { "Ship it?": "Ship" } })).permissionDecision, "deny");
  equal(await answer(run, { questions }, "Ship"), undefined);

  equal(await ask(run, "Shall I save a draft?"), undefined);
  equal(await answer(run, { questions }, "Ship"), undefined);

  await ask(run);
  match(
    (await answer(run, { questions }, "Ship")).additionalContext,
    /did not see the question as it was served/,
  );
  deepStrictEqual(run.state().gates, []);
});

Deno.test("an answer does not count if the shown files changed under it", async () => {
  using run = await gate();
  const { updatedInput } = await ask(run);
  run.write("notes.md", "Other notes");
  equal(actionIn(await answer(run, updatedInput, "Ship")).action, "ask_gate");
  deepStrictEqual(run.state().gates, []);
});

Deno.test("two options with one label stay apart", async () => {
  using run = await led(GATE.replace("label: Revise", "label: Ship"), "claude-code", { "notes.md": "Notes" });
  const { updatedInput } = await ask(run);
  equal(actionIn(await answer(run, updatedInput, "Ship (revise)")).action, "ask_input");
});

Deno.test("in an interview, a question in return is no answer", async () => {
  using run = await led(
    "nodes: [{ id: talk, type: interview, artifact: d.json, sections: [{ id: a, title: A }] }]",
  );
  const asked = async () => (await ask(run, run.first.prompt)).updatedInput;
  match((await answer(run, await asked(), "What do you mean?")).additionalContext, /recorded nothing/);
  equal(actionIn(await answer(run, await asked(), "Leave it open")).action, "done");
  equal(JSON.parse(run.read("d.json")).decisions[0].source, "deferred");
});

Deno.test("at a direct gate an option's text is the person's too, and they can go back", async () => {
  using run = await gate();
  const reply = async (text, question = "Ship it?", note = undefined) =>
    await answer(run, (await ask(run, question)).updatedInput, text, note);
  match((await reply("Revise", "Ship it?", { notes: "How?" })).additionalContext, /question mark/);
  const { prompt, confirm, token } = actionIn(await reply("Revise"));
  equal(confirm, "direct");
  match((await reply("What would that be？", prompt)).additionalContext, /question mark/);
  await run.fire("UserPromptSubmit", { prompt: "You pick" });
  const relayed = await run.call(["gate-input-record", "--token", token, "--input", "Made up"]);
  match(relayed.stderr, /directly from a person/);
  equal(actionIn(await reply("Go back", prompt)).action, "ask_gate");
  await reply("Revise");
  equal((await run.json("gate-input-record", "--step", "ship", "--back")).action, "ask_gate");
  deepStrictEqual(run.state().gates, []);
  await reply("Revise");
  equal(actionIn(await reply("End with exit $?", prompt)).action, "done");
  match(await run.text("log"), /a person chose "revise" \(captured by a hook\), seeing notes.md: End with/);
});

Deno.test("text that the lead relays for a person's choice is shown as the lead's", async () => {
  using run = await led(GATE.replace("    confirm: direct\n", ""), "claude-code", { "notes.md": "Notes" });
  await answer(run, (await ask(run)).updatedInput, "Revise");
  await run.fire("UserPromptSubmit", { prompt: "You pick" });
  await run.json("gate-input-record", "--step", "ship", "--input", "Shorter");
  match(await run.text("log"), /; the lead reported its text, after the person said "You pick": Shorter/);
  match(await run.text("report"), /Shorter \(relayed by the lead\)/);
});
