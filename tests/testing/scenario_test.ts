import { deepEqual, match } from "node:assert/strict";
import { formatProblems } from "../../engine/workflow/problem_format.ts";
import { failuresOf, passes, read, REVIEW, SIGN_OFF } from "./support.ts";

Deno.test("made-up replies go forward, and a gate waits for a stated choice", async () => {
  deepEqual(await failuresOf(REVIEW, "scenarios: [{ name: x }]"), [
    'The run should be done, but it waits at "approve" for one of "revise", "publish", "drop"',
    "path: write > check > approve",
  ]);
});

Deno.test("a list is given in order, and then the file's replies take over", () =>
  passes(
    REVIEW,
    `
replies: { approve: publish }
scenarios:
  - name: loops
    inputs: { topic: dogs }
    replies:
      write: [{ outputs: { words: 1 }, times: 3 }, { outputs: { words: 9 }, artifact: The page }]
      check: [{ outputs: { verdict: fail }, times: 2 }]
      approve: [{ option: revise, input: Shorter }]
    expect:
      path: [write, check, write, ..., approve, write, check, approve, publish]
      outputs: { words: 9 }
      steps: { write: { visits: 4 }, check: { model: opus, outputs: { verdict: pass } } }
      prompts:
        write: { visit: 4, contains: Write on dogs. Shorter }
        approve: [Publish 1 words, Publish 9 words]
        publish: publish dogs
      files: { "\${run.dir}/page.md": The page }
  - name: takes nothing from the top
    inherit: false
    expect: { waiting: approve }
`,
  ));

Deno.test("failures, retries and the engine's own questions", () =>
  passes(
    REVIEW,
    `
scenarios:
  - name: a retry is told why
    replies: { write: [{ fail: Too long }], approve: drop }
    expect: { reason: '"drop" was chosen', prompts: { write: Too long }, never: publish }
  - name: skipped
    replies: { write: [fail, fail, skip], approve: publish, publish: { exit: 3, option: abort } }
    expect: { reason: exit code 3, steps: { write: { status: skipped } } }
  - name: exhausted
    replies: { check: { outputs: { verdict: fail }, option: abort }, write: [continue] }
    expect: { status: failed, steps: { write: { visits: 11 } } }
  - name: nothing made up
    unanswered: wait
    replies: { write: ok }
    expect: { waiting: check }
`,
  ));

Deno.test("a failure says where the path left the expected one, and why", async () => {
  const scenario = (path: string) =>
    failuresOf(
      REVIEW,
      `scenarios: [{ name: x, replies: { check: [{ outputs: { verdict: fail } }], approve: publish }, expect: { path: ${path} } }]`,
    );
  deepEqual(await scenario("[write, check, approve, publish]"), [
    'After "check" the run went to "write" instead of "approve"',
    "expected: write > check > approve",
    "actual:   write > check > write",
    'came by route 1 of "check": ${steps.check.outputs.verdict} == fail (saw "fail")',
  ]);
  match(
    (await scenario("[write, check, write, check, approve]"))[0],
    /went to "publish" instead of stopping/,
  );
  match(
    (await scenario("[..., publish, write]"))[0],
    /After "publish" the run stopped instead of going to "write"/,
  );
  match((await scenario("[..., approve, ..., check]"))[0], /After "approve" the run never came to "check"/);
});

Deno.test("every kind of expectation can fail", async () => {
  const cases = {
    "status: failed": "The run should fail, but it is done",
    "waiting: approve": 'The run should wait at "approve", but it is done',
    "never: publish": '"publish" ran',
    "outputs: { words: 5 }": "output.words is 0, not 5",
    "steps: { write: { visits: 2 } }": '"write" ran 1 time, not 2',
    "steps: { check: { model: haiku } }": 'check.model is "opus", not "haiku"',
    "prompts: { write: dogs }": 'The prompt of "write" lacks "dogs"',
    "prompts: { write: { lacks: cats } }": 'The prompt of "write" holds "cats"',
    "prompts: { write: { visit: 2 } }": 'There was no prompt of "write" on visit 2',
    "files: { a.md: x }": "There is no file a.md",
  };
  for (const [expect, message] of Object.entries(cases)) {
    const [first] = await failuresOf(
      REVIEW,
      `scenarios: [{ name: x, replies: { approve: publish }, expect: { ${expect} } }]`,
    );
    deepEqual(first, message);
  }
  const [first] = await failuresOf(
    REVIEW,
    "scenarios: [{ name: x, expect: { waiting: approve, reached: publish } }]",
  );
  deepEqual(first, '"publish" never ran');
});

Deno.test("unused, refused and endless replies fail a scenario", async () => {
  const first = async (replies: string) =>
    (await failuresOf(
      REVIEW,
      `scenarios: [{ name: x, replies: { ${replies} }, expect: { status: failed } }]`,
    ))[0];
  deepEqual(await first("approve: [drop, publish]"), 'Only 1 of the 2 replies to "approve" was used');
  deepEqual(await first("approve: drop, publish: ok"), 'No reply to "publish" was used');
  match(await first("write: { outputs: { words: many } }"), /output "words" must be a number, not "many"/);
  match(await first("write: { outputs: { wrods: 1 } }"), /no output "wrods": did you mean "words"/);
  const loop =
    "nodes: [{ id: g, type: gate, prompt: Again?, options: [{ id: more, label: More, to: g }, { id: stop, label: Stop, to: end }] }]";
  match(
    (await failuresOf(loop, "scenarios: [{ name: x, replies: { g: more } }]"))[0],
    /came round more than 2000 times/,
  );
});

Deno.test("mistakes in a scenario file are placed, with what was meant", () => {
  const problems = (text: string) => formatProblems(read(REVIEW, text).problems);
  deepEqual(problems("scenarios:\n  - name: x\n    replies: { aprove: publish }\n").split("\n"), [
    'error: unknown-step: main.yaml has no step "aprove" [main.test.yaml]',
    " --> main.test.yaml:3:16",
    "3 |     replies: { aprove: publish }",
    "  |                ^^^^^^",
    '  = did you mean "approve"?',
  ]);
  const within = (keys: string) => problems(`scenarios: [{ name: x, ${keys} }]`);
  match(within("expcet: {}"), /Unknown key "expcet"[^]*did you mean "expect"/);
  match(
    within("replies: { approve: publsh }"),
    /which takes "revise", "publish", "drop"[^]*did you mean "publish"/,
  );
  match(within("replies: { approve: ok }"), /needs one of its options/);
  match(within("replies: { write: { exit: 1 } }"), /"exit" is no reply to the agent step/);
  match(within("expect: { never: pubish }"), /did you mean "publish"/);
  match(within("inputs: { topik: x }"), /did you mean "topic"/);
  match(within("files: { a.md: { from: nothing.md } }"), /There is no fixture nothing.md/);
  match(within("files: { a.md: { from: ../out.md } }"), /There is no fixture ..\/out.md in the project/);
  match(problems("workflow: other\nscenarios: [{ name: x }]"), /Cannot find the workflow "other"/);
  match(problems(""), /The file must be a map/);
});

const FAN = `
outputs: { results: "\${steps.files.outputs.results}" }
nodes:
  - id: files
    type: map
    over: docs/*.md
    on_item_fail: continue
    steps: [{ id: read, instruction: "Read \${loop.item}", outputs: { size: number }, on_fail: abort }]
    next: sign
  - id: sign
    type: subworkflow
    workflow: sign.yaml
    routes: [{ when: "\${steps.sign.outputs.decision} == approve", to: ship }, { to: abort }]
  - { id: ship, instruction: Ship. }
`;

Deno.test("patterns pick map items, and a reply stands in for a subworkflow", () =>
  passes(
    FAN,
    `
files: { docs: { from: fixtures }, docs/c.md: C }
replies: { sign: { outputs: { decision: approve } } }
scenarios:
  - name: items
    replies:
      files/read: { outputs: { size: 1 } }
      files[docs/b.md]/read: fail
      files[2]/read: { outputs: { size: 3 } }
    expect:
      path: [files, sign, ship]
      never: sign/*
      outputs: { results: [{ size: 1 }, null, { size: 3 }] }
  - name: entered after all
    replies: { sign: real, "**/ask": reject }
    expect: { status: failed, path: [files, sign/draft, sign/ask] }
  - name: the child fails
    replies: { sign: [fail, abort] }
    expect: { status: failed, never: ship }
`,
    { "sign.yaml": SIGN_OFF, "fixtures/a.md": "A", "fixtures/b.md": "B" },
  ));

Deno.test("checks and built-ins run for real, except on what was made up", () =>
  passes(
    `
nodes:
  - id: judge
    instruction: Judge.
    artifact: verdict.json
    checks: [{ choice_in: { path: verdict.json, key: verdict, allowed: [pass] } }]
    on_fail: abort
    next: keep
  - { id: keep, type: builtin, call: compare, with: { value: "\${config.level}", in: [3] } }
`,
    `
config: { level: 3 }
scenarios:
  - { name: made up, expect: { steps: { keep: { outputs: { condition: true } } } } }
  - name: judged
    config: { level: 4 }
    replies: { judge: [{ artifact: { json: { verdict: maybe } } }, { artifact: { json: { verdict: pass } } }] }
    expect: { prompts: { judge: maybe }, steps: { keep: { outputs: { condition: false } } } }
  - name: stood in for
    replies: { judge: { artifact: nonsense, checks: pass }, keep: { outputs: { condition: false } } }
    expect: { steps: { keep: { outputs: { condition: false } } } }
  - { name: a complaint, replies: { judge: { checks: Too vague } }, expect: { reason: Too vague } }
`,
  ));

Deno.test("interviews take answers, and a made-up queue has a question", () =>
  passes(
    `
nodes:
  - { id: prepare, instruction: Ask., artifact: queue.json, next: first }
  - { id: first, type: interview, questions_artifact: queue.json, artifact: first.json, next: second }
  - id: second
    type: interview
    artifact: second.json
    sections: [{ id: scope, title: Scope, proposal: Small }, { id: date, title: Date }, { id: who, title: Who }]
`,
    `
scenarios:
  - name: x
    replies: { second: { answers: { scope: assume, date: { defer: Later }, who: The web team }, raise: Cost } }
    expect:
      steps: { second: { outputs: { assumption_count: 1, deferred_count: 1, raised_count: 1 } } }
      files: { second.json: The web team }
`,
  ));

Deno.test("order decides a race", () =>
  passes(
    `
nodes:
  - id: race
    type: parallel
    join: any
    branches: [{ id: a, steps: [{ id: try, instruction: A. }] }, { id: b, steps: [{ id: try, instruction: B. }] }]
`,
    `
scenarios:
  - { name: the oldest, expect: { steps: { "race[a]/try": { status: done }, "race[b]/try": { status: pending } } } }
  - { name: as told, order: ["race[b]/try"], expect: { steps: { "race[a]/try": { status: pending } } } }
`,
  ));

Deno.test("time passes only when told to", () =>
  passes(
    `
nodes:
  - { id: all, type: dag, timeout: 60, on_fail: abort, steps: [{ id: slow, instruction: Wait., backoff: 45, retries: 2 }] }
`,
    `
scenarios:
  - { name: in time, replies: { all/slow: [fail, { takes: 10 }] } }
  - { name: late, replies: { all/slow: [fail, { takes: 20 }] }, expect: { reason: ran out of time } }
`,
  ));

Deno.test("made-up lists have the fields that are read of their items", () =>
  passes(
    `
nodes:
  - { id: list, instruction: List., outputs: { repos: list }, next: each }
  - { id: each, type: map, over: "\${steps.list.outputs.repos}", steps: [{ id: one, type: subworkflow, workflow: one.yaml, inputs: { repo: "\${loop.item}" } }] }
`,
    "scenarios: [{ name: x, expect: { files: { made-up-name.md: Made up } } }]",
    {
      "one.yaml":
        'inputs: { repo: { type: json } }\nnodes: [{ id: w, instruction: W., artifact: "${inputs.repo.name}.md" }]',
    },
  ));
