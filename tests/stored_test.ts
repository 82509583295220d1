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
