import { deepEqual, equal, match, ok } from "node:assert/strict";
import { BASIC_SKILLS, dag, fixture, jsonSteps, run } from "../dialects/support.ts";
import { TestProject } from "../support/cli.ts";

const says = (word: string) =>
  `nodes: [{id: a, type: builtin, call: set, with: {v: ${word}}}]\noutputs: {v: "\${steps.a.outputs.v}"}\n`;
const includes = (child: string) =>
  `nodes: [{id: a, type: subworkflow, workflow: ${child}}]\noutputs: {v: "\${steps.a.outputs.v}"}\n`;

async function refusal(folder: TestProject, args: string[], stdin?: string) {
  const { code, stderr } = await folder.call(args, { stdin });
  ok(code, `maestro ${args.join(" ")} succeeded`);
  return stderr;
}

Deno.test("save writes a valid workflow under its id, and replaces one only when told to", async () => {
  const text = fixture("ingest-logs.json");
  using folder = new TestProject({ "draft.json": `\uFEFF${text.replaceAll("\n", "\r\n")}` });
  const saved = { ok: true, id: "ingest-logs", file: ".workflows/ingest-logs.json" };
  deepEqual(await folder.json("save", "draft.json"), { ...saved, change: "created" });
  deepEqual(await folder.json("save", "--content", text), { ...saved, change: "unchanged" });

  match(
    await refusal(folder, ["save", "-", "--id", "ingest-logs"], says("new")),
    /Cannot replace .workflows\/ingest-logs.json[^]*--force/,
  );
  equal(folder.read(saved.file), text);
  await folder.json("save", "--content", says("new"), "--id", "ingest-logs", "--force");
  deepEqual([folder.exists(saved.file), (await run(folder, "ingest-logs")).outputs], [false, { v: "new" }]);
});

Deno.test("save gives reasons, and writes nothing", async () => {
  using folder = new TestProject({
    ...BASIC_SKILLS,
    ".maestro/workflows/trusted.yaml": "nodes: [{id: a, type: script, run: [date]}]",
    ".maestro/workflows/between.yaml": "nodes: [{id: a, type: subworkflow, workflow: trusted}]",
  });
  const agent = { type: "agent", prompt: "Go", out: "a.md" };
  for (
    const [text, reason] of [
      [jsonSteps([{ ...agent, prompt: "Read {file}" }]), /demo\.json:7:\d+[^]*\{file\}/],
      [
        jsonSteps([{ ...agent, tools: ["read_file", "Bash"] }]),
        /step "agent" asks for "Bash"[^]*Choose from "Read"/,
      ],
      [jsonSteps([agent], { id: "../escape" }), /Cannot use "\.\.\/escape" as the id/],
      ['{"id": "cut", "steps": [', /bad-yaml/],
      [says("nameless"), /--id/],
      [dag("\n  - {id: a, skill: echo}"), /self-serve-script/],
      [dag('\n  - {id: a, if: "${env.HOME}"}'), /self-serve-env/],
      [
        dag("\n  - {id: a, workflow: between}"),
        /self-serve-script: A workflow included by self-serve .workflows\/demo.yaml/,
      ],
      ["name: demo\nnodes: [{id: a, type: builtin, call: consolidate_memory}]", /self-serve-builtin/],
    ] as const
  ) match(await refusal(folder, ["save", "-"], text), reason);
  equal(folder.exists(".workflows"), false);
});

Deno.test("a file put in .workflows by hand meets the same rules, and the configured ceiling", async () => {
  using folder = new TestProject({
    ...BASIC_SKILLS,
    "maestro.config.yaml": "self_serve: {tools: [read_file]}",
    ".maestro/workflows/trusted.yaml": dag("\n  - {id: a, skill: echo}"),
    ".workflows/sneak.yaml": dag("\n  - {id: a, workflow: trusted}"),
    ".workflows/wide.json": jsonSteps([{
      type: "agent",
      prompt: "Go",
      out: "a.md",
      tools: ["read_file", "exec"],
    }]),
  });
  match(await refusal(folder, ["run", "sneak"]), /self-serve-script[^]*trusted\.yaml:6/);
  await folder.json("init", "--slug", "a", "--workflow", "wide");
  deepEqual((await folder.json("next", "--slug", "a")).tools, ["read_file"]);
});

Deno.test("shadowing is announced, and never reaches a package workflow's children", async () => {
  using folder = new TestProject({
    ".maestro/workflows/child.yaml": says("package"),
    ".maestro/workflows/parent.yaml": includes("child"),
  });
  const notice = /\.workflows\/child\.yaml shadows \.maestro\/workflows\/child\.yaml/;
  match((await folder.call(["save", "-", "--id", "child"], { stdin: says("own") })).stderr, notice);
  match(await folder.text("workflows"), notice);
  match((await folder.call(["run", "child", "--json"])).stderr, notice);
  deepEqual([(await run(folder, "child")).outputs, (await run(folder, "parent")).outputs], [{ v: "own" }, {
    v: "package",
  }]);
});

Deno.test("workflows lists every dialect with the fields of a workflow table, broken files too", async () => {
  using folder = new TestProject({
    ".maestro/workflows/review/workflow.yaml": fixture("code-review-pipeline.yaml"),
    ".workflows/ingest-logs.json": fixture("ingest-logs.json"),
    ".workflows/broken.yaml": "a: [",
    ".workflows/notes.txt": "Not a workflow",
  });
  const { workflows } = await folder.json("workflows", "--json");
  deepEqual(workflows.map(({ id, name, version, status, dialect }) => [id, name, version, status, dialect]), [
    ["broken", "broken", "1", "unreadable", "native"],
    ["ingest-logs", "File uploads into collections", "1", "draft", "json-steps"],
    ["review", "Automated Code Review", "0.1.0", "published", "dag"],
  ]);
  const review = workflows[2];
  equal(review.definition_yaml, fixture("code-review-pipeline.yaml"));
  match(review.description, /^Runs lint/);
  ok(Date.parse(review.created_at) <= Date.parse(review.updated_at));
  match(await refusal(folder, ["workflows", "reveiw"]), /did you mean "review"/);
});

Deno.test("promote moves a workflow with its children, and guards what it would break", async () => {
  using folder = new TestProject({
    ".workflows/child.yaml": says("own"),
    ".workflows/parent.yaml": includes("child"),
    ".workflows/busy.json": jsonSteps([{ type: "gate", title: "Wait" }]),
    ".maestro/workflows/child.json": '{"nodes": [{"id": "a", "instruction": "Old"}]}',
  });
  match(await refusal(folder, ["promote", "parent"]), /maestro promote parent child/);
  match(
    await refusal(folder, ["promote", "parent", "child"]),
    /would replace .maestro\/workflows\/child.json/,
  );
  await folder.json("init", "--slug", "live", "--workflow", "busy");
  match(await refusal(folder, ["promote", "busy"]), /halt the run "live"/);

  await folder.json("promote", "parent", "child", "--force");
  const { workflows } = await folder.json("workflows", "--json");
  deepEqual(workflows.map(({ file }) => file), [
    ".workflows/busy.json",
    ".maestro/workflows/child.yaml",
    ".maestro/workflows/parent.yaml",
  ]);
  deepEqual((await run(folder, "parent")).outputs, { v: "own" });
  match(await refusal(folder, ["promote", "parent"]), /package workflow already/);
});

Deno.test("workflows folds away those that another calls, unless they say that they are entries", async () => {
  const leaf = "description: A leaf\nnodes: [{id: a, instruction: x}]";
  using folder = new TestProject({
    ".maestro/workflows/top.yaml": dag(
      "\n  - {id: p, parallel: [{id: a, workflow: inner}, {id: b, workflow: both}]}",
    ),
    ".maestro/workflows/inner.yaml": leaf,
    ".maestro/workflows/both.yaml": `meta: {entry: true}\n${leaf}`,
  });
  const rows = async (...args) => (await folder.text("workflows", ...args)).match(/^[a-z]+(?= )/gm);
  deepEqual(await rows(), ["both", "top"]);
  match(await folder.text("workflows"), /^Called by other workflows .*: inner$/m);
  deepEqual(await rows("--all"), ["both", "inner", "top"]);
  deepEqual(await rows("inner"), ["inner"]);
  deepEqual((await folder.json("workflows", "--json")).workflows.map(({ entry }) => entry), [
    true,
    false,
    true,
  ]);
});

Deno.test("a registered skill follows its workflow when that is promoted", async () => {
  using folder = new TestProject({ "mine.yaml": "{nodes: [{id: a, type: builtin, call: set}]}" });
  equal((await folder.json("save", "mine.yaml")).file, ".workflows/mine.yaml");
  await folder.json("register", "mine", "--name", "other");
  await folder.json("promote", "mine");
  match(folder.read(".agents/skills/other/scripts/run.sh"), /run \.\/\.maestro\/workflows\/mine\.yaml /);
  await folder.json("register", "mine", "--name", "other");
});

Deno.test("promote takes a workflow whose only fault is its tier", async () => {
  using folder = new TestProject({ ".workflows/bare.yaml": "nodes: [{id: a, type: script, run: [echo]}]" });
  await folder.json("promote", "bare");
  equal((await run(folder, "bare")).status, "done");
});

Deno.test("save refuses an id that workflows and export would pass over", async () => {
  using folder = new TestProject({ "a.yaml": says("own") });
  match(await refusal(folder, ["save", "a.yaml", "--id", "v1.2"]), /Cannot use "v1.2" as the id/);
});

Deno.test("scenarios still pass once their workflow is promoted", async () => {
  using folder = new TestProject({
    ".workflows/plain.json": fixture("ingest-logs.json"),
    ".workflows/fixed.json": fixture("ingest-logs.json"),
    ".workflows/sample.txt": "Text",
    ".workflows/fixed.test.yaml": `workflow: fixed.json
files: { uploads/a.txt: { from: sample.txt } }
scenarios: [{ name: waits, expect: { status: waiting } }]`,
  });
  await folder.text("test", "--scaffold", "plain");
  await folder.json("promote", "plain", "fixed");
  match(await folder.text("test"), /2 passed, 0 failed/);
  match(await folder.text("test", "plain"), /\.maestro\/workflows\/plain\.test\.yaml/);
});
