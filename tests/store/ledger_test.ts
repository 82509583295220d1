import { deepEqual, equal, match, ok } from "node:assert/strict";
import { parse } from "yaml";
import { TestProject } from "../support/cli.ts";

const CHAIN = `
nodes:
  - { id: a, instruction: A, outputs: [v], next: b }
  - { id: b, instruction: "B after \${steps.a.outputs.v}", next: c }
  - { id: c, instruction: C }
`;
const RUN = ".maestro/runs/demo";
const JOURNAL = `${RUN}/journal.jsonl`;
const STATE = `${RUN}/state.yaml`;
const INIT = ["init", "--slug", "demo", "--workflow", "main.yaml"];

/** A run whose first step is done and whose second is claimed. */
async function midRun(workflow = CHAIN) {
  const project = new TestProject({ "main.yaml": workflow });
  await project.json(...INIT);
  await project.json("complete", "--step", "a", "--output", "v=one");
  return project;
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
  project.write(JOURNAL, `${whole}{"format":1,"seq":3,"at":"é`);
  equal((await project.json("complete", "--step", "b")).step, "c");
  project.write(JOURNAL, project.read(JOURNAL).trimEnd());
  equal((await project.json("complete", "--step", "c")).action, "done");
  deepEqual(project.read(JOURNAL).trim().split("\n").map((line) => JSON.parse(line).seq), [1, 2, 3, 4]);
});

const DAMAGE = {
  "a garbled line": [(text) => text.replace("\n", "\nnot json\n"), /journal\.jsonl:2 is damaged/],
  "conflict markers": [
    (text) => `${text}<<<<<<< HEAD\n=======\n>>>>>>> other\n`,
    /conflict markers[^]*--ours/,
  ],
  "a repeated record": [(text) => text + text.split("\n")[1] + "\n", /record 3 belongs here/],
  "lost records": [(text) => text.split("\n")[0] + "\n", /ends at record 1, but state\.yaml has seen 2/],
  "nothing in it": [() => "", /does not begin with/],
  "a newer format": [(text) => text.replace('{"format":1,"seq":2', '{"format":9,"seq":2'), /newer Maestro/],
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

Deno.test("a snapshot without its journal is damage, not the absence of a run", async () => {
  using project = await midRun();
  Deno.removeSync(project.path(JOURNAL));
  match((await project.call(INIT)).stderr, /no journal\.jsonl/);
});

Deno.test("an edited plan is refused", async () => {
  using project = await midRun();
  project.write(`${RUN}/plan.json`, project.read(`${RUN}/plan.json`).replace('"to":"c"', '"to":"end"'));
  match((await project.call(["complete", "--step", "b"])).stderr, /not the plan that the journal names/);
  equal((await project.json("reset", "--all")).step, "a");
});

Deno.test("a run committed in one clone goes on in a CRLF checkout at another path", async () => {
  using origin = new TestProject({ "main.yaml": CHAIN });
  await origin.json(...INIT);
  await origin.json("complete", "--step", "a", "--output", `v=${origin.root}/src`);
  origin.commit();
  deepEqual(origin.git("ls-files").split("\n").filter((path) => path.includes("local")), []);
  for (const path of origin.git("ls-files").split("\n")) ok(!origin.read(path).includes(origin.root), path);

  using clone = new TestProject();
  clone.git("clone", "-q", "-c", "core.autocrlf=true", origin.root, ".");
  ok(clone.read(JOURNAL).includes("\r\n"));
  const action = await clone.json("next", "--inline-prompts");
  ok(action.prompt.startsWith(`B after ${clone.root}/src`));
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
    project.read(JOURNAL),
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
  using lock = Deno.openSync(project.path(".maestro/local/runs/demo/lock"), { write: true });
  lock.lockSync(true);
  const { code, stderr } = await project.call(["next"], { env: { MAESTRO_LOCK_TIMEOUT: "0.1" } });
  equal(code, 3);
  match(stderr, /Another process has held/);
});
