import { deepEqual, equal, match, ok } from "node:assert/strict";
import { REPO, TestProject } from "../support/cli.ts";
import { REVIEW, SIGN_OFF } from "./support.ts";

const WORKFLOW = ".maestro/workflows/review.yaml";
const SCENARIOS = ".maestro/workflows/review.test.yaml";
const fixture = (name: string) => Deno.readTextFileSync(`${REPO}/tests/fixtures/dialects/${name}`);
const PUBLISHED = "scenarios:\n  - name: published\n    replies: { approve: publish }\n";

Deno.test("test merges coverage by file, can fail below a figure, and touches nothing", async () => {
  using project = new TestProject({
    [WORKFLOW]: REVIEW,
    [SCENARIOS]: PUBLISHED,
    ".maestro/workflows/outer.yaml": "nodes: [{ id: inner, type: subworkflow, workflow: review }]",
    ".maestro/workflows/outer.test.yaml":
      "scenarios: [{ name: revised, replies: { inner/approve: [revise, publish] } }]",
    ".workflows/untested.yaml": "nodes: [{ id: only, instruction: Work. }]",
    "maestro.config.yaml": "limits: { steps: 1 }",
  }).commit();
  equal(
    await project.text("test", "--coverage"),
    `ok   .maestro/workflows/outer.test.yaml (1 of 1)
ok   ${SCENARIOS} (1 of 1)

Coverage: 6 of 9 routes and options (66.6%)
      1/1  .maestro/workflows/outer.yaml
      5/7  ${WORKFLOW}
           never taken: check: when \${steps.check.outputs.verdict} == fail -> write
           never taken: approve: option drop -> abort
      0/1  .workflows/untested.yaml
           never taken: only: next -> end

2 passed, 0 failed
`,
  );
  const { code, stdout } = await project.call(["test", "review", "--min-coverage", "100"]);
  equal(code, 1);
  match(stdout, /4 of 7[^]*Coverage is below 100%/);
  equal(project.git("status", "--porcelain", "--ignored"), "");
});

Deno.test("a failure has its line, in the terminal and in JUnit XML", async () => {
  using project = new TestProject({
    [WORKFLOW]: REVIEW,
    [SCENARIOS]: `\uFEFFreplies: { publish: real_one }\n${PUBLISHED}`,
    "tests/a b/review.test.yaml":
      `replies: { write: retry }\n${PUBLISHED}  - name: <é> & co\n    expect:\n      waiting: check\n`
        .replaceAll("\n", "\r\n"),
  });
  const { code, stdout } = await project.call(["test", ".", "--junit", "out/junit.xml"]);
  equal(code, 1);
  match(
    stdout,
    /FAIL tests\/a b\/review.test.yaml \(1 of 2\)\n {2}<é> & co\n {4}tests\/a b\/review.test.yaml:7: The run should wait at "check"/,
  );
  match(stdout, /warning: unused-reply: No scenario used the reply to "write"/);
  match(stdout, /review.test.yaml \(not run\)\nerror: bad-reply[^]*\n1 passed, 2 failed\n$/);
  const xml = project.read("out/junit.xml");
  match(
    xml,
    /tests="2" failures="1" errors="0"[^]*name="&#60;é&#62; &#38; co"[^]*<failure message="The run should wait/,
  );
  match(xml, /tests="1" failures="0" errors="1"/);
  equal((await project.json("test", "tests", "--only", "PUBLISHED", "--json")).passed, 1);
});

Deno.test("test says how to begin when there is no scenario", async () => {
  using project = new TestProject({ [WORKFLOW]: REVIEW });
  const { code, stderr } = await project.call(["test", "review"]);
  equal(code, 2);
  match(stderr, /maestro test --scaffold .maestro\/workflows\/review.yaml/);
});

Deno.test("--scaffold writes a passing scenario in any dialect, and keeps what a file had", async () => {
  const mine =
    "# Mine.\nreplies:   {approve: drop}\nscenarios:\n- {name: the happy path, expect: {status: failed}}  # Kept.\n";
  using project = new TestProject({
    [WORKFLOW]: REVIEW,
    [SCENARIOS]: mine,
    ".maestro/workflows/graph.yaml": fixture("code-review-pipeline.yaml"),
    ...Object.fromEntries(
      ["rust-clippy", "cargo-test", "cargo-audit", "text-summarizer"].map((
        name,
      ) => [`.agents/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: A step.\n---\n`]),
    ),
    ".maestro/workflows/steps.json": fixture("ingest-logs.json"),
  });
  for (const id of ["review", "graph", "steps"]) await project.text("test", "--scaffold", id);
  ok(project.read(SCENARIOS).startsWith(`${mine}- name: the happy path (2)\n`));
  match(await project.text("test"), /\n4 passed, 0 failed\n$/);
});

Deno.test("--from-run repeats a real run, child runs and all", async () => {
  using project = new TestProject({
    "sign.yaml": SIGN_OFF,
    "docs/a.md": "A",
    "main.yaml": `
outputs: { results: "\${steps.each.outputs.results}" }
nodes:
  - id: plan
    instruction: Plan.
    artifact: plan.json
    outputs: [path]
    routes: [{ when: "\${steps.plan.outputs.path.go}", to: each }, { to: abort }]
  - { id: each, type: map, over: docs/*.md, separate_runs: true, steps: [{ id: sign, type: subworkflow, workflow: sign.yaml }] }
`,
  }).commit();
  await project.json("init", "--slug", "real", "--workflow", "main.yaml");
  await project.json("fail", "--slug", "real", "--step", "plan", "--reason", "Too vague");
  project.write("plan.json", '{"go": true}');
  const { children: [child] } = await project.json(
    "complete",
    "--slug",
    "real",
    "--step",
    "plan",
    "--output",
    "path=plan.json",
  );
  await project.json("complete", "--slug", child, "--step", "sign/draft", "--outputs", "{}");
  match(await project.text("test", "--from-run", "real"), /waits at "each\[0\]\/sign\/ask"/);
  await project.json("gate-record", "--slug", child, "--step", "sign/ask", "--option", "reject");
  equal((await project.json("next", "--slug", "real")).action, "done");
  await project.text("test", "--from-run", "real");
  match(
    project.read("main.test.yaml"),
    /fail: Too vague[^]*each\[0\]\/sign\/ask: reject[^]*decision: reject/,
  );
  match(await project.text("test", "main.yaml"), /2 passed, 0 failed/);

  project.write("main.yaml", project.read("main.yaml").replace('go}"', 'go} == never"'));
  const { code, stderr } = await project.call(["test", "--from-run", "real"]);
  equal(code, 3);
  match(stderr, /it went to "each\[0\]\/sign\/draft", but with the same replies it now failed/);
});

Deno.test("--from-run copies the JSON files that a run read, and no other", async () => {
  const sort = (on: string) => ({ type: "switch", on, cases: { yes: [] } });
  const steps = [sort("{inputs.plan.go}"), { type: "map", over: "uploads/*", do: [sort("{item.ok}")] }];
  using project = new TestProject({
    "uploads/input.json": '{"plan": "plan.json", "ok": "yes"}',
    "uploads/a.json": '{"ok": "yes"}',
    "plan.json": '{"go": "yes"}',
    "other.json": "{}",
    "flow.json": JSON.stringify({ schema: 1, id: "flow", steps }),
  });
  await project.text("run", "flow.json", "--slug", "real");
  await project.text("test", "--from-run", "real");
  ok(!project.read("flow.test.yaml").includes("other.json"));
  match(await project.text("test", "flow.json"), /1 passed, 0 failed/);
});

Deno.test("a scenario names only the steps that a JSON workflow has, and finds its collections empty", async () => {
  using project = new TestProject({
    ".workflows/ingest-logs.json": fixture("ingest-logs.json"),
    ".workflows/ingest-logs.test.yaml": `
files: { uploads/a.log: Disk full }
replies: { classify/agent: { artifact: '{"collection": "logs", "source": "uploads/a.log"}' } }
scenarios:
  - name: filed
    replies: { review: approve }
    expect: { path: [classify, review, commit], steps: { commit/*: { outputs: { change: created } } } }
  - name: rejected
    replies: { review: reject }
    expect: { path: [classify, review, status-reject] }`,
    "uploads/a.log": "Disk full",
  });
  await project.text("collections", "create", "logs");
  await project.text("builtin", "ingest_to_collection", "collection=logs", "path=uploads/a.log");
  match(await project.text("test"), /2 passed, 0 failed/);
});

Deno.test("simulate prints the happy path, faults and verdicts", async () => {
  using project = new TestProject({
    [WORKFLOW]: REVIEW,
    "planted.yaml": REVIEW.replace("model: opus", "on_fail: publish").replace(
      "page.md",
      "${steps.approve.outputs.choice}",
    ),
    "maestro.config.yaml": "models: { aliases: { haiku: small } }",
  });
  deepEqual((await project.text("simulate", "review")).split("\n"), [
    "write    agent   small",
    "check    agent   opus",
    "approve  gate           person chooses publish -> publish",
    "publish  script",
    "",
    "Done after 2 agent steps, 1 script, 1 gate and 0 interviews.",
    "",
  ]);
  const proof = ["--require-gate", "approve", "--before", "publish"];
  equal(
    await project.text("simulate", "review", ...proof),
    'Proved: no path starts "publish" without publish at "approve".\n' +
      `Where no hooks run, "approve" takes the lead's word for the answer. "confirm: direct" does not.\n`,
  );
  match(
    await project.text("simulate", "review", "--explore", "--bound", "2"),
    /undecided: [^]*cut short at its bound of 2/,
  );

  const explored = await project.call(["simulate", "planted.yaml", "--explore"]);
  equal(explored.code, 1);
  match(explored.stdout, /^dead-end: planted.yaml#write: /);
  project.write("planted.yaml", REVIEW.replace("model: opus", "on_fail: publish"));
  const bypassed = await project.call(["simulate", "planted.yaml", ...proof]);
  equal(bypassed.code, 1);
  match(bypassed.stdout, /^Not so: [^]*check +agent +small +fails; on_fail -> publish\n +publish +script\n$/);
});

Deno.test("--from-run of a cancelled run waits where that stood", async () => {
  using project = new TestProject({
    "w.yaml": "nodes: [{ id: a, type: script, run: [git, --version], next: b }, { id: b, instruction: B }]",
  });
  await project.call(["run", "w.yaml", "--slug", "gone"]);
  await project.text("cancel", "--slug", "gone");
  match(await project.text("test", "--from-run", "gone"), /waits at "b"/);
  match(await project.text("test"), /1 passed, 0 failed/);
});

Deno.test("a workflow that does not load has no coverage to claim", async () => {
  using project = new TestProject({
    [WORKFLOW]: "nodes: [{ id: a, next: nowhere }]",
    [SCENARIOS]: PUBLISHED,
  });
  const { code, stdout } = await project.call(["test", "review", "--min-coverage", "50"]);
  equal(code, 1);
  match(stdout, /Coverage: not measured[^]*Coverage is below 50%/);
});
