import { deepEqual, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { BASIC_SKILLS, dag, problemsOf } from "./support.ts";

/** In a DAG file from `dag()`, the first step is on line 6. */
function lints(name: string, text: string, ...expected: string[]) {
  Deno.test(`lint: ${name}`, async () => {
    using folder = new TestProject({ ...BASIC_SKILLS, "main.yaml": text });
    deepEqual(await problemsOf(folder, "main.yaml"), expected);
  });
}

const json = (...steps: string[]) =>
  `{"schema": 1, "id": "demo", "phases": [{"id": "work"}], "config": {"kinds": ["a"]}, "steps": [\n${
    steps.join(",\n")
  }\n]}`;

lints(
  "a cycle, through depends_on and a reference, with its path",
  dag(`
  - {id: start, skill: echo}
  - {id: a, skill: echo, depends_on: [start, c]}
  - {id: b, skill: echo, inputs: {v: "\${steps.a.outputs.v}"}}
  - {id: c, skill: echo, depends_on: [b]}`),
  "8:39 cycle: Cannot order steps that wait for each other: a -> c -> b -> a",
);

lints(
  "a step that needs itself, and fallbacks that go round",
  dag(`
  - {id: a, skill: echo, depends_on: [a]}
  - {id: b, skill: echo, on_error: fallback(c)}
  - {id: c, skill: echo, on_error: fallback(b)}`),
  "6:39 cycle: Cannot order steps that wait for each other: a -> a",
  "8:36 cycle: Cannot order steps that wait for each other: b -> c -> b",
);

lints(
  "names that mean nothing",
  dag(`
  - id: build
    skill: ecko
    depends_on: [build-it, buidl]
    inputs:
      list:
        - fine
        - see \${steps.nope.outputs.x} and \${input.a} and \${loop.item}
    on_error: fallback(nobody)`),
  '7:12 unknown-skill: Cannot find skill "ecko": add it as .agents/skills/ecko/SKILL.md (echo?)',
  '8:18 unknown-step: Cannot find step "build-it"',
  '8:28 unknown-step: Cannot find step "buidl" (build?)',
  '12:15 unknown-step: Cannot find step "nope"',
  "12:43 placeholder: Cannot read ${input.a}: write ${inputs.NAME}, ${steps.ID.outputs.NAME}, ${env.NAME}, ${config.KEY}, ${loop.item} or ${loop.index}; or $${ for a literal ${ (inputs?)",
  '12:58 placeholder: Cannot read ${loop.item}: it is not in the "body" of a "for_each"',
  '13:24 unknown-step: Cannot find fallback "nobody" beside "build"',
);

lints(
  "the shape of a step",
  dag(`
  - {id: a, skill: echo, depend_on: [b]}
  - {id: b, skill: echo, workflow: other}
  - {id: c}
  - {id: d, for_each: "a, b"}
  - {id: e, skill: echo, on_error: retry(x)}
  - {id: f, skill: echo, on_error: fallback}
  - {id: f, skill: echo}
  - {id: g, if: "\${inputs.x}", then: [a]}`),
  '6:26 unknown-key: Unknown key "depend_on" (depends_on?)',
  '7:26 step-kind: Step "b" cannot be both "skill" and "workflow": make it two steps',
  '8:10 step-kind: Step "c" needs one of "skill", "workflow", "parallel", "for_each", "if"',
  '9:13 step-kind: Step "d" needs a "body": the steps to run for each item',
  '10:36 on-error: Cannot read on_error "retry(x)": write fail, continue, retry(N), {retry: {count: N, backoff_ms: MS}} or fallback(STEP)',
  "11:36 on-error: Cannot tell which step to fall back on: write fallback(STEP)",
  '12:10 duplicate-id: Another step is also "f"',
  '13:32 unknown-key: "if" has no "then": put those steps beside it, with "depends_on" naming it',
);

lints(
  "a key of another tool is only a warning",
  dag("\n  - {id: a, skill: echo, owner: me}"),
  '6:26 unknown-key: Unknown key "owner" in a step, so it is ignored',
);

lints(
  "conditions and bodies",
  dag(`
  - {id: a, if: inputs.flag}
  - {id: b, if: "\${steps.a.outputs.condition} > 3"}
  - id: each
    for_each: [1]
    body:
      - {id: c, skill: echo, depends_on: [d]}
      - {id: d, skill: echo}
  - {id: e, skill: echo, depends_on: [d]}`),
  '6:17 condition: "inputs.flag" is plain text, so this "if" never changes. Write a placeholder, as in ${inputs.NAME}',
  '7:18 condition: An "if" of this dialect holds one value against literals, with ==, != or in. For more, take it out, run "maestro convert" and write a "when"',
  '11:43 cycle: A body runs in order, so "d" must come before "c"',
  '13:39 unknown-step: Step "d" is inside "each", and only the loop itself can be named from here',
);

lints(
  "what the native linter finds is placed in the DAG file",
  dag(
    `
  - id: group
    parallel:
      - id: a
        skill: echo
        inputs:
          v: [x, "\${inputs.nmae}"]
  - id: child
    workflow: missing`,
    "inputs: [{name: name}]",
  ),
  '11:19 undeclared-input: ${inputs.nmae} is not declared under "inputs" (name?)',
  '13:15 subworkflow-missing-file: Cannot find workflow "missing"',
);

lints(
  "the shape of JSON steps",
  json(
    '{"type": "agnet", "phase": "work"}',
    '{"type": "agent", "phase": "wrok", "prompt": "Go"}',
    '{"type": "sandbox", "phase": "work", "run": "ls", "retry": 1}',
    '{"type": "gate", "title": "Go on?", "allow": ["yes"]}',
    '{"type": "capability", "phase": "work", "call": "ingest_to_collection", "collection": "logs"}',
    '{"type": "capability", "phase": "work", "call": "send_mail"}',
    '{"type": "map", "phase": "work", "over": "*", "do": [{"type": "gate", "title": "No"}]}',
    '{"type": "agent", "phase": "work", "prompt": "Go", "check": {}}',
  ),
  '2:11 bad-type: "type" must be one of "agent", "sandbox", "gate", "capability", "map", "switch", not "agnet" (agent?)',
  '3:11 no-proof: An agent step needs "out", "check" or "outputs" to show that it did its work',
  '3:29 unknown-phase: Phase "wrok" is not declared in "phases" (work?)',
  '4:52 unknown-key: Unknown key "retry" in a sandbox step',
  '5:11 unknown-phase: This step needs a "phase": one of "work"',
  '5:38 gate: Only "approve" goes on, so "allow" must have it',
  '6:1 missing-key: A capability step needs "path"',
  '7:50 bad-type: "call" must be one of "ingest_to_collection", "upsert_context_card", not "send_mail"',
  "8:64 nesting: A gate cannot be inside a map: put it before or after",
  '9:53 check: "check" must name exactly one of "file_nonempty", "choice_in" and "collection_has"',
);

lints(
  "references in JSON steps",
  json(
    '{"type": "map", "phase": "work", "over": "*", "as": "file", "do": [{"type": "agent", "prompt": "Read {fiel}", "out": "x"}]}',
    '{"type": "agent", "phase": "work", "name": "a", "prompt": "{config.kind} {steps.b.x}", "outputs": {"n": "int"}}',
    '{"type": "sandbox", "phase": "work", "name": "b", "run": "echo {steps.a.m} ${HOME} {env.HOME}"}',
    '{"type": "gate", "phase": "work", "title": "Go on?", "allow": ["approve", "revise"], "revise_to": "later"}',
  ),
  '2:102 placeholder: Cannot read {fiel}: "fiel" is none of "config", "inputs", "steps", "file". For plain braces write {{fiel}} (file?)',
  '3:60 placeholder: Cannot read {config.kind}: "config" has no "kind" (kinds?)',
  '3:74 placeholder: Cannot read {steps.b.x}: no earlier step is named "b"',
  '4:64 placeholder: Cannot read {steps.a.m}: step "a" has no "m" among its "outputs"',
  '4:84 placeholder: Cannot read {env.HOME}: "env" is none of "config", "inputs", "steps". For plain braces write {{env.HOME}}',
  '5:100 unknown-step: Cannot go back to "later": no earlier step outside a map has that "name"',
);

lints(
  "a later version of the JSON dialect",
  '{"schema": 2, "id": "demo", "steps": [{"type": "sandbox", "run": "ls"}]}',
  '1:12 bad-type: "schema" must be 1, not 2',
);

Deno.test("convert refuses a file with errors, and gives a native one back as it is", async () => {
  const native = "# Mine.\nnodes: [{id: a, instruction: Go}]\n";
  using folder = new TestProject({ "bad.yaml": dag("\n  - {id: a, skill: nope}"), "native.yaml": native });
  const { code, stdout, stderr } = await folder.call(["convert", "bad.yaml"]);
  deepEqual([code, stdout], [1, ""]);
  match(stderr, /bad\.yaml:6:20/);
  equal(await folder.text("convert", "native.yaml"), native);
});

Deno.test("lint: a slip in a skill's front matter does not turn its script into an agent step", async () => {
  const slips = {
    "---\nname: s\ndescription:\u00A0Copied.\nentry_script: run.sh\n---\n": /no-break/,
    "---\nname: s\n\tentry_script: run.sh\n---\n": /not tabs/,
    "---\nname: s\nentry_script: run.sh\n\n# Use\n": /between two "---" lines/,
    "---\nname: s\nEntry-Script: run.sh\n---\n": /Write "entry_script", not "Entry-Script"/,
  };
  using folder = new TestProject({ "main.yaml": dag("\n  - {id: a, skill: s}") });
  for (const [text, advice] of Object.entries(slips)) {
    folder.write(".agents/skills/s/SKILL.md", text);
    const problems = String(await problemsOf(folder, "main.yaml"));
    match(problems, /^6:\d+ skill-no-script: .*\.agents\/skills\/s\/SKILL\.md/);
    match(problems, advice);
  }
  folder.write(".agents/skills/s/SKILL.md", "# Writing skills\n\nentry_script: names a script.\n");
  deepEqual(await problemsOf(folder, "main.yaml"), []);
});

lints(
  "a file outside the project",
  json('{"type": "agent", "phase": "work", "prompt": "Write", "out": "../a.md"}'),
  '2:63 path: "../a.md" is outside the project: give a path inside it',
);

Deno.test("lint: a child named by id that is only a file beside its parent", async () => {
  using folder = new TestProject({
    ...BASIC_SKILLS,
    "main.yaml": dag("\n  - {id: a, workflow: child}"),
    "child.yaml": dag("\n  - {id: a, skill: echo}"),
  });
  match((await problemsOf(folder, "main.yaml")).join(), /Cannot find workflow "child" \(child.yaml\?\)/);
});
