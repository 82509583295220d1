import { deepEqual, equal, match } from "node:assert/strict";
import { explore } from "../../engine/simulation/explore.ts";
import { happyPath } from "../../engine/simulation/happy_path.ts";
import { scenarioOf, scenarioText } from "../../engine/simulation/writer.ts";
import { BASIC_SKILLS } from "../dialects/support.ts";
import { OPTIONS, passes, planOf, REVIEW, SIGN_OFF } from "./support.ts";

const CHILD = { "sign.yaml": SIGN_OFF };

async function faultsOf(main: string) {
  const { faults } = await explore(planOf(main, CHILD), OPTIONS);
  return faults.map((
    { kind, step, message, walk },
  ) => [kind, step, message, walk?.moves.map(({ step, reply }) => reply.option ?? step).join(" ")]);
}

Deno.test("a sound workflow has every route taken and no fault", async () => {
  const { faults, undecided, cut, taken, ways } = await explore(planOf(REVIEW), OPTIONS);
  deepEqual([faults, undecided, cut, taken, ways], [[], [], false, 7, 7]);
});

Deno.test("a planted dead end is found, with a walk that reproduces it", async () => {
  const main = `
nodes:
  - { id: name, instruction: Name it., outputs: [file], next: write }
  - { id: write, instruction: Write., artifact: "\${steps.name.outputs.file}" }
`;
  const [{ kind, step, message, walk }] = (await explore(planOf(main), OPTIONS)).faults;
  deepEqual([kind, step], ["dead-end", "write"]);
  match(message, /cites \$\{steps.name.outputs.file\}, which has no value/);
  const scenario = await scenarioOf(walk!, "x");
  deepEqual(scenario.expect, { status: "waiting", waiting: ["write"], path: ["name", "write"] });
  await passes(main, scenarioText(scenario));
});

Deno.test("a route on a value that the child never gives is never takeable", async () => {
  deepEqual(
    await faultsOf(`
nodes:
  - id: sign
    type: subworkflow
    workflow: sign.yaml
    routes: [{ when: "\${steps.sign.outputs.decision} == approved", to: ship }, { to: end }]
  - { id: ship, instruction: Ship. }
`),
    [
      [
        "never-takeable",
        "sign",
        'no run can take "when ${steps.sign.outputs.decision} == approved -> ship"',
        "",
      ],
      ["never-takeable", "ship", "no run can run this step", undefined],
    ],
  );
});

Deno.test("a loop whose exit hangs on something outside it has none", async () => {
  const loop = (more: string) =>
    faultsOf(`
nodes:
  - { id: sign, type: subworkflow, workflow: sign.yaml, on_fail: abort, next: fix }
  - { id: fix, instruction: Fix., next: check, ${more} }
  - id: check
    instruction: Check.
    routes: [{ when: "\${steps.sign.outputs.decision} == reject", to: fix }, { to: end }]
`);
  deepEqual(await loop(""), [
    [
      "endless-loop",
      "fix",
      "from here, no route or option leads out of the loop through fix, check",
      "sign/draft reject",
    ],
  ]);
  deepEqual(await loop("max_visits: 2, on_exhausted: sign"), []);
});

Deno.test("what the bound cut off is undecided, not a fault", async () => {
  const { faults, undecided, cut, tried } = await explore(planOf(REVIEW), { ...OPTIONS, bound: 3 });
  deepEqual([faults, cut, tried], [[], true, 3]);
  equal(undecided.some(({ label }) => label === "option publish -> publish"), true);
});

Deno.test("independent steps and nested loops add to the search, rather than multiply it", async () => {
  const ids = [..."abcdefgh"];
  const loop = (cap: number, inner: string) =>
    `[{ id: work, ${inner}, next: check, max_visits: ${cap}, on_exhausted: give-up },
      { id: check, instruction: C., outputs: { ok: boolean }, routes: [{ when: "\${steps.check.outputs.ok}", to: end }, { to: work }] },
      { id: give-up, instruction: G. }]`;
  const nested = (depth: number) =>
    loop(6, depth ? `type: map, over: [x], steps: ${nested(depth - 1)}` : "instruction: W.");
  const branches = ids.map((id) => `{ id: ${id}, steps: ${nested(0)} }`);
  for (
    const nodes of [
      `[{ id: ci, type: dag, steps: [${ids.map((id) => `{ id: ${id}, instruction: I. }`)}] }]`,
      `[{ id: ci, type: parallel, on_branch_fail: ask, branches: [${branches}] }]`,
      nested(3),
    ]
  ) {
    const { cut, taken, ways } = await explore(planOf(`nodes: ${nodes}`), { ...OPTIONS, bound: 2000 });
    deepEqual([cut, taken], [false, ways]);
  }
});

Deno.test("a dead end that only one order of steps leads to is found", async () => {
  const branch = (id: string) =>
    `{ id: ${id}, steps: [{ id: name, instruction: N., outputs: [file], on_fail: abort-run }] }`;
  const [[kind, , , walk]] = await faultsOf(`
nodes:
  - { id: race, type: parallel, join: any, on_fail: abort, branches: [${branch("a")}, ${
    branch("b")
  }], next: write }
  - { id: write, instruction: W., artifact: "\${steps.race.branches.a.outputs.file}" }`);
  deepEqual([kind, walk], ["dead-end", "race[b]/name"]);
});

Deno.test("a child's route that this caller has no use for is no fault, unless no caller could take it", async () => {
  const child = (condition: string) => `
inputs: { quick: { type: boolean, default: false } }
nodes: [{ id: a, instruction: A., routes: [{ when: ${condition}, to: abort }, { to: end }] }]`;
  const counts = async (condition: string) => {
    const main = "nodes: [{ id: call, type: subworkflow, workflow: child.yaml }]";
    const { unused, faults } = await explore(planOf(main, { "child.yaml": child(condition) }), OPTIONS);
    return [unused.length, faults.length];
  };
  deepEqual(await counts('"${inputs.quick}"'), [1, 0]);
  deepEqual(await counts('["${inputs.quick}", "${inputs.quick} == false"]'), [0, 1]);
});

Deno.test("the search varies inputs, config, exit codes, globs and counts of visits", async () => {
  const { faults, undecided } = await explore(
    planOf(`
inputs: { fast: { type: boolean, default: false } }
nodes:
  - id: test
    type: script
    run: [make]
    on_fail: continue
    routes:
      - { when: "\${steps.test.outputs.exit_code} == 7", to: abort }
      - { when: ["\${inputs.fast}", "\${config.mode} == ci"], to: end }
      - { when: "\${steps.test.visits} != 3", to: test }
      - { to: each }
  - { id: each, type: map, over: "src/**/*.{ts,js}", steps: [{ id: read, instruction: Read. }], next: lint }
  - id: lint
    type: map
    over: [api]
    steps: [{ id: run, instruction: Lint., routes: [{ when: "\${config.lint.\${loop.item}} == off", to: abort }, { to: end }] }]
`),
    OPTIONS,
  );
  deepEqual([faults, undecided], [[], []]);
});

Deno.test("the happy path finds the choice that the parent needs of a child", async () => {
  const walk = await happyPath(
    planOf(
      `
nodes:
  - id: sign
    type: subworkflow
    workflow: sign.yaml
    routes: [{ when: "\${steps.sign.outputs.decision} == approve", to: sign }, { to: end }]
`,
      CHILD,
    ),
    OPTIONS,
  );
  deepEqual([walk.status, walk.moves.map(({ reply }) => reply)], ["done", [{}, { option: "reject" }]]);
});

Deno.test("a switch that has a case for every value is no fault", async () => {
  const agent = {
    type: "agent",
    name: "sort",
    prompt: "Sort",
    outputs: { kind: { type: "str", enum: ["a", "b"] } },
  };
  const steps = [agent, { type: "switch", on: "{steps.sort.kind}", cases: { a: [], b: [] } }];
  const { faults, taken, ways } = await explore(
    planOf(JSON.stringify({ schema: 1, id: "x", steps })),
    OPTIONS,
  );
  deepEqual([faults, taken], [[], ways]);
});

Deno.test("the happy path of a DAG goes through scripts whose outputs are read", async () => {
  const main = `
id: piped
inputs: [{ name: names, type: list, required: true }]
steps:
  - { id: each, for_each: "\${inputs.names}", body: [{ id: greet, skill: echo }] }
  - { id: join, skill: echo, inputs: { text: "\${steps.each.outputs.line}" } }
output_mapping: { all: "\${steps.join.outputs.all}" }`;
  const walk = await happyPath(planOf(main, BASIC_SKILLS), OPTIONS);
  const scenario = await scenarioOf(walk, "happy");
  deepEqual(scenario.inputs, { names: ["made-up-names"] });
  deepEqual([scenario.expect.inside.dag, scenario.expect.outputs], [["each", "join"], {
    all: "made-up-all",
  }]);
  await passes(main, scenarioText(scenario), BASIC_SKILLS);
});

Deno.test("the happy path makes up what a child's outputs cite, though its caller reads none of them", async () => {
  const child = `
id: child
steps: [{ id: each, for_each: [a], body: [{ id: greet, skill: echo }] }]
output_mapping: { last: "\${steps.each.outputs.line}" }`;
  const plan = planOf("id: main\nsteps: [{ id: call, workflow: child.yaml }]", {
    ...BASIC_SKILLS,
    "child.yaml": child,
  });
  equal((await happyPath(plan, OPTIONS)).status, "done");
});
