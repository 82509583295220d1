import { deepEqual, equal, rejects, throws } from "node:assert/strict";
import { join } from "pathe";
import { compileOrRefuse, initRun, Project, runScenarios, runScript, SDLC_PACK, stateOf } from "../../mod.ts";
import { REPO, TestProject } from "../support/cli.ts";
import { WORD_PACK } from "./word_pack.ts";

const FILES = {
  "count.yaml": `
nodes:
  - { id: write, type: script, run: [sh, -c, "echo one two three four > words.txt"], next: count }
  - { id: count, type: builtin, call: count_words, with: { path: words.txt } }
outputs: { words: "\${steps.count.outputs.words}", size: "\${steps.count.outputs.size}" }`,
  "count.test.yaml": `
scenarios:
  - name: two words are short
    files: { words.txt: one two }
    replies: { write: { exit: 0 } }
    expect: { outputs: { words: 2, size: short } }
  - name: a wrong count
    files: { words.txt: one two }
    replies: { write: { exit: 0 } }
    expect: { outputs: { words: 5 } }`,
};

Deno.test("a program adds a built-in, and runs a served script", async () => {
  using folder = new TestProject(FILES);
  const { driver } = await initRun(new Project(folder.root, [WORD_PACK]), {
    slug: "w",
    workflow: "count.yaml",
  });
  const script = await driver.next();
  equal(script.action, "run_script");
  const last = await runScript(driver, script);
  deepEqual([last.action, last.outputs], ["done", { words: 4, size: "long" }]);
  equal((await stateOf(driver)).steps.count.status, "done");
});

Deno.test("scenarios run a program's built-ins", async () => {
  using folder = new TestProject(FILES);
  const [{ problems, scenarios }] = await runScenarios(new Project(folder.root, [WORD_PACK]), ["count.yaml"]);
  deepEqual(problems, []);
  deepEqual(scenarios.map(({ failures }) => failures.length), [0, 1]);
});

Deno.test("a project knows only the packs that it is handed, and refuses two built-ins of one name", async () => {
  using folder = new TestProject({
    ...FILES,
    "repos.yaml": "nodes: [{ id: a, type: builtin, call: list_repos }]",
  });
  const compiles = (file, packs) => compileOrRefuse(new Project(folder.root, packs), file);
  compiles("repos.yaml", undefined);
  compiles("repos.yaml", [SDLC_PACK, WORD_PACK]);
  throws(() => compiles("repos.yaml", [WORD_PACK]), /list_repos/);
  throws(() => compiles("count.yaml", undefined), /count_words/);
  const twice = new Project(folder.root, [WORD_PACK, { ...WORD_PACK, name: "more" }]);
  await rejects(initRun(twice, { slug: "w", workflow: "count.yaml" }), /"more".*"count_words"/);
});

Deno.test("defineBuiltin infers the types of arguments and outputs", async () => {
  const args = ["check", join(REPO, "tests/library/word_pack.ts")];
  const { code, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: REPO }).output();
  equal(code, 0, new TextDecoder().decode(stderr));
});
