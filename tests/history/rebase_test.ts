import { deepEqual, equal, match } from "node:assert/strict";
import { rebase } from "../../engine/operations/history/rebase.ts";
import { rewind } from "../../engine/operations/history/rewind.ts";
import { refused, started } from "../support/driver.ts";

const CHAIN = `
nodes:
  - { id: a, instruction: First, outputs: [v], next: b }
  - { id: b, instruction: "Second with \${steps.a.outputs.v}", next: c }
  - { id: c, instruction: Third, next: d }
  - { id: d, instruction: Fourth }`;

/** A run at step c whose workflow has been edited. */
async function edited(edit) {
  const run = await started(CHAIN);
  await run.complete("a", { v: 1 });
  await run.complete("b");
  run.write("main.yaml", edit(CHAIN));
  return run;
}

Deno.test("an edit ahead of the run, or an insertion behind it, repeats nothing", async () => {
  using run = await edited((text) =>
    text.replace("Fourth", "Last").replace(
      "next: b }",
      "next: extra }\n  - { id: extra, instruction: X, next: b }",
    )
  );
  const effects = await rebase(run.driver);
  deepEqual(effects.map(({ step, change }) => `${step} ${change}`), [
    "a rerouted",
    "extra added",
    "d changed",
  ]);
  deepEqual((await run.next()).in_flight, ["c"]);
  match((await run.complete("c")).prompt, /^Last/);
});

Deno.test("a dry run shows the changes and takes up none", async () => {
  using run = await edited((text) => text.replace("First", "Opening"));
  match(await run.text("rebase", "--dry-run"), /changed +a +it is done again/);
  await refused(run.next(), /changed since/);
  equal((await run.json("rebase", "--keep")).action, "wait");
});

Deno.test("an open step that changed is served afresh", async () => {
  using run = await edited((text) => text.replace("Third", "Other"));
  await rebase(run.driver);
  match((await run.next()).prompt, /^Other/);
});

Deno.test("a finished step that changed is done again, and unchanged work after it stands", async () => {
  using run = await edited((text) => text.replace("First", "Opening"));
  await rebase(run.driver);
  match((await run.next()).prompt, /^Opening/);
  equal((await run.complete("a", { v: 1 })).step, "c");
});

Deno.test("work that depended on a changed result does not stand", async () => {
  using run = await edited((text) => text.replace("First", "Opening"));
  await rebase(run.driver);
  match((await run.complete("a", { v: 2 })).prompt, /^Second with 2/);
});

Deno.test("when the current step is removed, the run goes on by the new route", async () => {
  using run = await edited((text) => text.replace(/.*Third.*\n/, "").replace("next: c", "next: d"));
  await rebase(run.driver);
  equal((await run.next()).step, "d");
  await rewind(run.driver, { step: "b" });
  equal((await run.complete("b")).step, "d");
});

Deno.test("a running parallel takes on a new branch and keeps a finished one", async () => {
  const flow = (...ids) =>
    JSON.stringify({
      nodes: [{
        id: "p",
        type: "parallel",
        branches: ids.map((id) => ({ id, start: "w", steps: [{ id: "w", instruction: "W" }] })),
      }],
    });
  using run = await started(flow("x", "y", "gone"));
  await run.complete("p[x]/w");
  run.write("main.yaml", flow("new", "x", "y"));
  await rebase(run.driver);
  equal((await run.next()).step, "p[new]/w");
  await run.complete("p[new]/w");
  equal((await run.complete("p[y]/w")).action, "done");
});

Deno.test("a workflow with errors is not taken up, and a change of line endings is no edit", async () => {
  using run = await edited((text) => text.replace("next: d", "next: nowhere"));
  equal((await run.call(["rebase"])).code, 1);
  run.write("main.yaml", `\uFEFF${CHAIN.replaceAll("\n", "\r\n")}`);
  equal((await run.complete("c")).step, "d");
});

Deno.test("an open step keeps its answers and its attempt when its work has not changed", async () => {
  const flow = (label, model) => `
nodes:
  - { id: unused, instruction: ${label}, when: a == b, next: ask }
  - id: ask
    type: interview
    label: ${label}
    artifact: context.json
    sections: [{ id: one, title: One, proposal: P }, { id: two, title: Two, proposal: P }]
    next: work
  - { id: work, instruction: Work, model: ${model} }`;
  using run = await started(flow("Old", "small"));
  await run.json("interview-record", "--step", "ask", "--section", "one", "--answer", "Mine");
  run.write("main.yaml", flow("New", "small"));
  deepEqual(await rebase(run.driver), [{ step: "unused", change: "changed", effect: "it stays skipped" }]);
  deepEqual((await run.next()).confirmed, { one: "Mine" });

  await run.json("interview-record", "--step", "ask", "--section", "two", "--accept");
  const { token } = await run.fail("work");
  run.write("main.yaml", flow("New", "large"));
  await rebase(run.driver);
  const { attempts, model } = (await run.state()).steps.work;
  deepEqual([attempts, model], [1, "large"]);
  equal((await run.complete("work", {}, { token })).action, "done");
});

Deno.test("a step that is done again starts from the steps that were added before it", async () => {
  using run = await edited((text) =>
    text.replace(
      "  - { id: a, instruction: First,",
      `  - { id: x, instruction: X, next: y }
  - { id: y, instruction: Y, outputs: [name], next: a }
  - { id: a, instruction: "First on \${steps.y.outputs.name}",`,
    )
  );
  await rebase(run.driver);
  equal((await run.next()).step, "x");
  await run.complete("x");
  match((await run.complete("y", { name: "main" })).prompt, /^First on main/);
  equal((await run.complete("a", { v: 1 })).step, "c");
});
