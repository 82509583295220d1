// tests/fixtures/stored/ is a project as the first release left it. Never make it again: migrate it on opening.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { cpSync } from "node:fs";
import { snapshot } from "./install/support.ts";
import { REPO, TestProject } from "./support/cli.ts";

const RUN = ["--slug", "spring"];

function stored() {
  const project = new TestProject();
  cpSync(`${REPO}/tests/fixtures/stored`, project.root, { recursive: true });
  return project;
}

Deno.test("a stored run opens with all of its history, and opening it changes no file", async () => {
  using project = stored();
  const before = snapshot(project);
  const { runs } = await project.json("runs");
  deepEqual(runs.map(({ slug, status }) => `${slug} ${status}`).sort(), [
    "spring running",
    "spring--ask--api done",
    "spring--ask--web running",
  ]);
  const log = await project.text("log", ...RUN);
  for (
    const moment of [
      "No network",
      "Say more",
      "tone (user-answer)",
      "rewound",
      "edited workflow",
      "on Monday",
    ]
  ) {
    ok(log.includes(moment), moment);
  }
  const { steps, models, decisions } = await project.json("report", ...RUN, "--json");
  equal(new Set(steps.map(({ type }) => type)).size, 9);
  deepEqual([models[0].total_tokens, decisions.map(({ option }) => option)], [120, ["revise", "use"]]);
  deepEqual(snapshot(project), before);
});

Deno.test("a stored run goes on to its end, from its snapshot or from its journal alone", async () => {
  for (const hasSnapshot of [true, false]) {
    using project = stored();
    if (!hasSnapshot) Deno.removeSync(project.path(".maestro/runs/spring/state.yaml"));
    const complete = (step, output, run = RUN) =>
      project.json("complete", ...run, "--step", step, "--output", output, "--inline-prompts");
    await project.json("init", ...RUN);
    match((await project.json("next", ...RUN, "--inline-prompts")).prompt, /^Try web[^]*Freeze the clock/);
    const judge = await complete("final[test]/each[1]/try", "passed=false");
    match(judge.prompt, /true.*false/);
    await complete(judge.step, "verdict=pass");
    await complete("name", "owner=design", ["--slug", "spring--ask--web"]);
    const end = await project.json(
      "gate-record",
      ...RUN,
      "--step",
      "final[legal]/clear",
      "--option",
      "cleared",
    );
    deepEqual([end.action, end.outputs], ["done", {
      words: 3,
      files: 3,
      confirmed: 2,
      owners: [{ owner: "platform" }, { owner: "design" }],
      verdict: "pass",
    }]);
  }
});

Deno.test("a stored run that git tracks goes on in two clones, changing none of its files", async () => {
  using one = stored().commit();
  using two = new TestProject();
  two.git("clone", "-q", one.root, ".");
  await one.json("complete", ...RUN, "--step", "final[test]/each[1]/try", "--output", "passed=false");
  await two.json("gate-record", ...RUN, "--step", "final[legal]/clear", "--option", "cleared");
  for (const clone of [one, two]) equal(clone.git("status", "--porcelain", "--untracked-files=no"), "");
  one.commit().git("pull", "-q", "--no-rebase", "--no-edit", two.commit().root, "main");
  const { steps } = await one.json("status", ...RUN, "--json");
  deepEqual([steps["final[test]/each[1]/try"].status, steps["final[legal]/clear"].status], ["done", "done"]);

  one.git("rm", "-q", ".maestro/runs/spring/state.yaml");
  await one.json("next", ...RUN, "--peek");
  deepEqual(JSON.parse(one.read(".maestro/runs/spring/state.yaml")).steps, steps);
});

Deno.test("a worker that the first release handed out is not served again", async () => {
  using project = stored();
  const step = "final[test]/each[1]/try";
  const { token } = JSON.parse(project.read(".maestro/runs/spring/state.yaml")).steps[step];
  project.write(".maestro/local/runs/spring/claims.json", JSON.stringify({ format: 1, tokens: token }));
  equal((await project.json("next", ...RUN)).step, "final[legal]/clear");
});

Deno.test("a stored journal that is damaged stops the run, and is left as it is", async () => {
  const path = ".maestro/runs/spring/journal.jsonl";
  for (
    const [damage, advice] of [
      [(text) => text.replace("\n", "\nnot json\n"), /journal\.jsonl:2 is damaged/],
      [(text) => `${text}<<<<<<< HEAD\n`, /conflict markers[^]*--ours/],
      [(text) => text.split("\n")[0], /ends at record 1, but state\.yaml has seen 20/],
    ]
  ) {
    using project = stored();
    const damaged = damage(project.read(path));
    project.write(path, damaged);
    match((await project.call(["next", ...RUN])).stderr, advice);
    equal(project.read(path), damaged);
  }
});

Deno.test("a stored run can be rewound to its first lap", async () => {
  using project = stored();
  await project.text("rewind", ...RUN, "--to", "approve", "--visit", "1");
  equal((await project.json("next", ...RUN)).prompt, "Use these 1 words?");
});

Deno.test("a stored collection gives its documents and its cards", async () => {
  using project = stored();
  match(await project.text("collections"), /handbook.*How the team works/);
  match(await project.text("collections", "search", "nightly"), /docs\/backups\.md[^]*café's cellar/);
  match(await project.text("collections", "search", "undo"), /Rolling back[^]*previous tag/);
});

Deno.test("stored memory gives what is known, what is waiting and what is incoming", async () => {
  using project = stored();
  match(
    await project.text("memory"),
    /waiting +dates +1 of 3[^]*known +clock +3 of 3[^]*four\.json +1 lesson/,
  );
  await project.text("builtin", "consolidate_memory");
  match(await project.text("memory"), /waiting +dates +2 of 3[^]*known +clock +3 of 3/);
});

Deno.test("nothing stored names the machine that made it", () => {
  using project = stored();
  for (const [path, text] of Object.entries(snapshot(project))) {
    ok(!/(?:^|[\s"'])(?:\/|[A-Z]:\\)\w/.test(text), path);
  }
});

Deno.test("the changelog's command removes what is generated and nothing else, whichever of it is there", async () => {
  const [, command] = /```sh\n( +git rm[^`]+)/.exec(Deno.readTextFileSync(`${REPO}/CHANGELOG.md`));
  for (const hasIndex of [true, false]) {
    using project = stored();
    project.write(".maestro/memory/knowledge/ours.md", "# Ours\n");
    project.write(".maestro/runs/python/state.yaml", "version: 1\n");
    if (!hasIndex) Deno.removeSync(project.path(".maestro/memory/index.md"));
    project.commit();
    ok(new Deno.Command("sh", { args: ["-c", command], cwd: project.root }).outputSync().success);
    deepEqual(project.git("diff", "--name-only", "HEAD").split("\n"), [
      ...hasIndex ? [".maestro/memory/index.md"] : [],
      ".maestro/memory/knowledge/testing.md",
      ...["spring--ask--api", "spring--ask--web", "spring"].map((slug) => `.maestro/runs/${slug}/state.yaml`),
    ]);
    match(await project.text("status", ...RUN), /^spring: running/);
  }
});
