import { equal, rejects } from "node:assert/strict";
import { requireGate } from "../../engine/simulation/require_gate.ts";
import { readRequirement } from "../../engine/simulation/requirement.ts";
import { OPTIONS, planOf, REVIEW, SIGN_OFF } from "./support.ts";

/** `proved`, `undecided`, `unless ...`, or the replies of a way round. */
async function verdictOf(main: string, gate = "ask", before = "ship") {
  const plan = planOf(main, { "sign.yaml": SIGN_OFF });
  const result = await requireGate(plan, readRequirement(plan, [gate], before), OPTIONS);
  if (result.verdict === "conditional") return `unless ${result.unless_edited}`;
  if (result.verdict !== "bypassed") return result.verdict;
  return result.walk.moves.map(({ step, reply }) => `${step}:${reply.option ?? (reply.fail ? "fail" : "ok")}`)
    .join(" ");
}

const SHIP = "{ id: ship, instruction: Ship. }";
const gate = (more = "", to = "end") =>
  `{ id: ask, type: gate, prompt: Well?, ${more} options: [{ id: go, label: Go, to: ${to} }, { id: stop, label: Stop, to: abort }] }`;

Deno.test("a gate on the only way is proved, and by default only its forward option approves", async () => {
  equal(await verdictOf(REVIEW, "approve", "publish"), "proved");
  equal(await verdictOf(REVIEW, "approve=revise", "publish"), "write:ok check:ok approve:publish");
  const planted = REVIEW.replace("to: write, input", "to: fix, input") +
    '  - { id: fix, instruction: Fix., outputs: { small: boolean }, routes: [{ when: "${steps.fix.outputs.small}", to: publish }, { to: approve }] }';
  equal(await verdictOf(planted, "approve", "publish"), "write:ok check:ok approve:revise fix:ok");
});

Deno.test("planted ways round by failure, exhaustion and when are found", async () => {
  equal(
    await verdictOf(REVIEW.replace("model: opus", "on_fail: publish"), "approve", "publish"),
    "write:ok check:fail",
  );
  equal(
    await verdictOf(
      REVIEW.replace("model: opus", "max_visits: 1\n    on_exhausted: publish"),
      "approve",
      "publish",
    ),
    "write:ok check:ok approve:revise write:ok",
  );
  const input = "inputs: { quick: { type: boolean, default: false } }\n";
  const skippable = gate('when: "${inputs.quick} == false", next: ship,', "ship");
  equal(await verdictOf(`${input}nodes: [${skippable}, ${SHIP}]`), "");
  equal(
    await verdictOf(
      `${input}nodes: [${skippable}, { id: ship, instruction: Ship., when: "\${inputs.quick} != true" }]`,
    ),
    "proved",
  );
});

Deno.test("a child's choice reaches the parent through its outputs", async () => {
  const parent = (routes: string) =>
    `nodes: [{ id: sign, type: subworkflow, workflow: sign.yaml, routes: ${routes} }, ${SHIP}]`;
  equal(
    await verdictOf(
      parent('[{ when: "${steps.sign.outputs.decision} == approve", to: ship }, { to: end }]'),
      "ask=approve",
    ),
    "proved",
  );
  // The child fails, a person skips it, and the default route is taken.
  const careless = parent('[{ when: "${steps.sign.outputs.decision} == reject", to: end }, { to: ship }]');
  equal(await verdictOf(careless, "ask=approve"), "sign/draft:fail sign:skip");
  equal(await verdictOf(careless.replace("routes:", "on_fail: abort, routes:"), "ask=approve"), "proved");
});

Deno.test("an approval lapses when its gate is asked again", async () => {
  const main = `nodes:
  - { id: sign, type: subworkflow, workflow: sign.yaml, on_fail: abort, routes: [{ when: "\${steps.sign.outputs.decision} == approve", to: again }, { when: "\${steps.again.status} == done", to: ship }, { to: abort }] }
  - { id: again, instruction: Again., next: sign }
  - ${SHIP}`;
  equal(
    await verdictOf(main, "ask=approve"),
    "sign/draft:ok sign/ask:approve again:ok sign/draft:ok sign/ask:reject",
  );
});

Deno.test("parallels, maps and dags", async () => {
  const around = (container: string) =>
    verdictOf(
      `inputs: { items: { type: list, default: [x] } }\nnodes: [{ id: c, ${container}, on_fail: abort, next: ship }, ${SHIP}]`,
    );
  const branches =
    `type: parallel, branches: [{ id: l, steps: [${gate()}] }, { id: r, steps: [{ id: work, instruction: Work. }] }]`;
  equal(await around(branches), "proved");
  equal(await around(`${branches}, join: any`), "c[r]/work:ok");
  equal(await around(`${branches}, on_branch_fail: continue`), "c[r]/work:ok c[l]/ask:stop");

  const map = (over: string) => `type: map, over: ${over}, steps: [${gate()}]`;
  equal(await around(map("[x, y]")), "proved");
  equal(await around(map('"${inputs.items}"')), "");
  equal(await around(`${map("[x, y]")}, on_item_fail: continue`), "c[0]/ask:go c[1]/ask:stop");
  equal(
    await verdictOf(
      `nodes: [{ id: c, type: map, over: "*.md", on_item_fail: continue, steps: [${
        gate("", "ship")
      }, ${SHIP}] }]`,
    ),
    "proved",
  );

  const dag = (needs: string) =>
    verdictOf(
      `nodes: [{ id: c, type: dag, steps: [${gate()}, { id: a, instruction: A., needs: [ask] }, { id: b, instruction: B. }, { id: ship, instruction: Ship., needs: ${needs} }] }]`,
    );
  equal(await dag("[a, b]"), "proved");
  equal(await dag("[b]"), "c/b:ok");
});

Deno.test("a step that reads what it does not need may read it early", async () => {
  const dag = (needs: string) =>
    verdictOf(`nodes: [{ id: c, type: dag, steps: [
    { id: a, instruction: A., on_fail: abort }, ${gate()},
    { id: ship, instruction: Ship., needs: ${needs}, when: "\${steps.a.status} == done" }] }]`);
  equal(await dag("[ask]"), "proved");
  // It is not sure to be skipped, though this order of steps skips it.
  equal(await dag("[]"), "undecided");
});

Deno.test("a large dag is proved by its needs alone", async () => {
  const steps = Array.from(
    { length: 200 },
    (_, n) => `{ id: s${n}, instruction: S., needs: [${n < 2 ? "" : `s${n - 1}, s${n - 2}`}] }`,
  );
  const dag = (first: string) =>
    verdictOf(
      `nodes: [{ id: c, type: dag, steps: [${gate()}, ${steps.join(", ").replace("[]", first)}] }]`,
      "ask",
      "s3",
    );
  equal(await dag("[ask]"), "proved");
  equal(await dag("[]"), "c/s0:ok c/s1:ok c/s2:ok");
});

Deno.test("what hangs on config that can change is never called proved", async () => {
  const main = `nodes: [${
    gate('when: "${config.strict}", next: ship,', "ship")
  }, { id: ship, instruction: Ship., when: "\${config.strict}" }]`;
  equal(await verdictOf(main), "unless ${config.strict}");
  equal(await verdictOf(`config: { strict: true }\n${main}`), "proved");
});

/** A gate and then `ship`, each with a `when`. */
const guarded = (ask: string, ship = ask) =>
  `${gate(`when: "${ask}", next: ship,`, "ship")}, { id: ship, instruction: Ship., when: "${ship}" }`;
const sorter = (type: string) =>
  `{ id: sort, instruction: Sort., outputs: { report: ${type} }, on_fail: abort, next: ask }`;
const RISK = "${steps.sort.outputs.report.risk}";

Deno.test("a proviso names only what it needs, holds across containers, and goes once the value is copied", async () => {
  const boxed =
    `{ id: c, type: map, over: [x], on_fail: abort, next: ship, when: "\${config.strict}", steps: [${gate()}] }`;
  const ship = '{ id: ship, instruction: Ship., when: ["${config.other}", "${config.strict}"] }';
  equal(await verdictOf(`nodes: [${boxed}, ${ship}]`), "unless ${config.strict}");
  const copy = '{ id: copy, type: builtin, call: set, with: { strict: "${config.strict}" }, next: ask }';
  equal(await verdictOf(`nodes: [${copy}, ${guarded("${steps.copy.outputs.strict}")}]`), "proved");
  equal(await verdictOf(`nodes: [${guarded("${config.a}", "${config.b}")}]`), "");
});

Deno.test("a map's item and an agent's object stay the same, and a file that is read through may not", async () => {
  const each = (steps: string) =>
    verdictOf(`nodes: [{ id: c, type: map, over: [dev, prod], steps: [${steps}] }]`);
  equal(await each(guarded("${loop.item} == prod")), "proved");
  equal(await each(guarded("${loop.item} == prod", "${loop.item} != prod")), "");
  equal(await verdictOf(`nodes: [${sorter("object")}, ${guarded(`${RISK} == high`)}]`), "proved");
  equal(await verdictOf(`nodes: [${sorter("string")}, ${guarded(`${RISK} == high`)}]`), `unless ${RISK}`);
});

Deno.test("what a condition showed of an object is forgotten when its step runs again", async () => {
  const main = `nodes:
  - { id: sort, instruction: Sort., outputs: { report: object }, on_fail: abort, routes: [{ when: "\${steps.wait.status} == done", to: ship }, { to: ask }] }
  - ${gate(`when: "${RISK} == high", next: wait,`, "wait")}
  - { id: wait, instruction: Wait., next: sort }
  - { id: ship, instruction: Ship., when: "${RISK} == high" }`;
  equal(await verdictOf(main, "ask=go"), "sort:ok wait:ok sort:ok");
});

Deno.test("a way round that hangs on a file's content is found", async () => {
  const low = (subject: string) => guarded(`${subject} != low`, subject);
  equal(await verdictOf(`nodes: [${sorter("string")}, ${low(RISK)}]`), "sort:ok");
  const each = `{ id: c, type: map, over: "plans/*", steps: [${low("${loop.item.risk}")}] }`;
  equal(await verdictOf(`nodes: [${each}]`), "");
});

Deno.test("a script that succeeds may still print an exit code", async () => {
  const routes = '[{ when: "${steps.test.outputs.exit_code} == 7", to: ship }, { to: ask }]';
  const test = `{ id: test, type: script, run: [make], on_fail: abort, routes: ${routes} }`;
  equal(await verdictOf(`nodes: [${test}, ${gate("", "ship")}, ${SHIP}]`), "test:ok");
});

Deno.test("wrong names are refused", async () => {
  await rejects(verdictOf(REVIEW, "aprove", "publish"), /no gate "aprove": did you mean "approve"/);
  await rejects(verdictOf(REVIEW, "approve=publsh", "publish"), /no option "publsh": did you mean "publish"/);
  await rejects(verdictOf(REVIEW, "write", "publish"), /"write" is no gate/);
  await rejects(verdictOf(REVIEW, "approve", "nothing"), /has no step "nothing"/);
});
