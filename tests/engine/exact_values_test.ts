// A value reaches its reader exactly, or the step fails and says why.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { initRun } from "../../engine/operations/init.ts";
import { driveRun } from "../../engine/runtime/runner/runner.ts";
import { TestProject } from "../support/cli.ts";
import { refused, started } from "../support/driver.ts";

const flow = (nodes, top = {}) => JSON.stringify({ ...top, nodes });
const prints = (text, more = {}) => ({ id: "s", type: "script", run: ["sh", "-c", text], ...more });
const keep = { id: "keep", type: "builtin", call: "set", with: { item: "${loop.item}" } };
const mapOver = (over) => ({ id: "m", type: "map", over, steps: [keep] });
const itemsIn = (state, path = "m") => state.steps[path].outputs.results.map(({ item }) => item);
const STDOUT = "${steps.s.outputs.stdout}";

Deno.test("stdout splits at lines alone, however it reaches a list", async () => {
  const child = flow([mapOver("${inputs.l}")], { inputs: { l: { type: "list" } } });
  const script = prints("true", { outputs: ["stdout"], next: "copy" });
  const rest = [
    { id: "copy", type: "builtin", call: "set", with: { text: STDOUT }, next: "m" },
    { ...mapOver("${steps.copy.outputs.text}"), next: "sub" },
    { id: "sub", type: "subworkflow", workflow: "child.json", inputs: { l: STDOUT }, next: "join" },
    { id: "join", type: "builtin", call: "concat", with: { lists: STDOUT } },
  ];
  for (const lines of [["Smith, John.pdf"], ["a,", " b, c "], ["[id].tsx"], ["a\rb"], []]) {
    using run = await started(flow([script, ...rest]), { "child.json": child });
    await run.exit("s", 0, lines.map((line) => `${line}\r\n`).join(""));
    const state = await run.state();
    deepEqual([itemsIn(state), itemsIn(state, "sub/m"), state.steps.join.outputs.items], [
      lines,
      lines,
      lines,
    ]);
  }
});

Deno.test("what a person types still splits at commas", async () => {
  using run = await started(flow([mapOver("${inputs.l}")], { inputs: { l: {} } }), {}, { l: "a, b" });
  await run.next();
  deepEqual(itemsIn(await run.state()), ["a", "b"]);
});

Deno.test("long stdout is whole", async () => {
  using run = await started(flow([prints("seq -f '%090g' 5000", { outputs: ["stdout"] })]));
  await driveRun(run.driver);
  const lines = (await run.state()).steps.s.outputs.stdout.split("\n");
  deepEqual([lines.length, Number(lines[0]), Number(lines.at(-1))], [5000, 1, 5000]);
});

Deno.test("bytes that are not UTF-8 fail a script only if they would be part of a value", async () => {
  const cases = [
    [String.raw`printf 'caf\351'`, ["stdout"], undefined],
    [String.raw`printf '{"name": "caf\351"}'`, ["name"], undefined],
    [String.raw`printf '\351\n{"name": "café"}'`, ["name"], "café"],
    [String.raw`printf '{"name": "\357\277\275"}'`, ["name"], "\uFFFD"],
  ];
  for (const [text, outputs, name] of cases) {
    using run = await started(flow([prints(text, { outputs, on_fail: "abort" })]));
    const ending = await driveRun(run.driver);
    if (name) equal((await run.state()).steps.s.outputs.name, name);
    else match(ending.reason, /stdout is not UTF-8/);
  }
});

Deno.test("a list that a step did not declare reaches the placeholder that cites it", async () => {
  using run = await started(flow([prints("true", { next: "m" }), mapOver("${steps.s.outputs.files}")]));
  await run.exit("s", 0, '{"files": ["a", "b"], "uncited": [1]}');
  const state = await run.state();
  deepEqual([itemsIn(state), state.steps.s.outputs.uncited], [["a", "b"], undefined]);
});

Deno.test("a long id is never rounded", async () => {
  const id = "12345678901234567891";
  const inputs = {
    l: { type: "list" },
    j: { type: "json" },
    n: { type: "number" },
    file: { default: "id.json" },
  };
  const top = {
    inputs,
    inputs_file: "id.json",
    outputs: { ids: "${inputs.l.0} ${inputs.j.id} ${inputs.file.id} ${inputs.id}" },
  };
  const files = { "id.json": `{"id": ${id}}` };
  using run = await started(flow([mapOver(["x"])], top), files, { l: `[${id}]`, j: `{"id": ${id}}` });
  equal((await run.next()).outputs.ids, [id, id, id, id].join(" "));
  await refused(initRun(run.project, { slug: "n", workflow: "main.yaml", inputs: { n: id } }), /15 digits/);
});

Deno.test("a file may hold U+FFFD, and one that is not UTF-8 is refused at its line", async () => {
  using run = await started("nodes: [{ id: a, instruction: Replace \uFFFD }]", {
    "maestro.config.yaml": "a: \uFFFD",
  });
  match((await run.next()).prompt, /Replace \uFFFD/);
  Deno.writeFileSync(run.path("old.json"), Uint8Array.from('{\n"a": "caf\xe9"}', (one) => one.charCodeAt(0)));
  await refused(
    Promise.resolve().then(() => run.project.files.read("old.json")),
    /not UTF-8 text: old\.json:2/,
  );
});

Deno.test("a path through a link to the project is inside it", async () => {
  using outside = new TestProject({ "other.md": "x" });
  const link = outside.path("link");
  const node = { id: "a", instruction: "A", artifact: `${link}/out.md`, next: "m" };
  using run = await started(flow([node, mapOver(`${link}/*.md`)]));
  Deno.symlinkSync(run.root, link);
  run.write("out.md", "text");
  equal((await run.complete("a")).action, "done");
  deepEqual(itemsIn(await run.state()), ["out.md"]);
  equal((await run.json("init", "--slug", "two", "--workflow", `${link}/main.yaml`)).workflow, "main.yaml");
  equal(run.project.files.kind(`${link}/../other.md`), "outside");
});

/** Whether a cached step runs again after each change, made one after another. */
async function reruns(cache, changes, prepare = (_run) => {}) {
  const files = {
    "app/main.js": "a\n",
    "app/.rc": "a",
    "app/.hidden/deep": "a",
    "lib/x": "a",
    "lib2/x": "b",
  };
  using run = await started(
    flow([prints("true", { cache })], { inputs: { dir: { default: "app" } } }),
    files,
  );
  prepare(run);
  const ran = [];
  for (const [index, change] of [() => {}, ...changes].entries()) {
    change(run);
    const { driver, status } = await initRun(run.project, { slug: `r${index}`, workflow: "main.yaml" });
    ran.push(status === "running");
    if (status === "running") {
      await driver.report({ type: "exit", step: "s", exitCode: 0, stdout: "", via: "lead" });
    }
  }
  return ran.slice(1);
}

const relink = (target) => (run) => {
  Deno.removeSync(run.path("app/link"));
  Deno.symlinkSync(target, run.path("app/link"));
};
const CHANGES = [
  (run) => run.write("app/.rc", "b"),
  (run) => run.write("app/.hidden/deep", "b"),
  (run) => run.write("lib/x", "behind a link"),
  relink("../lib2"),
  relink("nowhere"),
  relink("elsewhere"),
  (run) => run.write("app/main.js", "a\r\n"),
  (run) => Deno.chmodSync(run.path("app/main.js"), 0o755),
  (run) => Deno.removeSync(run.path("app"), { recursive: true }),
];

for (
  const cache of [{ reads: ["app"] }, { reads: ["app/**"] }, { reads: ["${inputs.dir}"] }, { reads: ["."] }, {
    writes: ["app/"],
  }]
) {
  Deno.test(`cache ${JSON.stringify(cache)} sees all that is in the folder, and nothing else`, async () => {
    const ran = await reruns(cache, [() => {}, ...CHANGES], (run) => {
      Deno.symlinkSync("../lib", run.path("app/link"));
      Deno.symlinkSync(".", run.path("app/loop"));
    });
    deepEqual(ran, [false, ...CHANGES.map(() => true)]);
  });
}

Deno.test("a step that reads through a link out of the project is never skipped", async () => {
  using outside = new TestProject();
  const link = (run) => Deno.symlinkSync(outside.root, run.path("app/shared"));
  deepEqual(await reruns({ reads: ["app"] }, [() => {}], link), [true]);
});

const gate = (show) =>
  flow([{ id: "g", type: "gate", prompt: "OK?", show, options: [{ id: "go", label: "Go", to: "end" }] }]);

Deno.test("a gate shows all of a folder, and any change in it voids the answer", async () => {
  for (const show of ["db", "db/", "db/**"]) {
    for (const changed of ["db/1.sql", "db/.seed/new.sql"]) {
      using run = await started(gate(show), { "db/1.sql": "add", "db/.env.example": "a" });
      deepEqual((await run.next()).show, ["db/.env.example", "db/1.sql"]);
      run.write(changed, "drop");
      await refused(run.decide("g", "go"), /changed after/);
    }
  }
});

Deno.test("a gate can show its run's folder, though the ledger in it moves", async () => {
  using run = await started(gate("${run.dir}"));
  await run.next();
  await run.driver.send({ type: "note", text: "Moves the ledger" });
  equal((await run.decide("g", "go")).action, "done");
});

Deno.test("a shown file that is missing is shown as missing, and asked about again once it is there", async () => {
  using run = await started(gate(["a.md", "plan.md", "docs/*.md"]), { "a.md": "text" });
  const { show, missing, prompt } = await run.next();
  deepEqual([show, missing], [["a.md"], ["plan.md", "docs/*.md"]]);
  match(prompt, /plan\.md is missing/);
  run.write("plan.md", "text");
  await refused(run.decide("g", "go"), /plan\.md changed after/);
  ok((await run.next()).show.includes("plan.md"));
});

Deno.test("a gate shows all of a folder in a step's worktree", async () => {
  const [asks] = JSON.parse(gate(["${steps.a.worktree}/db", "${steps.a.worktree}/lib/**"])).nodes;
  using run = await started(flow([{ id: "a", instruction: "A", isolate: "worktree", next: "g" }, asks]), {
    "db/.seed": "a",
    "lib/x": "a",
  });
  Deno.symlinkSync("../lib", run.path("db/link"));
  run.commit();
  await run.next();
  const { show } = await run.complete("a");
  const { path } = (await run.state()).steps.a.worktree;
  deepEqual(show, ["db/.seed", "db/link/x", "lib/x"].map((file) => `${path}/${file}`));
});
