// Slips that people and leads make on the command line.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { MAESTRO, TestProject } from "../support/cli.ts";

const FLOW = `
inputs: { topic: { required: true } }
nodes: [{ id: write, instruction: "Write on \${inputs.topic}", outputs: { words: number } }]
`;
const INIT = ["init", "--slug", "s", "--workflow", "flow.yaml"];
const latin1 = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
const utf16 = (text) => latin1("\xFF\xFE" + [...text].map((character) => `${character}\0`).join(""));

async function refuses(project, args, code, pattern, options?) {
  const said = await project.call(args, options);
  match(said.stderr, pattern);
  equal(said.code, code, said.stderr);
}

async function started() {
  const project = new TestProject({ "flow.yaml": FLOW });
  await project.json(...INIT, "--input", "topic=owls");
  return project;
}

/** The exit code of a call that starts only once the readers of its stdout and stderr have left. */
async function unheard(project, ...args) {
  const child = new Deno.Command("sh", {
    args: ["-c", 'read _; exec "$@"', "sh", ...MAESTRO, ...args],
    cwd: project.root,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  await Promise.all([child.stdout.cancel(), child.stderr.cancel()]);
  await child.stdin.close();
  return (await child.status).code;
}

Deno.test("a closed pipe neither cuts the work short nor changes the exit code", async () => {
  using project = new TestProject({
    "bad.yaml": "nodes: 3",
    "fails.yaml": 'nodes: [{ id: a, type: script, run: [sh, -c, "touch ran; exit 1"], on_fail: abort }]',
  });
  equal(await unheard(project, "validate", "bad.yaml"), 1);
  equal(await unheard(project, "next"), 3);
  equal(await unheard(project, "run", "fails.yaml"), 1);
  ok(project.exists("ran"));
});

Deno.test("--junit writes over an earlier report, and over nothing else", async () => {
  const scenarios = "scenarios: [{ name: ends, inputs: { topic: owls }, expect: { status: done } }]";
  using project = new TestProject({ ".workflows/flow.yaml": FLOW, ".workflows/flow.test.yaml": scenarios });
  for (const target of [".workflows/flow.test.yaml", ".workflows", "-"]) {
    await refuses(project, ["test", "--junit", target], 2, /neither a new file nor an earlier report/);
  }
  equal(project.read(".workflows/flow.test.yaml"), scenarios);
  for (const _ of ["new", "again"]) await project.text("test", "--junit", "report.xml");
});

Deno.test("text in another encoding is refused, never stored garbled", async () => {
  using project = await started();
  const files = {
    "note.txt": latin1("café"),
    "result.json": utf16('{"words": 3}'),
    "other.yaml": latin1("nodes:\n  - { id: a, instruction: café }\n"),
  };
  for (const [path, bytes] of Object.entries(files)) Deno.writeFileSync(project.path(path), bytes);
  await refuses(project, ["note", "--text-file", "note.txt"], 2, /note\.txt: it is not UTF-8/);
  const report = ["complete", "--step", "write", "--outputs-file", "result.json"];
  await refuses(project, report, 2, /result\.json: it is not UTF-8/);
  for (const verb of ["validate", "run", "save", "import"]) {
    await refuses(project, [verb, "other.yaml"], 1, /not UTF-8.*\n --> other\.yaml:2:30/);
  }
  ok(!project.exists(".workflows"));
  Deno.writeFileSync(project.path("maestro.config.yaml"), latin1("folder: café"));
  await refuses(project, ["next"], 3, /not UTF-8.*maestro\.config\.yaml/);
});

Deno.test("a named value comes from a file as NAME=FILE", async () => {
  using project = new TestProject({ "flow.yaml": FLOW, "topic.md": "Owls, where a=b\r\nand more\r\n" });
  await refuses(project, [...INIT, "--input-file", "topic.md"], 2, /Write --input-file NAME=topic\.md/);
  await project.json(...INIT, "--input-file", "topic=topic.md");
  equal((await project.json("status", "--json")).inputs.topic, "Owls, where a=b\nand more");
  const report = ["complete", "--step", "write", "--output-file", "words=-"];
  match((await project.call(report, { stdin: "12\n" })).stdout, /"action":"done"/);
});

Deno.test("an input that is given twice, or is required and empty, is pointed out", async () => {
  using project = new TestProject({ "flow.yaml": FLOW });
  const { stderr } = await project.call([...INIT, "--input", "topic=owls", "--input", "topic="]);
  match(stderr, /only the last --input topic counts.*\n.*"topic" is empty/);
});

Deno.test("a number that the ledger cannot hold is no output", async () => {
  using project = await started();
  const report = ["complete", "--step", "write", "--outputs", '{"words": 1e999}'];
  await refuses(project, report, 4, /"words" must be a number, not Infinity/);
});

Deno.test("validate takes a folder, and passes over the scenarios that a shell's pattern matches", async () => {
  using project = new TestProject({
    "my flows/bad.yaml": "nodes: [{ id: a, instruction: Work, next: nowhere }]",
    "my flows/good.yaml": FLOW,
    "my flows/package.json": "{}",
    "my flows/good.test.yaml": "scenarios: []",
  });
  for (const [cwd, folder] of [[".", "my flows"], [".", "my flows/"], ["my flows", "."]]) {
    const { stdout } = await project.call(["--root", project.root, "validate", "--json", folder], { cwd });
    deepEqual(JSON.parse(stdout).problems.map(({ file }) => file), ["my flows/bad.yaml"]);
  }
  project.write(".workflows/bad.yaml", "nodes: 3");
  await refuses(project, ["validate", "."], 1, /\.workflows\/bad\.yaml/);
  ok((await project.json("validate", "my flows/good.test.yaml", "my flows/good.yaml")).ok);
  await refuses(project, ["validate", "my flows/good.test.yaml"], 2, /Scenarios are for "maestro test"/);
});

Deno.test("export writes only a file of the project", async () => {
  using project = new TestProject({ ".workflows/flow.yaml": FLOW });
  using elsewhere = new TestProject();
  Deno.symlinkSync(elsewhere.root, project.path("link"));
  await refuses(project, ["export", "--out", "link/all.zip"], 3, /outside the project/);
  for (const out of ["-", "."]) await refuses(project, ["export", "--out", out], 2, /Name a file/);
  ok(!elsewhere.exists("all.zip") && !project.exists("-"));
});

Deno.test("each of these says the way out", async () => {
  using project = await started();
  await refuses(project, ["--slug", "s", "next"], 2, /Put a verb first, and --slug after it/);
  await refuses(project, ["reset"], 2, /Give --step STEP/);
  await refuses(project, ["log", "--last", "-5"], 2, /above 0/);
  Deno.renameSync(project.path("flow.yaml"), project.path("moved.yaml"));
  await refuses(project, ["rebase"], 3, /is gone\n.*rebase --slug s --workflow FILE/);

  using blocked = new TestProject({ "flow.yaml": FLOW, ".maestro": "a file" });
  await refuses(blocked, [...INIT, "--input", "topic=owls"], 3, /Move what is in the way/);
});

Deno.test("a worktree of a project that was moved is still cleaned", async () => {
  const flow = "nodes: [{ id: a, instruction: Work, isolate: worktree }]";
  using outer = new TestProject({ "old/flow.yaml": flow }).commit("old");
  for (const args of [INIT, ["next"], ["complete", "--step", "a"]]) {
    equal((await outer.call(args, { cwd: "old" })).code, 0);
  }
  Deno.renameSync(outer.path("old"), outer.path("new"));
  match((await outer.call(["clean"], { cwd: "new" })).stdout, /^Removed/);
});

Deno.test("a script that cannot start says what to change", async () => {
  for (const [program, advice] of [["git status", /Make each word an item/], ["./a.sh", /chmod \+x/]]) {
    const flow = `nodes: [{ id: a, type: script, run: ["${program}"] }]`;
    using project = new TestProject({ "flow.yaml": flow, "a.sh": "echo hello" });
    match((await project.call(["run", "flow.yaml"])).stdout, advice);
  }
});

Deno.test("doctor warns of a project with no commit", async () => {
  using project = new TestProject();
  const warns = async () => /^warning +This is not a git/m.test((await project.call(["doctor"])).stdout);
  ok(await warns());
  project.commit();
  ok(!await warns());
});
