import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readdirSync } from "node:fs";
import { parse } from "yaml";
import { TestProject } from "../support/cli.ts";

const CHAIN = `
nodes:
  - { id: a, instruction: A, outputs: [v], next: b }
  - { id: b, instruction: "B after \${steps.a.outputs.v}", next: c }
  - { id: c, instruction: C }
`;
const RUN = ".maestro/runs/demo";
const WORKING = ".maestro/local/.git/store/runs/demo";
const JOURNAL = `${WORKING}/journal.jsonl`;
const STATE = `${RUN}/state.yaml`;
const INIT = ["init", "--slug", "demo", "--workflow", "main.yaml"];

/** A run whose first step is done and whose second is claimed. */
async function midRun(workflow = CHAIN) {
  const project = new TestProject({ "main.yaml": workflow });
  await project.json(...INIT);
  await project.json("complete", "--step", "a", "--output", "v=one");
  return project;
}

function sharedFiles(project) {
  return readdirSync(project.path(`${RUN}/ledger`)).sort().map((name) => `${RUN}/ledger/${name}`);
}

/** Leaves what a fresh clone has. */
function dropWorkingLedger(project) {
  for (const path of [".maestro/local", STATE]) Deno.removeSync(project.path(path), { recursive: true });
}

async function stepOf(project) {
  return (await project.json("next", "--peek")).step;
}

Deno.test("the snapshot is YAML and JSON, with a line for each step", async () => {
  using project = await midRun();
  const text = project.read(STATE);
  deepEqual(parse(text), JSON.parse(text));
  match(text, /^ {2}"a": \{"status":"done".*\},\n {2}"b": /m);
});

Deno.test("a missing, damaged or hand-edited snapshot is rebuilt from the journal", async () => {
  using project = await midRun();
  const whole = JSON.parse(project.read(STATE));
  const edited = project.read(STATE).replace('"cursors":["b"]', '"cursors":["c"]');
  for (
    const damage of [
      () => Deno.removeSync(project.path(STATE)),
      () => project.write(STATE, "{ nonsense"),
      () => project.write(STATE, edited),
    ]
  ) {
    damage();
    equal(await stepOf(project), "b");
    deepEqual(JSON.parse(project.read(STATE)), whole);
  }
});

Deno.test("a torn last line is dropped, and a last line without its line feed is kept", async () => {
  using project = await midRun();
  const whole = project.read(JOURNAL);
  project.write(JOURNAL, `${whole}{"format":2,"seq":3,"at":"é`);
  equal((await project.json("complete", "--step", "b")).step, "c");
  project.write(JOURNAL, project.read(JOURNAL).trimEnd());
  equal((await project.json("complete", "--step", "c")).action, "done");
  deepEqual(project.read(JOURNAL).trim().split("\n").map((line) => JSON.parse(line).seq), [1, 2, 3, 4]);
});

const DAMAGE = {
  "a garbled line": [(text) => text.replace("\n", "\nnot json\n"), /journal\.jsonl:2 is damaged/],
  "a repeated record": [(text) => text + text.split("\n")[1] + "\n", /is there twice/],
  "a lost record": [(text) => text.split("\n")[1] + "\n", /the record before this one is missing/],
  "a newer format": [(text) => text.replace('{"format":2', '{"format":9'), /newer Maestro/],
};

for (const [name, [damage, advice]] of Object.entries(DAMAGE)) {
  Deno.test(`a journal with ${name} stops every call, init too, and is left as it is`, async () => {
    using project = await midRun();
    const damaged = damage(project.read(JOURNAL));
    project.write(JOURNAL, damaged);
    for (const args of [["next"], INIT, [...INIT, "--force"]]) {
      const { code, stderr } = await project.call(args);
      equal(code, 3);
      match(stderr, advice);
    }
    equal(project.read(JOURNAL), damaged);
  });
}

Deno.test("a working journal that lost its end, or all of it, is made whole from the shared ledger", async () => {
  using project = await midRun();
  for (const kept of [1, 0]) {
    project.write(
      JOURNAL,
      project.read(JOURNAL).split("\n").slice(0, kept).map((line) => `${line}\n`).join(""),
    );
    equal(await stepOf(project), "b");
  }
});

const SHARED_DAMAGE = {
  "a garbled file": [
    (project, [, last]) => (Deno.removeSync(project.path(last)), project.write(last, "{")),
    /0002-.*is damaged/,
  ],
  "a missing file": [
    (project, [first]) => Deno.removeSync(project.path(first)),
    /before number 2 is missing/,
  ],
};

for (const [name, [damage, advice]] of Object.entries(SHARED_DAMAGE)) {
  Deno.test(`a shared ledger with ${name} stops a clone, and is mended by a checkout that knows better`, async () => {
    using project = await midRun();
    damage(project, sharedFiles(project));
    using clone = new TestProject();
    clone.git("clone", "-q", project.commit().root, ".");
    for (const args of [["next"], [...INIT, "--force"]]) match((await clone.call(args)).stderr, advice);
    equal(await stepOf(project), "b");
    clone.git("pull", "-q", project.commit().root);
    equal(await stepOf(clone), "b");
  });
}

Deno.test("a snapshot without any records is damage, not the absence of a run", async () => {
  using project = await midRun();
  for (const path of [JOURNAL, `${RUN}/ledger`]) Deno.removeSync(project.path(path), { recursive: true });
  match((await project.call(INIT)).stderr, /state\.yaml but no records/);
});

Deno.test("an edited plan is refused", async () => {
  using project = await midRun();
  const [first] = sharedFiles(project);
  project.write(first, project.read(first).replace('"to":"c"', '"to":"end"'));
  dropWorkingLedger(project);
  match((await project.call(["complete", "--step", "b"])).stderr, /not the plan that the journal names/);
  equal((await project.json("reset", "--all")).step, "a");
});

Deno.test("a run committed in one clone goes on in a CRLF checkout at another path", async () => {
  using origin = await midRun();
  origin.commit();
  deepEqual(origin.git("ls-files").split("\n"), [...sharedFiles(origin), "main.yaml"]);
  for (const path of sharedFiles(origin)) ok(!origin.read(path).includes(origin.root), path);

  using clone = new TestProject();
  clone.git("clone", "-q", "-c", "core.autocrlf=true", origin.root, ".");
  ok(clone.read(sharedFiles(clone)[0]).includes("\r\n"));
  ok((await clone.json("next", "--inline-prompts")).prompt.startsWith("B after one"));
  equal(clone.git("status", "--porcelain"), "");
  equal((await clone.json("complete", "--step", "b")).step, "c");
});

Deno.test("a value from the environment reaches no action and no tracked file", async () => {
  using project = new TestProject({
    "main.yaml": `
nodes:
  - { id: a, type: script, run: [tool, "\${env.API_KEY}"], next: b }
  - { id: b, instruction: "Use \${env.API_KEY} and \${steps.a.outputs.echo}" }`,
  });
  const env = { API_KEY: "hunter2-sécret" };
  const printed = [];
  for (
    const args of [
      INIT,
      ["next"],
      ["complete", "--step", "a", "--exit-code", "0", "--stdout", '{"echo":"is hunter2-s\\u00e9cret"}'],
      ["fail", "--step", "b", "--reason", `Bad key ${env.API_KEY}`],
      ["note", "--text", env.API_KEY],
    ]
  ) {
    printed.push((await project.call(args, { env })).stdout);
  }
  deepEqual(JSON.parse(printed[1]).argv, ["tool", "${env.API_KEY}"]);
  const texts = [
    ...printed,
    ...sharedFiles(project).map((path) => project.read(path)),
    project.read(STATE),
    project.read(JSON.parse(printed[3]).prompt_file),
  ];
  deepEqual(texts.filter((text) => text.includes("hunter2")), []);
});

Deno.test("init --force starts over and keeps the old history", async () => {
  using project = await midRun();
  const before = project.read(JOURNAL);
  const { token } = await project.json("next", "--peek");
  deepEqual((await project.json(...INIT, "--force")).cursors, ["a"]);
  ok(project.read(JOURNAL).startsWith(before));
  await project.json("complete", "--step", "a", "--output", "v=two");
  equal((await project.call(["complete", "--step", "b", "--token", token])).code, 4);
});

Deno.test("a runs folder that links out of the project is refused", async () => {
  using project = new TestProject({ "main.yaml": CHAIN, ".maestro/keep": "" });
  using outside = new TestProject();
  Deno.symlinkSync(outside.root, project.path(".maestro/runs"));
  match((await project.call(INIT)).stderr, /outside the project/);
  deepEqual([...Deno.readDirSync(outside.root)], []);
});

Deno.test("a held lock is waited for, never stolen", async () => {
  using project = await midRun();
  using lock = Deno.openSync(project.path(`${WORKING}/lock`), { write: true });
  lock.lockSync(true);
  const { code, stderr } = await project.call(["next"], { env: { MAESTRO_LOCK_TIMEOUT: "0.1" } });
  equal(code, 3);
  match(stderr, /Another process has held/);
});
