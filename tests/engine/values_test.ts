// How values are read and compared, where workflows for the Python engine depend on it.
import { deepEqual, equal, match } from "node:assert/strict";
import { evaluateCondition } from "../../engine/workflow/templates/condition.ts";
import { writeCondition } from "../../engine/workflow/dialects/conditions.ts";
import { initRun } from "../../engine/operations/init.ts";
import { refused, started } from "../support/driver.ts";

const WRAPPED_TESTS = `
nodes:
  - id: test
    type: script
    run: [wrapper]
    routes: [{ when: "\${steps.test.outputs.exit_code} == 0", to: end }, { to: repair }]
  - { id: repair, instruction: "Tests gave \${steps.test.outputs.exit_code}", next: test }`;

Deno.test("routes read the exit code that a script prints", async () => {
  using run = await started(WRAPPED_TESTS);
  match((await run.exit("test", 0, '{"exit_code": 7}')).prompt, /^Tests gave 7/);
  await run.complete("repair");
  equal((await run.exit("test", 0, "no JSON")).action, "done");
});

Deno.test("a printed exit code does not save a script that failed", async () => {
  using run = await started(WRAPPED_TESTS);
  equal((await run.exit("test", 1, '{"exit_code": 0}')).synthesized, "fail");
  equal((await run.json("status", "--json")).steps.test.outputs.exit_code, 1);
});

Deno.test("null is no answer to a declared output", async () => {
  using run = await started("nodes: [{ id: review, instruction: Review, outputs: [blocking] }]");
  await refused(run.complete("review", { blocking: null }), /"blocking" must be a string.*not null/);
  equal((await run.complete("review", { blocking: false, extra: null })).action, "done");
  deepEqual((await run.state()).steps.review.outputs, { blocking: false });
});

Deno.test("a list in text is spaced JSON, and its own text is untouched", async () => {
  using run = await started(`
inputs: { l: { type: list, default: [a, "b,\\n c", { k: [], n: 1 }] } }
nodes: [{ id: a, type: script, run: [echo, "\${inputs.l}"] }]`);
  equal((await run.next()).argv[1], '["a", "b,\\n c", {"k": [], "n": 1}]');
  equal(evaluateCondition(`\${x} == '["a", "b"]'`, () => ["a", "b"]), true);
});

Deno.test("a quoted literal may escape its quote", () => {
  for (
    const [literal, value] of [
      [String.raw`"a \"b\""`, 'a "b"'],
      [String.raw`"a\\b"`, "a\\b"],
      [String.raw`"C:\new"`, "C:\\new"],
      [String.raw`'a\\b'`, "a\\\\b"],
      ["'it''s'", "it's"],
      ["''", ""],
    ]
  ) {
    const conditions = [`\${x} == ${literal}`, `\${x} in [z, ${literal}]`, writeCondition("${x}", [value])];
    for (const condition of conditions) {
      equal(evaluateCondition(condition, () => value), true, condition);
      equal(evaluateCondition(condition, () => `${value}!`), false, condition);
    }
  }
});

Deno.test("a blank model or agent falls back to the defaults", async () => {
  using run = await started(`
defaults: { model: opus, agent: writer }
nodes: [{ id: a, instruction: A, model: "", agent: "" }]`);
  const { model, agent_type } = await run.next();
  deepEqual([model, agent_type], ["opus", "writer"]);
});

Deno.test("an artifact that is not text is refused", async () => {
  await refused(started("nodes: [{ id: a, instruction: A, artifact: true }]"), /artifact-not-string/);
});

Deno.test("another slug among the inputs is warned of", async () => {
  using run = await started("nodes: [{ id: a, instruction: A }]");
  const warningsOf = async (slug, given) =>
    (await initRun(run.project, { slug, workflow: "main.yaml", inputs: { slug: given } })).warnings;
  deepEqual(await warningsOf("one", "one"), []);
  match((await warningsOf("two", "other")).join(), /"slug" is ignored/);
});

Deno.test("a reply that is no object does not hold up the rest of its batch", async () => {
  using run = await started(
    "nodes: [{ id: m, type: map, over: [x, y], steps: [{ id: a, instruction: A }] }]",
  );
  const results = [{ step: "m[0]/a", outputs: "done" }, { step: "m[1]/a", outputs: {} }];
  const { code, stdout } = await run.call(["complete-batch", "--results", JSON.stringify(results)]);
  const [first, second] = JSON.parse(stdout).batch;
  deepEqual([code, first.status, second.status], [4, "error", "done"]);
  match(first.error, /must be a JSON object/);
});
