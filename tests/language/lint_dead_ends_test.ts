// What is well formed, and yet cannot work.
import { deepEqual, equal, match } from "node:assert/strict";
import { explore } from "../../engine/simulation/explore.ts";
import { TestProject } from "../support/cli.ts";
import { OPTIONS, planOf } from "../testing/support.ts";
import { compiled, nodes } from "./support.ts";

const said = (given) =>
  compiled(given).problems.map(({ message, suggestion }) =>
    message + (suggestion ? ` (${suggestion}?)` : "")
  );
const codes = (given) => compiled(given).problems.map(({ code }) => code);

const tested = (keys, when = "!= 0") =>
  nodes(
    `id: test, type: script, run: [make], ${keys} routes: [{ when: "\${steps.test.outputs.exit_code} ${when}", to: fix }, { to: end }]`,
    "id: fix, instruction: Fix.",
  );

Deno.test("lint warns of a test of an exit code that no failure reaches", () => {
  for (
    const workflow of [
      tested(""),
      tested("", "== 0"),
      tested("on_fail: fix,", "> 1"),
      tested("on_fail: abort,"),
    ]
  ) {
    deepEqual(codes(workflow), ["dead-exit-code"], workflow);
  }
  for (const keys of ["on_fail: continue,", "outputs: [exit_code],"]) deepEqual(codes(tested(keys)), []);
  const later = (policy) =>
    nodes(
      `id: test, type: script, run: [make], on_fail: ${policy}, next: fix`,
      'id: fix, instruction: Fix., when: "${steps.test.outputs.exit_code}"',
    );
  deepEqual([codes(later("ask")), codes(later("fix"))], [["dead-exit-code"], []]);
});

Deno.test("lint warns of a route on a step's own failed status that no failure reaches", () => {
  const routed = (keys) => tested(keys, "== failed").replace("outputs.exit_code", "status");
  deepEqual(["", "on_fail: fix,", "on_fail: continue,"].map((keys) => codes(routed(keys))), [
    ["impossible-value"],
    ["impossible-value"],
    [],
  ]);
});

Deno.test("lint warns of a bare test of a yes or no, which always holds", () => {
  const asked = (test) =>
    nodes(
      "id: a, instruction: A, outputs: { v: [yes, no] }, next: z",
      `id: z, instruction: Z, when: "\${steps.a.outputs.v}${test}"`,
    );
  deepEqual([codes(asked("")), codes(asked(" == yes"))], [["impossible-value"], []]);
});

Deno.test("a search does not walk such a route", async () => {
  const untaken = async (keys) =>
    (await explore(planOf(tested(keys)), OPTIONS)).undecided.map(({ step }) => step);
  deepEqual(await untaken(""), ["test", "fix"]);
  deepEqual(await untaken("on_fail: continue,"), []);
});

Deno.test("lint warns of a comparison with a value that its subject cannot have", () => {
  const warned = (when) =>
    said({
      "w.yaml": "inputs: { fast: boolean }\n" + nodes(
        "id: a, instruction: A, outputs: { v: [pass, fail], ok: boolean, n: number, l: list, t: string }, next: g",
        "id: g, type: gate, prompt: Go?, options: [{ id: ship, label: Ship, to: c }]",
        "id: c, type: subworkflow, workflow: child.yaml, next: z",
        `id: z, instruction: Z, when: "${
          when.replace(/(\w)\.(\w+)/g, "${steps.$1.outputs.$2}").replace("outputs.status", "status").replace(
            "FAST",
            "${inputs.fast}",
          )
        }"`,
      ),
      "child.yaml": 'outputs: { said: "${steps.b.outputs.v}" }\n' +
        nodes("id: b, instruction: B, outputs: { v: [up, down] }"),
    }).map((message) => message.replace(/^\S+ /, ""));
  const cases = {
    "g.choice == shp": 'is never "shp": it is one of "ship" (ship?)',
    "a.t or a.v in [pass, failure]": 'is never "failure": it is one of "pass", "fail"',
    "a.ok != yes": 'is never "yes": it is one of "true", "false"',
    "FAST == 1": 'is never "1": it is one of "true", "false"',
    "a.n == many": 'is a number, so never "many"',
    "a.l > 0": "is never a number: compare its .length",
    "3 < a.v": "is never a number",
    "c.said == left": 'is never "left": it is one of "up", "down"',
    "a.status == success":
      'is never "success": it is one of "done", "failed", "skipped", "pending", "running"',
  };
  for (const [when, reason] of Object.entries(cases)) {
    deepEqual(warned(when).map((message) => message.slice(0, reason.length)), [reason], when);
  }
  deepEqual(warned("g.choice == null and a.ok == True and a.n > 2 and a.t == any and a.l == '[]'"), []);
});

Deno.test("lint warns of a command that only a shell could read", () => {
  const warned = (run, files = {}) =>
    said({ "w.yaml": nodes(`id: a, type: script, run: ${run}`), ...files }).join();
  match(warned("[npm test]"), /no shell splits it: write \[npm, test\]$/);
  match(warned("[./gradlew check, --info]"), /write \[.\/gradlew, check, --info\]$/);
  match(warned('["make | tee log"]'), /write \[sh, -c, "make \| tee log"\]$/);
  match(warned('[make, "&&", make, test]'), /^"&&" would be one more argument/);
  for (const run of ["[CI=1, npm, test]", "[cd, web]", "[source, .env]"]) match(warned(run), /is no program/);
  match(warned("[sh, -c, npm, test]"), /runs only "npm"/);
  equal(warned(`[sh, -c, 'echo "$1"', sh, a]`), "");
  for (
    const run of ['[sh, -c, "a | b"]', '["/opt/My Tools/bin/lint"]', '[cut, -d, "|"]', '["${ run.dir }/x"]']
  ) {
    equal(warned(run), "", run);
  }
  equal(warned("[my tools/lint]", { "my tools/lint": "#!/bin/sh" }), "");
});

Deno.test("lint warns of a map over a name with no ${}", () => {
  for (const over of ["files", "inputs.files"]) {
    const map = nodes(`id: m, type: map, over: ${over}, steps: [{ id: a, instruction: A }]`);
    deepEqual(said(`inputs: { files: list }\n${map}`), [
      `"${over}" is read as the path of one file: write \${inputs.files}`,
    ]);
  }
});

const PINNED = nodes(
  "id: a, instruction: A, skill: acme-audt, agent: auditer, next: b",
  "id: b, instruction: B, skill: acme-audit, agent: auditor, next: c",
  'id: c, instruction: C, skill: "${run.slug}", agent: general-purpose',
);
const INSTALLED = {
  ".claude/skills/acme-audit/SKILL.md": "Audit.",
  ".claude/agents/audit.md": "---\nname: auditor\n---",
};

Deno.test("lint and doctor name a skill or a role that is not installed", async () => {
  const rest = "is not installed in this project, so the step may run without it";
  deepEqual(said({ "w.yaml": PINNED, ...INSTALLED }), [
    `The skill "acme-audt" ${rest} (acme-audit?)`,
    `The agent "auditer" ${rest} (auditor?)`,
  ]);
  using project = new TestProject({ ".maestro/workflows/w.yaml": PINNED, ...INSTALLED });
  match((await project.call(["doctor"])).stdout, /w.yaml:2: The skill "acme-audt"[^]*The agent "auditer"/);
});

Deno.test("lint warns of other slips that no run survives, and not of their near neighbours", () => {
  const script = (run) => `id: a, type: script, run: ${run}`;
  const reading = (step, field) => [`${step}, next: b`, `id: b, instruction: "\${steps.a.outputs.${field}}"`];
  const listing = "id: a, instruction: A, outputs: { l: list }";
  const calling = (keys) => `id: a, type: subworkflow, workflow: child.yaml, ${keys}`;
  const over = (items) => `id: a, type: map, over: ${items}, steps: [{ id: b, instruction: B }]`;
  const cases = [
    ["bad-command", script('[sh, -c, "${inputs.x}"]'), script('[sh, -c, "${config.x}"]')],
    ["bad-command", script("[npm, run lint]"), script("[git, commit, -m, a b]")],
    ["bad-command", script("[sh, npm test]"), script("[sh, my tools/a.sh]")],
    ["bad-command", script("[ls, $HOME/a]"), script("[awk, $1]")],
    ["bad-command", script('[rm, "*.log"]'), script('[eslint, "*.js"]')],
    [
      "undeclared-output",
      reading(script("[ls]"), "stdout"),
      reading(script("[ls], outputs: [stdout]"), "stdout"),
    ],
    ["bad-placeholder", reading(listing, "l.size"), reading(listing, "l.length")],
    ["bad-placeholder", 'id: a, instruction: "{{ inputs.x }}"', 'id: a, instruction: "{{ inputs.y }}"'],
    ["bad-over", over('"3"'), over("[3]")],
    ["bad-artifact", 'id: a, instruction: A, artifact: "*.md"', 'id: a, instruction: A, artifact: "[id].md"'],
    [
      "bad-artifact",
      "id: a, instruction: A, artifact: ../a.md",
      "id: a, instruction: A, artifact: b/../a.md",
    ],
    ["unknown-input", calling("inputs: { base: a }"), calling("isolate: worktree, inputs: { base: a }")],
    ["skill-no-script", "id: a, type: script, skill: gone", "id: a, type: script, skill: here"],
  ];
  const found = (steps) =>
    codes({
      "w.yaml": `inputs: { x: string }\n${nodes(...[steps].flat())}`,
      "child.yaml": nodes("id: c, instruction: C"),
      ".agents/skills/gone/SKILL.md": "---\nentry_script: bin/run.sh\n---",
      ".agents/skills/here/SKILL.md": "---\nentry_script: bin/run.sh\n---",
      ".agents/skills/here/bin/run.sh": "true",
    });
  for (const [code, wrong, right] of cases) {
    deepEqual([found(wrong), found(right)], [[code], []], String(wrong));
  }
});
