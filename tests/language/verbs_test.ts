import { deepEqual, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { nodes } from "./support.ts";

const BROKEN = `inputs:
  topic: { required: true }
nodes:
  - id: write
    instruction: Write on \${inputs.tpoic}.
    next: check
  - id: check
    type: subworkflow
    workflow: checks
    retires: 2
`;
const CHECKS = nodes("id: lint, type: script, run: [lint]", "id: spare, instruction: x");

Deno.test("validate words every problem of every file in one pass", async () => {
  using project = new TestProject({ "my flows/é.yaml": BROKEN, ".maestro/workflows/checks.yaml": CHECKS });
  deepEqual(await project.call(["validate", "é.yaml", "checks"], { cwd: "my flows" }), {
    code: 1,
    stdout: '{"ok":false,"errors":2,"warnings":1}\n',
    stderr: `error: undeclared-input: \${inputs.tpoic} is not declared under "inputs" [my flows/é.yaml#write]
 --> my flows/é.yaml:5:27
5 |     instruction: Write on \${inputs.tpoic}.
  |                           ^^^^^^^^^^^^^^^
  = did you mean "topic"?
error: unknown-key: Unknown key "retires" in a subworkflow step [my flows/é.yaml#check]
  --> my flows/é.yaml:10:5
10 |     retires: 2
   |     ^^^^^^^
   = did you mean "retries"?
warning: unreachable-node: No route from "lint" leads to "spare" [.maestro/workflows/checks.yaml#spare]
 --> .maestro/workflows/checks.yaml:3:10
3 |   - {id: spare, instruction: x}
  |          ^^^^^
`,
  });
});

Deno.test("validate with no argument takes every workflow, and --json holds the problems", async () => {
  using project = new TestProject({
    ".maestro/workflows/checks.yaml": CHECKS,
    ".maestro/workflows/checks.test.yaml": "scenarios: []",
  });
  deepEqual(await project.json("validate", "--json"), {
    ok: true,
    errors: 0,
    warnings: 1,
    problems: [{
      level: "warning",
      code: "unreachable-node",
      message: 'No route from "lint" leads to "spare"',
      file: ".maestro/workflows/checks.yaml",
      node: "spare",
      line: 3,
      column: 10,
      length: 5,
      source: "  - {id: spare, instruction: x}",
    }],
  });
  const missing = await project.call(["validate", "chekcs"]);
  equal(missing.code, 1);
  match(missing.stderr, /^error: missing-file: Cannot find workflow "chekcs"[^]*did you mean "checks"/);
});

const DRAWN = {
  "w.yaml": nodes(
    "id: both, type: parallel, on_fail: ok, next: ok, branches: [{id: x, steps: [{id: a, instruction: x}]}, " +
      "{id: y, steps: [{id: a, type: subworkflow, workflow: c.yaml}]}]",
    `id: ok, type: gate, label: 'Ship "<b>it</b>"]?', prompt: p, ui: {x: 1}, ` +
      "options: [{id: y, label: 'A|B', to: end}, {id: n, label: Again, to: both}]",
  ),
  "c.yaml": nodes("id: subgraph, type: script, run: [x]"),
};

Deno.test("graph prints the file's own steps and edges", async () => {
  using project = new TestProject(DRAWN);
  deepEqual(await project.json("graph", "w.yaml"), {
    name: "w",
    start: "both",
    nodes: [
      { id: "both", type: "parallel", label: "both", ui: {} },
      { id: "ok", type: "gate", label: 'Ship "<b>it</b>"]?', ui: { x: 1 } },
    ],
    edges: [
      { from: "both", to: "ok", kind: "next" },
      { from: "both", to: "ok", kind: "on_fail" },
      { from: "ok", to: "end", kind: "option", label: "A|B" },
      { from: "ok", to: "both", kind: "option", label: "Again" },
    ],
  });
});

Deno.test("graph as Mermaid nests containers, and keeps labels text", async () => {
  using project = new TestProject(DRAWN);
  equal(
    await project.text("graph", "w.yaml", "--format", "mermaid"),
    `flowchart TD
  n0(["start"])
  subgraph n1["both (parallel)"]
    subgraph n3["x"]
      n4("a")
    end
    subgraph n5["y"]
      subgraph n6["a (subworkflow)"]
        n7["subgraph"]
      end
    end
  end
  n2{{"Ship #34;#60;b#62;it#60;/b#62;#34;#93;?"}}
  n1 --> n2
  n1 -.->|"on_fail"| n2
  n8(["end"])
  n2 -->|"A#124;B"| n8
  n2 -->|"Again"| n1
  n0 --> n1
`,
  );
});
