import { deepEqual, equal } from "node:assert/strict";
import { locateWorkflow, tierOf } from "../../engine/workflow/locate.ts";
import { compiled, nodes, pin, planOf, sourcesOf } from "./support.ts";

const AGENT = nodes("id: a, instruction: x");
const SCRIPT = nodes("id: a, type: script, run: [x]");
const including = (workflow) => nodes(`id: a, type: subworkflow, workflow: ${workflow}`);
const codes = (files) => compiled(files).problems.map(({ file, code }) => `${file} ${code}`);

pin("a self-serve workflow is refused each thing that it may not do", {
  ".workflows/w.yaml": nodes(
    "id: a, type: script, run: [x], next: b",
    "id: b, instruction: '${env.KEY}', isolate: worktree, next: c",
    "id: c, type: builtin, call: write_report, next: d",
    "id: d, instruction: x, execution: lead",
  ),
}, [
  '2:27 error self-serve-script: A self-serve workflow cannot run a program outside the sandbox: add "sandbox: true", or have it promoted',
  "3:27 error self-serve-env: A self-serve workflow cannot use ${env.KEY}, which can read the environment: use an input",
  '3:49 error self-serve-worktree: A self-serve workflow cannot make a worktree: remove "isolate", or have it promoted',
  '4:34 error self-serve-builtin: A self-serve workflow cannot call "write_report": it may call only checks and capabilities',
  `5:40 error self-serve-lead: A self-serve workflow cannot work in the lead's session, where no tool ceiling holds: remove "execution", or have it promoted`,
]);

Deno.test("a self-serve workflow may use the sandbox, checks and capabilities", () => {
  const plan = planOf({
    ".workflows/w.yaml": nodes(
      "id: a, type: script, run: [x, '${config.${inputs.slug}}', '$${env.X}'], sandbox: true, next: b",
      "id: b, type: builtin, call: set, checks: [{file_nonempty: {path: a}}]",
    ),
  });
  equal(plan.files[plan.main].tier, "self-serve");
});

Deno.test("no computed name, and no place, lets a self-serve workflow read env", () => {
  const workflows = [
    ...["${${inputs.slug}.X}", "${e${inputs.slug}}", "${ env${inputs.slug}}", "${ env.X }"]
      .map((name) => nodes(`id: a, instruction: '${name}'`)),
    `outputs: {o: [{deep: '\${env.X}'}]}\n${AGENT}`,
    nodes("id: a, instruction: x, when: '${env.X} == 1'"),
    nodes("id: a, instruction: x, checks: [{file_nonempty: {path: '${env.X}'}}]"),
    nodes("id: a, type: script, sandbox: true, run: [x], env: {A: '${env.X}'}"),
    nodes("id: a, type: dag, steps: [{id: b, instruction: x}], outputs: {o: '${env.X}'}"),
  ];
  for (const text of workflows) {
    deepEqual(codes({ ".workflows/w.yaml": text }), [".workflows/w.yaml self-serve-env"], text);
  }
});

Deno.test("the limits follow includes to any depth, whoever else includes the file", () => {
  const files = {
    "main.yaml": nodes(
      "id: a, type: subworkflow, workflow: leaf.yaml, next: b",
      "id: b, type: subworkflow, workflow: .workflows/w.yaml",
    ),
    ".workflows/w.yaml": including("middle.yaml"),
    "middle.yaml": including("leaf.yaml"),
    "leaf.yaml": SCRIPT,
  };
  deepEqual(codes(files), ["leaf.yaml self-serve-script"]);
  const tiers = Object.values(planOf({ ...files, "leaf.yaml": AGENT }).files).map(({ tier }) => tier);
  deepEqual(tiers, ["package", "self-serve", "self-serve", "self-serve"]);
});

Deno.test("an interview cannot bring in a skill or an agent, since no ceiling binds those", () => {
  const interview = "id: a, type: interview, artifact: a.json, sections: [{id: s, title: S}]";
  deepEqual(codes({ ".workflows/w.yaml": nodes(interview) }), []);
  for (const more of ["skill: deploy", "discuss: {agent: general}"]) {
    const found = codes({ ".workflows/w.yaml": nodes(`${interview}, ${more}`) });
    equal(found.at(-1), ".workflows/w.yaml self-serve-lead", more);
  }
});

Deno.test("an inherited worktree is refused too", () => {
  const text = nodes("id: m, type: map, over: [1], isolate: worktree, steps: [{id: a, instruction: x}]");
  deepEqual(codes({ ".workflows/w.yaml": text }), [".workflows/w.yaml self-serve-worktree"]);
});

Deno.test("every spelling of the folder is self-serve", () => {
  const spellings = [
    ".Workflows/",
    "./.workflows//",
    "a/../.WORKFLOWS/b/",
    ".workflows\\",
    ".workflows./",
    ".workﬂows/",
  ];
  for (const folder of spellings) equal(tierOf(`${folder}w.yaml`), "self-serve", folder);
  for (const folder of [".maestro/workflows/", ".workflows/../", ".workflows-old/"]) {
    equal(tierOf(`${folder}w.yaml`), "package", folder);
  }
});

Deno.test("an id finds the self-serve workflow first, but never from a package workflow", () => {
  const both = { ".workflows/child.yml": AGENT, ".maestro/workflows/child.yaml": AGENT };
  deepEqual(locateWorkflow("child", sourcesOf(both)), {
    file: ".workflows/child.yml",
    tier: "self-serve",
    shadows: ".maestro/workflows/child.yaml",
  });
  const last = (files) => Object.keys(planOf({ ...files, ...both }).files).at(-1);
  const parent = { ".maestro/workflows/parent.yaml": including("child") };
  equal(last({ ".workflows/w.yaml": including("child") }), ".workflows/child.yml");
  equal(last(parent), ".maestro/workflows/child.yaml");
  equal(last({ ".workflows/w.yaml": including("parent"), ...parent }), ".maestro/workflows/child.yaml");
});
