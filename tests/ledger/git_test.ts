// What git and formatters do to one checkout.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { refused } from "../support/driver.ts";
import { Clone, RUN, started } from "./support.ts";

const CHAIN = `nodes:
  - { id: a, instruction: A, next: b }
  - { id: b, instruction: B, artifact: "\${run.dir}/b.json", next: c }
  - { id: c, instruction: "C \${steps.b.outputs.file.n}", next: d }
  - { id: d, instruction: D }`;

/** The first step is committed, and the second is not. */
async function midRun() {
  const clone = await started(CHAIN);
  await clone.complete("a");
  clone.commit();
  clone.write(`${RUN}/b.json`, '{"n": 7}');
  await clone.complete("b", { file: `${RUN}/b.json` });
  return clone;
}

const UPHEAVALS = {
  "clean -fdx": [[["clean", "-fdx"]], []],
  "reset --hard to before the run": [[["add", "-A"], ["reset", "--hard", "HEAD~"]], []],
  "stash -u": [[["stash", "-u"]], [["stash", "pop"]]],
  "stash --all": [[["stash", "--all"]], [["stash", "pop"]]],
  "checkout of an older branch": [
    [["add", "-A"], ["commit", "-m", "B"], ["checkout", "-b", "old", "HEAD~2"]],
    [["checkout", "main"]],
  ],
};

for (const [name, [away, back]] of Object.entries(UPHEAVALS)) {
  Deno.test(`after git ${name}, a run forgets nothing, git goes on working, and a clone gets all of it`, async () => {
    using clone = await midRun();
    const { token } = await clone.next({ peek: false });
    for (const args of away) clone.git(...args);
    ok(!clone.git("add", "-An").includes("local"));
    deepEqual((await clone.next({ peek: false })).in_flight, ["c"]);
    await clone.start();
    const action = await clone.next({ peek: true });
    match(action.prompt, /^C 7/);
    ok(action.token !== token);
    equal((await clone.complete("c")).step, "d");
    ok(!clone.git("add", "-An").includes("local"));
    for (const args of back) clone.git(...args);
    equal((await clone.next()).step, "d");
    equal(clone.read(`${RUN}/b.json`), '{"n": 7}');
    deepEqual(JSON.parse(clone.read(`${RUN}/state.yaml`)).run.cursors, ["d"]);
    using mate = clone.clone();
    equal((await mate.next()).step, "d");
    equal(mate.git("status", "--porcelain"), "");
  });
}

Deno.test("a record that git stash takes back to an older version is not forgotten", async () => {
  using clone = await midRun();
  clone.commit().write(`${RUN}/b.json`, '{"n": 8}');
  await clone.driver.send({ type: "note", text: "Recounted" });
  clone.git("stash");
  for (const _ of [1, 2]) {
    match((await clone.next()).prompt, /^C 8[^]*Read a copy in place of each:\n- .*b\.json/);
    await clone.driver.send({ type: "note", text: "Still stashed" });
  }
  clone.git("stash", "pop");
  ok(!(await clone.next()).prompt.includes("copy"));
  // Put back by hand, the older version is a person's edit.
  clone.write(`${RUN}/b.json`, '{"n": 7}');
  match((await clone.next()).prompt, /^C 7/);
});

Deno.test("looking at a run from another branch leaves nothing there to commit", async () => {
  using clone = await midRun();
  clone.commit().git("checkout", "-b", "old", "HEAD~2");
  deepEqual((await clone.state()).run.cursors, ["c"]);
  equal(clone.git("status", "--porcelain"), "");
});

Deno.test("a step that takes the tree back does not make the steps before it run again", async () => {
  using clone = await started(`nodes:
  - { id: go, type: gate, prompt: Go?, options: [{ id: go, label: Go, to: deploy }] }
  - { id: deploy, type: script, run: [sh, -c, "echo x >> .git/deploys"], next: tidy }
  - { id: tidy, type: script, run: [sh, -c, "git reset -q --hard && git clean -qfdx"] }`);
  await clone.report({ type: "decide", step: "go", option: "go" });
  await clone.commit().text("run", "--slug", "demo");
  equal(clone.read(".git/deploys"), "x\n");
  using mate = clone.clone();
  equal((await mate.next()).action, "done");
});

Deno.test("git clean -ffdx takes the store too, and the run still forgets nothing", async () => {
  using clone = await midRun();
  clone.git("clean", "-ffdx");
  ok(!clone.exists(".maestro/local"));
  equal((await clone.next()).step, "c");
});

Deno.test("a prompt that is written again does not stand in the way of git stash pop", async () => {
  using clone = await midRun();
  await clone.next({ inlinePrompts: false });
  clone.git("stash", "--all");
  match(clone.read((await clone.next({ inlinePrompts: false })).prompt_file), /^C 7/);
  clone.git("stash", "pop");
});

Deno.test("a formatter that indents, sorts keys and ends lines with CRLF changes no run", async () => {
  using clone = await midRun();
  const sorted = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  const names = [...Deno.readDirSync(clone.path(`${RUN}/ledger`))].map(({ name }) => `ledger/${name}`);
  for (const path of [...names, "state.yaml"].map((name) => `${RUN}/${name}`)) {
    clone.write(path, JSON.stringify(JSON.parse(clone.read(path)), sorted, 2).replaceAll("\n", "\r\n"));
  }
  using mate = clone.clone();
  for (const each of [clone, mate]) equal((await each.complete("c")).step, "d");
});

Deno.test("each result of a map is shared once, and comes back whole in a clone", async () => {
  using clone = await started(`nodes:
  - { id: m, type: map, over: [0, 1, 2, 3, 4, 5], steps: [{ id: s, instruction: S, outputs: { text: string, rows: list } }] }
outputs: { all: "\${steps.m.outputs.results}" }`);
  const results = [0, 1, 2, 3, 4, 5].map((item) => ({
    text: `$value:${`${item} `.repeat(25_000)}`,
    rows: Array.from({ length: 1_000 }, (_, row) => ({ item, row, note: "Of some length" })),
  }));
  for (const [item, result] of results.entries()) await clone.complete(`m[${item}]/s`, result);
  const size = JSON.stringify(results).length;
  ok(clone.shared().length < 1.1 * size, `${clone.shared().length} for ${size}`);
  ok(clone.read(`${RUN}/state.yaml`).length < 10_000);
  using mate = clone.clone();
  for (const each of [clone, mate]) deepEqual((await each.next()).outputs, { all: results });
});

Deno.test("text that holds the project's location reaches a clone as it was", async () => {
  using clone = new Clone({
    "main.yaml": 'inputs: { t: {} }\nnodes: [{ id: a, instruction: "${inputs.t}" }]',
  });
  await clone.start({ t: `Redirect ${clone.root}/login` });
  using mate = clone.clone();
  ok((await mate.next()).prompt.startsWith(`Redirect ${clone.root}/login`));
});

Deno.test("a step that runs git clean -ffdx, in a run that was never committed, is not the end of it", async () => {
  using clone = new Clone({
    "main.yaml": `nodes:
  - { id: deploy, type: script, run: [sh, -c, "echo x >> .git/deploys"], next: tidy }
  - { id: tidy, type: script, run: [git, clean, -qffdx], next: tell }
  - { id: tell, instruction: Tell }`,
  }).commit();
  await clone.call(["run", "main.yaml", "--slug", "demo"]);
  clone.git("clean", "-ffdx");
  equal((await clone.json("next")).step, "tell");
  clone.git("clean", "-ffdx");
  equal((await clone.json("init", "--slug", "demo", "--workflow", "main.yaml")).created, false);
  equal((await clone.complete("tell")).action, "done");
  equal(clone.read(".git/deploys"), "x\n");
  // As between two jobs on one CI machine.
  clone.git("clean", "-ffdx");
  equal((await clone.json("init", "--slug", "demo", "--workflow", "main.yaml")).created, true);
});

Deno.test("a formatter over the workflow halts no run, here or in a clone, and a real edit still does", async () => {
  using clone = await midRun();
  const formatted = `# Tidied\n${CHAIN.replaceAll(", ", ",\n      ").replaceAll('"', "'")}\n`;
  clone.write("main.yaml", formatted);
  using mate = clone.clone();
  for (const each of [clone, mate]) {
    equal((await each.complete("c")).step, "d");
    ok(!/changed|edited/.test(await each.text("status")));
    each.write("main.yaml", formatted.replace("instruction: D", "instruction: E"));
    await refused(each.next(), /main\.yaml changed since/);
  }
});

Deno.test("lessons that are folded in during git stash --all do not stand in the way of its pop", async () => {
  using clone = await started(CHAIN);
  const learn = (slug) => {
    const lessons = [{ domain: "review", key: slug, text: `Lesson ${slug}.` }];
    clone.write(`.maestro/memory/incoming/${slug}.json`, JSON.stringify({ slug, lessons }));
    return clone.text("builtin", "consolidate_memory", "threshold=1");
  };
  await learn("one");
  clone.commit().git("stash", "--all");
  await learn("two");
  await clone.text("memory", "forget", "review", "one");
  clone.git("stash", "pop");
  await learn("three");
  deepEqual(clone.read(".maestro/memory/knowledge/review.md").match(/Lesson \w+/g), [
    "Lesson three",
    "Lesson two",
  ]);
});

for (const kind of ["worktree", "folder"]) {
  Deno.test(`git stash --all and its pop work around a step, in a project that is a ${kind} of a repository`, async () => {
    using clone = new Clone({ "main.yaml": CHAIN, "app/main.yaml": CHAIN }).commit();
    if (kind === "worktree") clone.git("worktree", "add", "-q", "linked");
    const folder = kind === "worktree" ? "linked" : "app";
    const call = (...args) => clone.json("--root", folder, ...args);
    await call("init", "--slug", "demo", "--workflow", "main.yaml");
    clone.git("-C", folder, "stash", "--all");
    equal((await call("complete", "--step", "a")).step, "b");
    ok(!clone.git("-C", folder, "status", "--short", "-uall").includes(".maestro/local"));
    clone.git("-C", folder, "stash", "pop");
  });
}

for (const committed of [0, 2]) {
  Deno.test(`the ledger of a run that ends is compacted, and whole, with ${committed} steps in git before`, async () => {
    const nodes = Array.from({ length: 30 }, (_, n) => ({
      id: `s${n}`,
      instruction: `Step ${n}`,
      outputs: { v: "object" },
      next: n < 29 ? `s${n + 1}` : "end",
    }));
    using clone = await started(JSON.stringify({ nodes }));
    for (const [n, { id }] of nodes.entries()) {
      await clone.complete(id, {
        v: { index: `${n}`, word: `plain-é${n}`, long: n % 9 ? "" : "x".repeat(300) },
      });
      if (n + 1 === committed) clone.commit();
    }
    equal([...Deno.readDirSync(clone.path(`${RUN}/ledger`))].length, committed ? committed + 2 : 1);
    equal(clone.git("status", "--short", "-uno"), "");
    ok(clone.shared().length < 12_000 && clone.shared().includes('{"word":"plain-é17"}'));
    using mate = clone.clone();
    deepEqual(await mate.driver.journal(), await clone.driver.journal());
    equal((await mate.next()).action, "done");
  });
}

Deno.test("large results that come in one batch are shared in files of a few megabytes", async () => {
  const step = { id: "do", instruction: "Write", outputs: ["text"] };
  const over = Array.from({ length: 12 }, (_, n) => n);
  using clone = await started(JSON.stringify({ nodes: [{ id: "each", type: "map", over, steps: [step] }] }));
  const { driver } = clone;
  await driver.batch(async () => {
    for (const n of over) {
      const outputs = { text: `${n} `.padEnd(800_000, "x") };
      await driver.send({ type: "complete", step: `each[${n}]/do`, outputs, via: "lead" });
    }
  });
  const folder = clone.path(`${RUN}/ledger`);
  const sizes = [...Deno.readDirSync(folder)].map(({ name }) => Deno.statSync(`${folder}/${name}`).size);
  ok(Math.max(...sizes) < 5_000_000, `${sizes}`);
  using mate = clone.clone();
  equal((await mate.next()).action, "done");
});
