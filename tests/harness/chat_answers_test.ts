// Codex's lead writes a gate out in chat, and a hook takes the reply.
import { deepStrictEqual, equal, match } from "node:assert/strict";
import { actionIn, led } from "./hook_rig.ts";

const GATE = `nodes:
  - id: ship
    type: gate
    prompt: Ship \`v2\` to the café?
    show: notes.md
    confirm: direct
    options:
      - { id: ship, label: Ship (now), to: announce }
      - { id: revise, label: Revise, to: announce, input: feedback }
      - { id: one, label: "1", to: announce }
  - { id: announce, instruction: Work }
`;
const QUESTION = "See notes.md.\nShip `v2` to the café?\n1. Ship (now)\n2. Revise\n3. 1";

async function asked(last_assistant_message = QUESTION) {
  const run = await led(GATE, "codex", { "notes.md": "Notes" });
  equal(await run.fire("Stop", { last_assistant_message }), undefined);
  return Object.assign(run, {
    reply: (prompt, fields = {}) => run.fire("UserPromptSubmit", { prompt, ...fields }),
    decisions: () =>
      run.state().gates.map(({ option, via, input }) => [option, via, input ?? ""].join(" ").trim()),
  });
}

Deno.test("an option's number or label decides a direct gate, and brings the next action", async () => {
  const dressed =
    "[notes.md](/a/notes.md)\r\n\r\n**Ship v2 to the café?**\r\n\r\n1) **Ship (now)**\r\n2) Revise\r\n3) 1\r\nWhich?";
  for (
    const [question, reply, decision] of [
      [QUESTION, " ship (NOW).\n", "ship hook"],
      [dressed, "3", "one hook"],
      [QUESTION, "2: Say: less\nand sooner", "revise hook Say: less\nand sooner"],
    ]
  ) {
    using run = await asked(question);
    equal(actionIn(await run.reply(reply)).step, "announce");
    deepStrictEqual(run.decisions(), [decision]);
  }
});

Deno.test("a reply that is not one option and no more decides nothing, and neither does the next", async () => {
  for (
    const reply of ["1", "4", "Revise", "2: ", "Ship (now)?", "Ship (now): but wait", "Do not Ship (now)"]
  ) {
    using run = await asked();
    match((await run.reply(reply)).additionalContext, /recorded nothing.*a number alone/);
    deepStrictEqual([await run.reply("3"), run.decisions()], [undefined, []]);
  }
});

Deno.test("a reply counts only after the whole question, as it was served", async () => {
  for (
    const [served, written] of [
      ["See notes.md.", ""],
      ["to the café", "to staging"],
      ["2. Revise\n3. 1", "2. 1\n3. Revise"],
      ["\n2. Revise", ""],
      ["3. 1", "3. 1, which does nothing"],
    ]
  ) {
    using run = await asked(QUESTION.replace(served, written));
    deepStrictEqual([await run.reply("3"), run.decisions()], [undefined, []], written);
  }
  using run = await asked();
  await run.fire("Stop", { last_assistant_message: "How many are there?" });
  deepStrictEqual([await run.reply("3"), run.decisions()], [undefined, []]);
});

Deno.test("a message to a worker is no answer, and neither is one about files that have changed", async () => {
  using run = await asked();
  equal(await run.reply("3", { agent_id: "w1" }), undefined);
  run.write("notes.md", "Other notes");
  match((await run.reply("3")).additionalContext, /changed/);
  deepStrictEqual(run.decisions(), []);
});

Deno.test("a question after an option's number is not that option's text", async () => {
  using run = await asked();
  match((await run.reply("2: what would that look like?")).additionalContext, /recorded nothing/);
  deepStrictEqual(run.decisions(), []);
});
