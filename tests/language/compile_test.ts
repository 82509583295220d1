import { deepEqual, equal, notEqual } from "node:assert/strict";

import { compiled, linted, nodes, nodesOf, planOf } from "./support.ts";

const END = [{ to: "end" }];

Deno.test("the smallest workflow becomes a whole plan", () => {
  const source = nodes("id: a, instruction: Go");
  deepEqual(planOf({ "flows/My Flow.yaml": source }), {
    format: 2,
    main: "flows/My Flow.yaml",
    env: [],
    globs: false,
    files: {
      "flows/My Flow.yaml": {
        file: "flows/My Flow.yaml",
        source,
        sha256: "",
        dialect: "native",
        tier: "package",
        name: "My Flow",
        start: "a",
        inputs: {},
        defaults: {},
        outputs: {},
        nodes: [{ id: "a", type: "agent", instruction: "Go", routes: END }],
      },
    },
  });
});

Deno.test("a BOM and CRLF give the same plan and hash, and an edit another", () => {
  const source = nodes("id: a, instruction: Go");
  deepEqual(planOf(`\uFEFF${source.replaceAll("\n", "\r\n")}`), planOf(source));
  notEqual(planOf(`${source}#`).files["w.yaml"].source, planOf(source).files["w.yaml"].source);
});

Deno.test("shorthand is spelled out", () => {
  const [node] = nodesOf(nodes(
    "id: a, instruction: x, when: '${inputs.slug}', outputs: [v], artifact: a.md, label: , retries: '2', " +
      "cache: {}, checks: [{file_nonempty: {path: a.md}}]",
  ));
  deepEqual(node, {
    id: "a",
    type: "agent",
    instruction: "x",
    when: ["${inputs.slug}"],
    outputs: { v: "scalar" },
    artifact: ["a.md"],
    retries: 2,
    cache: { reads: [] },
    checks: [{ call: "file_nonempty", with: { path: "a.md" } }],
    routes: END,
  });
});

Deno.test("a scalar stays as typed where text is wanted, and a number where data is", () => {
  const plan = planOf(
    "inputs: {v: {default: 3.10}, n: {type: number, default: 1.50}, prototype: string}\n" +
      nodes(
        "id: 01, label: 1.10, type: script, run: [x, 007, 1.10, True, 1e3], env: {A: 0x1F}, stdin: {n: 1.50}",
      ),
  );
  const { inputs, nodes: [{ id, label, run, env, stdin }] } = plan.files["w.yaml"];
  deepEqual([id, label, run, env, stdin], ["01", "1.10", ["x", "007", "1.10", "True", "1e3"], { A: "0x1F" }, {
    n: 1.5,
  }]);
  deepEqual(inputs, {
    v: { type: "string", default: "3.10" },
    n: { type: "number", default: 1.5 },
    prototype: { type: "string" },
  });
});

Deno.test("a map's steps run in order, a dag's have no routes, and isolate reaches only direct agents", () => {
  const [map] = nodesOf(nodes(
    "id: m, type: map, over: [1], isolate: worktree, steps: [{id: a, instruction: x}, " +
      "{id: b, instruction: x, isolate: none}, {id: d, type: dag, steps: [{id: c, instruction: x}]}]",
  ));
  deepEqual(map.body, {
    start: "a",
    nodes: [
      { id: "a", type: "agent", instruction: "x", isolate: "worktree", routes: [{ to: "b" }] },
      { id: "b", type: "agent", instruction: "x", routes: [{ to: "d" }] },
      {
        id: "d",
        type: "dag",
        routes: END,
        body: { nodes: [{ id: "c", type: "agent", instruction: "x", routes: [] }] },
      },
    ],
  });
});

Deno.test("a script's skill becomes its command and folder, by extension", () => {
  const commands = {
    "scripts/run.py": ["python3", "scripts/run.py"],
    "run.SH": ["bash", "run.SH"],
    "run.js": ["node", "run.js"],
    "run.ps1": ["pwsh", "-File", "run.ps1"],
    "bin/${tool}": ["./bin/$${tool}"],
  };
  for (const [script, command] of Object.entries(commands)) {
    const [{ run, cwd }] = nodesOf({
      "w.yaml": nodes("id: a, type: script, skill: count"),
      ".cursor/skills/count/SKILL.md":
        `\uFEFF---\r\ndescription: Use when: counting\r\nentry_script: ${script}\r\n---\r\n`,
      [`.cursor/skills/count/${script}`]: "Counts.",
    });
    deepEqual([run, cwd], [command, ".cursor/skills/count"]);
  }
});

Deno.test("the plan lists what the engine must know up front", () => {
  const plan = planOf({
    "w.yaml": nodes(
      "id: a, type: builtin, call: merge_branch, next: b",
      "id: b, type: subworkflow, workflow: ./sub/../c.yaml, inputs: {t: '${env.B}'}",
    ),
    "c.yaml": "inputs: {t: string}\n" +
      nodes("id: a, type: script, run: [x, '${env.A}', '$${env.C}'], cache: {reads: 'src/*.ts'}"),
  });
  const [merge, child] = plan.files["w.yaml"].nodes;
  deepEqual([plan.env, plan.globs, merge.served, child.workflow], [["A", "B"], true, true, "c.yaml"]);
});

Deno.test("an unclosed placeholder is escaped, so the engine can render it", () => {
  const { plan } = compiled(nodes("id: a, instruction: '${} ${inputs.slug} ${x'"));
  equal(plan.files["w.yaml"].nodes[0].instruction, "$${} ${inputs.slug} $${x");
});

Deno.test("inner steps may cite outer ones, and inputs_file lifts the need to declare", () => {
  planOf(
    "inputs_file: in.json\n" + nodes(
      "id: a, instruction: '${inputs.any.thing}', outputs: [v], next: m",
      "id: m, type: map, over: '${steps.a.outputs.v}', as: row, outputs: {r: '${steps.b.status} ${loop.row}'}, " +
        "steps: [{id: b, instruction: '${steps.a.outputs.v} ${loop.index}'}]",
    ),
  );
});

Deno.test("steps that share an anchor are lowered apart", () => {
  const [a, b] = nodesOf("nodes:\n  - &a {id: a, instruction: x, next: b}\n  - {<<: *a, id: b, next: end}\n");
  deepEqual([a.routes, b.routes, b.instruction], [[{ to: "b" }], END, "x"]);
});

Deno.test("a problem in another dialect points at the line that the user wrote", () => {
  const text = "id: d\nname: D\nversion: 1.10\nsteps:\n  - id: one\n    workflow: nowhere\n";
  deepEqual(compiled(text).problems.map(({ line, level, node }) => [line, level, node]), [[
    6,
    "error",
    "one",
  ]]);
});

const many = (line) =>
  nodes(...Array.from({ length: 10_000 }, (_, index) => line(index, (index + 1) % 10_000)));

Deno.test("10,000 steps compile, as one loop or as one chain of needs", () => {
  const loop = many((i, next) =>
    `id: s${i}, type: script, run: [x], routes: [{when: '\${steps.s0.status} == skipped', to: end}, {to: s${next}}]`
  );
  equal(nodesOf(loop).length, 10_000);
  const steps = many((i) => `id: s${i}, instruction: x, needs: [s${(i || 10_000) - 1}]`).slice(7).replace(
    /^ /gm,
    "     ",
  );
  deepEqual(linted(`nodes:\n  - id: d\n    type: dag\n    steps:\n${steps}`), [
    "5:34 error dag-cycle: Steps wait for each other: s0 -> s1 -> s2 -> s3 -> s4 -> s5 -> s6 -> s7 -> s8 -> s9 -> " +
    "(9986 more) -> s9996 -> s9997 -> s9998 -> s9999 -> s0",
  ]);
});

Deno.test("a flood of problems is cut short, and says so", () => {
  const problems = linted(many((i) => `id: s${i}, instruction: x, next: t${i}`));
  deepEqual([problems.length, problems.at(-1)], [
    201,
    "1:1 error too-many-problems: 9800 more errors are not shown",
  ]);
});
