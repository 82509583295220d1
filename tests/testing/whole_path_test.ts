// A scenario that Maestro writes guards the routes that it took at every depth, wherever its workflow lives.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { happyPath } from "../../engine/simulation/happy_path.ts";
import { scenarioOf, scenarioText } from "../../engine/simulation/writer.ts";
import { convertWorkflow } from "../../engine/workflow/dialects/convert.ts";
import { dagOf, dagSteps, jsonWorkflow, SKILLS, sourcesWith } from "../dialects/random_workflows.ts";
import { REPO, TestProject } from "../support/cli.ts";
import { failuresOf, OPTIONS, passes, planOf } from "./support.ts";

async function scaffolded(main, others = {}, inputs = {}) {
  const walk = await happyPath(planOf(main, others), { ...OPTIONS, setup: { inputs } });
  return scenarioText(await scenarioOf(walk, "happy"));
}

const chain = (id, rest = "") =>
  `[{ id: ${id}1, instruction: W, next: ${id}2 }, { id: ${id}2, instruction: W, next: end }${rest}]`;
const NESTED = `
nodes:
  - { id: m, type: map, over: [x, y], on_item_fail: continue, steps: ${chain("i")}, next: p }
  - id: p
    type: parallel
    branches:
      - { id: l, steps: ${chain("l")} }
      - { id: r, steps: [{ id: d, type: dag, steps: [{ id: s, type: subworkflow, workflow: child.yaml }, { id: t, instruction: W, when: "true" }] }] }`;
const CHILD = `nodes: ${chain("c")}`;

Deno.test("a scaffolded scenario fails when a route changes inside any container", async () => {
  const text = await scaffolded(NESTED, { "child.yaml": CHILD });
  match(text, /m\[\*\]: \[ i1, i2 \]/);
  await passes(NESTED, text, { "child.yaml": CHILD });
  const edits = [
    ["next: i2", "next: end", 'Inside "m[*]": After "m[0]/i1" the run stopped instead of going to "i2"'],
    [
      "i2, instruction: W, next: end",
      "i2, instruction: W, next: abort",
      'Inside "m[*]": After "m[0]/i2" the run went to "m[0]/abort" instead of stopping',
    ],
    ["next: l2", "next: end", 'Inside "p[l]": After "p[l]/l1" the run stopped instead of going to "l2"'],
    [
      'when: "true"',
      'when: "false"',
      'Inside "p[r]/d": After "p[r]/d/s" the run stopped instead of going to "t"',
    ],
    [
      "next: c2",
      "next: end",
      'Inside "p[r]/d/s": After "p[r]/d/s/c1" the run stopped instead of going to "c2"',
    ],
  ];
  for (const [from, to, message] of edits) {
    equal(
      (await failuresOf(NESTED.replace(from, to), text, { "child.yaml": CHILD.replace(from, to) }))[0],
      message,
    );
  }
});

Deno.test("a scenario of either dialect passes on the converted workflow", async () => {
  const files = { ...SKILLS };
  const converts = async (workflow) => {
    const main = JSON.stringify(workflow);
    const text = await scaffolded(main, files, workflow.schema ? { x: "a" } : {});
    const converted = convertWorkflow("main.yaml", sourcesWith(main)).text;
    ok(converted);
    deepEqual(await failuresOf(converted, text, files), []);
  };
  await fc.assert(fc.asyncProperty(fc.oneof(dagSteps.map(dagOf), jsonWorkflow), converts), {
    seed: 3,
    numRuns: 40,
  });
});

Deno.test("bare test finds a scenario beside any workflow, also once that is converted, and no other tool's", async () => {
  using project = new TestProject({
    "flows/a b/ingest.json": Deno.readTextFileSync(`${REPO}/tests/fixtures/dialects/ingest-logs.json`),
    "top.yaml": "nodes: [{ id: a, instruction: A }]",
    "alerts/rules.test.yaml": "rule_files: [rules.yaml]\n",
    "node_modules/x/x.test.yaml": "scenarios: []\n",
  });
  await project.text("test", "--scaffold", "top.yaml");
  await project.text("test", "--scaffold", "flows/a b/ingest.json");
  match(await project.text("test"), /\n2 passed, 0 failed\n$/);
  project.write("flows/a b/ingest.yaml", await project.text("convert", "flows/a b/ingest.json"));
  Deno.removeSync(project.path("flows/a b/ingest.json"));
  match(await project.text("test"), /\n2 passed, 0 failed\n$/);
});
