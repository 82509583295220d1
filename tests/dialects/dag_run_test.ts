import { deepEqual, equal, match, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { BASIC_SKILLS, dag, fixture, lead, run, skills } from "./support.ts";

const REVIEW_SKILLS = {
  "rust-clippy": 'echo "lint of $(cat)"',
  "cargo-test": "echo 3 passed",
  "cargo-audit": "echo 1 advisory; exit 1",
};

function project(steps: string, more = "", files = {}) {
  return new TestProject({ ...BASIC_SKILLS, "main.yaml": dag(steps, more), ...files });
}

Deno.test("the specification's example runs unchanged, and so does its conversion", async () => {
  using folder = new TestProject({
    "workflow.yaml": fixture("code-review-pipeline.yaml"),
    ...skills({ ...REVIEW_SKILLS, "text-summarizer": `sed 's/^{"sources"://; s/}$//'` }),
  });
  folder.write("native.yaml", await folder.text("convert", "workflow.yaml"));
  for (const file of ["workflow.yaml", "native.yaml"]) {
    const { status, outputs, statuses } = await run(folder, file, "--input", "repo_path=my repo");
    equal(status, "done");
    deepEqual(outputs.review_report.map((text) => text.trim()), [
      'lint of {"path":"my repo"}',
      "3 passed",
      "1 advisory",
    ]);
    deepEqual(statuses, { dag: "done", lint: "done", test: "done", security: "failed", summary: "done" });
  }
  const { code, stderr } = await folder.call(["run", "workflow.yaml"]);
  ok(code);
  match(stderr, /repo_path/);
});

Deno.test("a skill without an entry script is an agent step that owes what others read", async () => {
  using folder = project(
    `
  - {id: Think, skill: thinker, inputs: {about: tides}}
  - {id: use, skill: echo, inputs: {got: "\${steps.Think.outputs.points}"}}`,
    'output_mapping: {got: "${steps.use.outputs.got}"}',
    skills({ thinker: null }),
  );
  const { outputs, served: [agent] } = await lead(folder, "a", "main.yaml", {
    work: () => ({ points: [1, 2] }),
  });
  deepEqual([agent.step, agent.skill, agent.outputs], ["dag/think", "thinker", ["points"]]);
  match(agent.prompt, /tides/);
  deepEqual(outputs, { got: [1, 2] });
});

Deno.test("all six placeholder forms, with typed inputs and their defaults", async () => {
  using folder = project(
    `
  - {id: first, skill: echo, inputs: {n: "\${inputs.n}", list: "\${inputs.list}", none: "<\${inputs.note}>"}}
  - id: each
    for_each: \${steps.first.outputs.list}
    body:
      - {id: say, skill: echo, inputs: {text: "\${loop.index}=\${loop.item} \${config.team.name} $\${kept}"}}
  - {id: secret, skill: length, inputs: {token: "\${env.DIALECT_TOKEN}"}}`,
    `inputs:
  - {name: n, type: integer, default: 7}
  - {name: list, type: array, default: [a, "b $(c) é"]}
  - {name: note}
output_mapping:
  n: \${steps.first.outputs.n}
  none: \${steps.first.outputs.none}
  last: \${steps.each.outputs.text}
  count: \${steps.each.outputs.count}
  length: \${steps.secret.outputs.result}`,
    { "maestro.config.yaml": "team: {name: core}", ...skills({ length: "tr -d '\\n' | wc -c" }) },
  );
  const { stdout } = await folder.call(["run", "main.yaml", "--outputs-only"], {
    env: { DIALECT_TOKEN: "hunter2-x" },
  });
  deepEqual(JSON.parse(stdout), {
    n: 7,
    none: "<>",
    last: "1=b $(c) é core ${kept}",
    count: 2,
    length: '{"token":"hunter2-x"}'.length,
  });
});

Deno.test("independent steps, and those of a parallel group, really run at once", async () => {
  // Each waits for all three to have started, which would time out if they took turns.
  const meet =
    `touch "$MAESTRO_ROOT/met/$$"; until [ "$(ls "$MAESTRO_ROOT/met" | wc -l)" -ge 3 ]; do sleep 0.02; done; cat`;
  using folder = project(
    `
  - {id: a, skill: meet}
  - id: group
    parallel:
      - {id: b, skill: meet, inputs: {v: B}}
      - {id: c, skill: meet, inputs: {v: C}}
  - {id: join, skill: echo, inputs: {v: "\${steps.b.outputs.v}\${steps.group.outputs.c.v}"}}`,
    'output_mapping: {v: "${steps.join.outputs.v}", b: "${steps.b.outputs.v}"}',
    { ...skills({ meet }), "met/.keep": "" },
  );
  deepEqual((await run(folder, "main.yaml")).outputs, { v: "BC", b: "B" });
});

Deno.test("a false if keeps its dependents from running, however far down", async () => {
  using folder = project(
    `
  - {id: check, if: "\${inputs.deploy}"}
  - {id: deploy, skill: echo, depends_on: [check], inputs: {url: here}}
  - {id: smoke, skill: echo, inputs: {url: "\${steps.deploy.outputs.url}"}}
  - {id: otherwise, skill: echo, depends_on: [check], if: "not \${steps.check.outputs.condition}"}
  - {id: guarded, skill: echo, if: "\${inputs.deploy == 'yes'}"}
  - {id: after, skill: echo, depends_on: guarded}
  - {id: always, skill: echo}`,
    `inputs: [{name: deploy}]
output_mapping: {condition: "\${steps.check.outputs.condition}", url: "\${steps.smoke.outputs.url}"}`,
  );
  const skipped = ({ statuses }) => Object.keys(statuses).filter((id) => statuses[id] === "skipped").sort();
  for (const args of [[], ["--input", "deploy=No"], ["--input", "deploy=False"]]) {
    const ending = await run(folder, "main.yaml", ...args);
    deepEqual(skipped(ending), ["after", "deploy", "guarded", "smoke"]);
    deepEqual(ending.outputs, { condition: false, url: "" });
  }
  const ending = await run(folder, "main.yaml", "--input", "deploy=yes");
  deepEqual(skipped(ending), ["otherwise"]);
  deepEqual(ending.outputs, { condition: true, url: "here" });
});

Deno.test("an if can look at the environment", async () => {
  using folder = project(
    `
  - {id: bare, if: "\${env.DIALECT_FLAG}"}
  - {id: a, skill: echo, depends_on: bare}
  - {id: b, skill: echo, if: "\${env.DIALECT_FLAG}", inputs: {v: 1}}`,
    'output_mapping: {a: "${steps.a.status}", b: "${steps.b.status}"}',
  );
  for (
    const [env, status] of [[{ DIALECT_FLAG: "enabled" }, "done"], [{ DIALECT_FLAG: "0" }, "skipped"], [
      {},
      "skipped",
    ]]
  ) {
    const { stdout, stderr } = await folder.call(["run", "main.yaml", "--outputs-only"], { env });
    deepEqual(JSON.parse(stdout || "null"), { a: status, b: status }, stderr);
  }
});

Deno.test("on_error: fail stops the workflow, and is the default", async () => {
  using folder = project("\n  - {id: a, skill: boom}\n  - {id: b, skill: echo, depends_on: [a]}");
  const { code, status, reason, statuses } = await run(folder, "main.yaml");
  deepEqual([code, status, statuses.b], [1, "failed", undefined]);
  match(reason, /exit code 3/);
});

for (const form of ["retry(2)", "!retry {count: 2, backoff_ms: 10}", "{retry: {count: 2, backoff_ms: 0}}"]) {
  Deno.test(`on_error: ${form} makes two more attempts, and no third`, async () => {
    const flaky = (needed) => `echo x >> tries; [ "$(wc -l < tries)" -ge ${needed} ]`;
    using folder = project(
      `\n  - id: a\n    skill: third\n    on_error: ${form}\n  - id: b\n    skill: never\n    depends_on: a\n    on_error: ${form}`,
      "",
      skills({ third: flaky(3), never: flaky(4) }),
    );
    const { statuses } = await run(folder, "main.yaml");
    deepEqual(statuses, { dag: "failed", a: "done", b: "failed" });
    equal(folder.read(".agents/skills/never/tries"), "x\nx\nx\n");
  });
}

const SPARE =
  "\n  - {id: spare, skill: echo, depends_on: [a], inputs: {v: 'spare for ${steps.a.outputs.exit_code}'}}";
for (
  const form of [
    `on_error: fallback(spare)${SPARE}`,
    `on_error: !fallback {step_id: spare}${SPARE}`,
    `on_error: {fallback: spare}${SPARE}`,
    `on_error: fallback\n    fallback: spare${SPARE}`,
    "on_error: fallback\n    fallback: {skill: echo, inputs: {v: spare for 3}}",
  ]
) {
  Deno.test(`a fallback's result stands for the failed step's: ${form.split("\n  -")[0].replace(/\s+/g, " ")}`, async () => {
    const steps = (skill) =>
      `\n  - {id: z, skill: echo, inputs: {v: "\${steps.a.outputs.v}"}}\n  - id: a\n    skill: ${skill}\n    inputs: {v: own}\n    ${form}`;
    const mapping = 'output_mapping: {v: "${steps.z.outputs.v}"}';
    using folder = project(steps("boom"), mapping, { "fine.yaml": dag(steps("echo"), mapping) });
    deepEqual((await run(folder, "main.yaml")).outputs, { v: "spare for 3" });
    const fine = await run(folder, "fine.yaml");
    deepEqual([fine.outputs, Object.keys(fine.statuses).sort()], [{ v: "own" }, ["a", "dag", "z"]]);
  });
}

Deno.test("a fallback that fails too fails the workflow", async () => {
  using folder = project("\n  - {id: a, skill: boom, on_error: fallback(b)}\n  - {id: b, skill: boom}");
  equal((await run(folder, "main.yaml")).status, "failed");
});

Deno.test("a loop runs items and steps in order, with fallbacks, and stops at a failure", async () => {
  const log = `text=$(cat); echo "$text" >> "$MAESTRO_ROOT/log"; echo "$text"; [ "$text" != '{"v":"stop"}' ]`;
  using folder = project(
    `
  - id: each
    for_each: "first, \${inputs.more}"
    body:
      - {id: try, skill: boom, on_error: fallback(spare)}
      - {id: spare, skill: echo, inputs: {v: "\${loop.item}"}}
      - {id: log, skill: log, inputs: {v: "\${steps.try.outputs.v}"}}`,
    'inputs: [{name: more}]\noutput_mapping: {last: "${steps.each.outputs.v}"}',
    skills({ log }),
  );
  deepEqual((await run(folder, "main.yaml", "--input", "more=b*,c")).outputs, { last: "c" });
  equal((await run(folder, "main.yaml", "--input", "more=stop,never")).status, "failed");
  deepEqual(folder.read("log").match(/(?<=:")[^"]+/g), ["first", "b*", "c", "first", "stop"]);
});

Deno.test("a loop over nothing succeeds", async () => {
  using folder = project(
    `\n  - {id: none, for_each: [], body: [{id: a, skill: boom}]}
  - {id: blank, for_each: "\${inputs.items}", body: [{id: a, skill: boom}]}`,
    "inputs: [{name: items, type: list, default: []}]",
  );
  equal((await run(folder, "main.yaml")).status, "done");
});

Deno.test("a workflow step embeds a child of any dialect, found by id", async () => {
  using folder = project(
    `\n  - {id: child, workflow: greet, inputs: {who: Zoë}}`,
    'output_mapping: {text: "${steps.child.outputs.text}"}',
    {
      ".maestro/workflows/greet.yaml": dag(
        '\n  - {id: say, skill: echo, inputs: {v: "Hello ${inputs.who}"}}',
        'inputs: [{name: who, required: true}]\noutput_mapping: {text: "${steps.say.outputs.v}"}',
      ),
    },
  );
  deepEqual((await run(folder, "main.yaml")).outputs, { text: "Hello Zoë" });
});

Deno.test("an output that a finished step lacks fails the step that reads it", async () => {
  using folder = project(
    `\n  - {id: a, skill: echo}\n  - {id: b, skill: echo, inputs: {v: "\${steps.a.outputs.nope}"}}`,
  );
  const { status, reason } = await run(folder, "main.yaml");
  equal(status, "failed");
  match(reason, /steps\.a\.outputs\.nope/);
});

Deno.test("output_mapping takes plain text as result, an empty loop as empty, and nothing else that is missing", async () => {
  const steps = "\n  - {id: a, skill: words}\n  - {id: each, for_each: [], body: [{id: b, skill: echo}]}";
  using folder = project(
    steps,
    'output_mapping: {text: "${steps.a.outputs.result}", last: "${steps.each.outputs.v}"}',
    {
      ...skills({ words: "echo plain words" }),
      "lacking.yaml": dag(steps, 'output_mapping: {text: "${steps.a.outputs.nope}"}'),
    },
  );
  deepEqual((await run(folder, "main.yaml")).outputs, { text: "plain words", last: "" });
  match((await run(folder, "lacking.yaml")).reason, /outputs\.nope\}, which has no value/);
});
