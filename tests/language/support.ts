// Compiles workflows from texts in memory.
import { deepEqual, ok } from "node:assert/strict";
import { CORE_BUILTINS } from "../../engine/builtins/core_catalog.ts";
import { compile } from "../../engine/workflow/compile.ts";
import { formatProblems } from "../../engine/workflow/problem_format.ts";

const BUILTINS = {
  ...CORE_BUILTINS,
  write_report: { summary: "", kind: "step", args: {}, outputs: { path: "string" } },
  merge_branch: { summary: "", kind: "served", args: { squash: { type: "boolean" } }, outputs: {} },
};

export function sourcesOf(files) {
  return {
    builtins: BUILTINS,
    read: (path) => Object.hasOwn(files, path) ? files[path] : undefined,
    list: (folder) => {
      const prefix = folder === "." ? "" : `${folder}/`;
      const inside = Object.keys(files).filter((path) => path.startsWith(prefix));
      return [...new Set(inside.map((path) => path.slice(prefix.length).split("/")[0]))];
    },
  };
}

/** Takes one workflow's text, or files by path of which the first is the workflow. */
export function compiled(given) {
  const files = typeof given === "string" ? { "w.yaml": given } : given;
  return compile(Object.keys(files)[0], sourcesOf(files));
}

/** The plan of a workflow that has no problem at all. */
export function planOf(given) {
  const { plan, problems } = compiled(given);
  deepEqual(formatProblems(problems), "");
  ok(plan);
  return plan;
}

export function nodesOf(given) {
  const plan = planOf(given);
  return plan.files[plan.main].nodes;
}

/** Each problem on one line: place, level, code, message and suggestion. */
export function linted(given) {
  return compiled(given).problems.map(({ line, column, level, code, message, suggestion }) =>
    `${line}:${column} ${level} ${code}: ${message}${suggestion ? ` (${suggestion}?)` : ""}`
  );
}

/** A workflow of one node a line, so node N is on line N + 1 and its "{" in column 5. */
export function nodes(...lines) {
  return `nodes:\n${lines.map((line) => `  - {${line}}\n`).join("")}`;
}

/** A test that a workflow has exactly these problems, and a plan only if none is an error. */
export function pin(name, given, expected) {
  Deno.test(name, () => {
    deepEqual(linted(given), expected);
    deepEqual(Boolean(compiled(given).plan), !expected.some((line) => /^\S+ error /.test(line)));
  });
}

/** Clean under lint, given a `child.yaml`. */
export const EVERY_CONSTRUCT = `
version: 1
name: every-construct
inputs:
  topic: { type: string, default: "t-\${inputs.slug}" }
defaults: { model: big, max_visits: 3, on_missing: fail }
config: { lint: eslint }
phases: [{ id: work, title: Work }]
outputs: { words: "\${steps.write.outputs.words}" }
nodes:
  - id: ask
    type: interview
    artifact: context.json
    sections: [{ id: aim, title: Aim, proposal: "\${inputs.topic}" }]
    discuss: { inputs: { topic: "\${inputs.topic}" } }
    next: write
  - id: write
    phase: work
    instruction: Write. \${steps.approve.outputs.feedback}
    outputs: { words: number, verdict: [pass, fail] }
    artifact: [page.md]
    checks: [{ file_nonempty: { path: page.md } }]
    routes:
      - { when: "\${steps.write.outputs.verdict} == pass", to: both }
      - { to: approve }
  - id: both
    type: parallel
    next: each
    branches:
      - { id: x, start: a, steps: [{ id: a, type: script, run: [lint, 1], env: { A: "\${env.A}" } }] }
      - { id: y, steps: [{ id: a, type: subworkflow, workflow: child.yaml, inputs: { n: 1 } }] }
  - id: each
    type: map
    over: "*.md"
    as: file
    next: approve
    steps:
      - id: ci
        type: dag
        steps:
          - { id: a, type: builtin, call: set, with: { path: "\${loop.file}" }, cache: { reads: [a] } }
          - { id: b, instruction: Test, needs: [a], when: ["\${steps.a.outputs.path}"], on_fail: continue }
  - id: approve
    type: gate
    prompt: Publish?
    show: page.md
    options:
      - { id: yes, label: Publish, to: end }
      - { id: no, label: Revise, to: write, input: feedback }
`;
