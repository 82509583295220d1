import { nodes, pin } from "./support.ts";

pin("lint of shape: an empty file", "", ['1:1 error missing-key: A workflow needs "nodes"']);

pin("lint of shape: a list for a workflow", "- a\n", [
  "1:1 error bad-type: The file must be a map, not a list of 1",
]);

pin("lint of shape: no steps", "nodes: []\n", [
  '1:1 error bad-type: "nodes" must be a list of 1 or more, not an empty list',
]);

pin("lint of shape: version and name", "version: 2\nname: My Flow\n" + nodes("id: a, instruction: x"), [
  '1:10 error bad-version: "version" must be 1, not 2',
  '2:7 error bad-name: "name" must be kebab-case, not "My Flow"',
]);

pin(
  "lint of shape: every unknown key",
  "descripton: x\n" + nodes("id: a, instruction: x, modle: m, constructor: 1, __proto__: 2"),
  [
    '1:1 error unknown-key: Unknown key "descripton" in a workflow (description?)',
    '3:29 error unknown-key: Unknown key "modle" in an agent step (model?)',
    '3:39 error unknown-key: Unknown key "constructor" in an agent step',
    '3:55 error unknown-key: Unknown key "__proto__" in an agent step',
  ],
);

pin(
  "lint of shape: a key of another type",
  nodes("id: a, type: gate, prompt: p, options: [{id: y, label: Y, to: end}], retries: 1"),
  ['2:75 error unknown-key: Unknown key "retries" in a gate step'],
);

pin(
  "lint of shape: an unknown type, without blaming its keys or routes to it",
  nodes("id: a, instruction: x, next: b", "id: b, type: scirpt, run: [x]"),
  ['3:19 error bad-type: "type" must be one of "agent", "script", "builtin", "gate", "interview", "subworkflow", "parallel", "map", "dag", not "scirpt" (script?)'],
);

pin("lint of shape: ids", nodes("id: Big, instruction: x", "id: end, instruction: x", "instruction: x"), [
  '2:10 error bad-id: "id" must be lower-case letters, digits, "_" and "-", and neither "end" nor "abort", not "Big"',
  '3:10 error bad-id: "id" must be lower-case letters, digits, "_" and "-", and neither "end" nor "abort", not "end"',
  '4:5 error bad-id: An agent step needs "id"',
]);

pin("lint of shape: a step that is no map", "nodes: [a]\n", [
  '1:9 error bad-type: Item 1 of "nodes" must be a map, not "a"',
]);

pin("lint of shape: blank and missing instructions", nodes("id: a, instruction: ' ', next: b", "id: b"), [
  '2:27 error empty-instruction: "instruction" must be text that says what to do, not " "',
  '3:5 error empty-instruction: An agent step needs "instruction"',
]);

pin(
  "lint of shape: numbers out of range",
  nodes("id: a, instruction: x, retries: -1, max_visits: 0, backoff: soon, timeout: -5"),
  [
    '2:38 error bad-type: "retries" must be a whole number from 0 to 1000, not -1',
    '2:54 error bad-max-visits: "max_visits" must be a whole number from 1 to 1000000000, not 0',
    '2:66 error bad-type: "backoff" must be a number from 0 to 31536000, not "soon"',
    '2:81 error bad-type: "timeout" must be a number from 0 to 31536000, not -5',
  ],
);

pin("lint of shape: artifacts", nodes("id: a, instruction: x, artifact: [a.md, [b]]"), [
  '2:46 error artifact-not-string: Item 2 of "artifact" must be a path, not a list of 1',
]);

pin("lint of shape: a blank next", "nodes:\n  - id: a\n    instruction: x\n    next:\n", [
  '4:5 error bad-type: "next" must be text, not blank',
]);

pin("lint of shape: a command line for an argv", nodes("id: a, type: script, run: echo hi"), [
  '2:32 error bad-type: "run" must be a list such as [npm, test] or [sh, -c, "a | b"], not "echo hi"',
]);

pin("lint of shape: an argv item that YAML reads as a map", nodes("id: a, type: script, run: [echo, a: b]"), [
  '2:39 error bad-type: Item 2 of "run" must be text, not a map. Put quotes around it',
]);

pin("lint of shape: a script with nothing to run", nodes("id: a, type: script"), [
  '2:5 error missing-key: A script step needs "run", "command" or "skill"',
]);

pin(
  "lint of shape: harmless slips only warn",
  "inputs:\n  n: {type: int, requierd: true}\n" +
    nodes("id: a, instruction: x, outputs: {ok: bolean}, isolate: worktre"),
  [
    '2:13 warning bad-type: "type" must be one of "string", "number", "boolean", "list", "json", not "int", so it is ignored',
    '2:18 warning unknown-key: Unknown key "requierd" in an input, so it is ignored (required?)',
    '4:43 warning bad-type: "ok" must be one of "string", "number", "boolean", "list", "object", "any", "scalar", not "bolean", so it is ignored (boolean?)',
    '4:61 warning bad-type: "isolate" must be one of "worktree", "none", not "worktre", so it is ignored (worktree?)',
  ],
);

pin(
  "lint of shape: gates",
  nodes(
    "id: a, type: gate, prompt: p, options: []",
    "id: b, type: gate, prompt: p, options: [{id: y, label: Y, to: end}, {id: y, to: end}]",
  ),
  [
    '2:36 error gate-no-options: "options" must be a list of 1 or more, not an empty list',
    '3:74 error missing-key: An option needs "label"',
    '3:79 error gate-dup-options: Another option is already named "y"',
  ],
);

pin(
  "lint of shape: interviews",
  nodes(
    "id: a, type: interview, artifact: c.json, next: b",
    "id: b, type: interview, artifact: c.json, sections: [], batch_size: 0, next: c",
    "id: c, type: interview, artifact: c.json, questions_artifact: q.json, sections: [{id: s, title: S}, {id: s, title: T}]",
  ),
  [
    '2:5 error interview-no-source: An interview step needs "sections" or "questions_artifact"',
    '3:48 error interview-no-sections: "sections" must be a list of 1 or more, not an empty list',
    '3:74 error bad-batch-size: "batch_size" must be a whole number from 1 to 100, not 0',
    '4:48 error interview-multiple-sources: An interview has "sections" or "questions_artifact", not both',
    '4:111 error interview-dup-sections: Another section is already named "s"',
  ],
);

pin(
  "lint of shape: one branch",
  nodes("id: p, type: parallel, branches: [{id: x, steps: [{id: a, instruction: x}]}]"),
  ['2:29 error parallel-too-few-branches: "branches" must be a list of 2 or more, not a list of 1'],
);

pin(
  "lint of shape: what a branch holds",
  nodes(
    "id: p, type: parallel, branches: [{id: x, steps: [{id: a, type: interview, artifact: c.json, questions_artifact: q.json}]}, {id: y, steps: [{id: b, instruction: x, outputs: [v]}]}]",
  ),
  ['2:70 error branch-bad-type: A branch cannot hold a step of type "interview": move it into a subworkflow'],
);

pin(
  "lint of shape: branch ids and starts",
  nodes(
    "id: p, type: parallel, branches: [{id: x/y, start: aa, steps: [{id: ab, instruction: x}]}, {id: x/y, steps: [{id: a, instruction: x}]}]",
  ),
  [
    "2:45 error bad-id: A branch's id is part of step paths, so it cannot hold a slash or a bracket",
    '2:57 error branch-bad-start: Cannot start at "aa": no step here has that id (ab?)',
    '2:102 error dup-id: Another branch is already named "x/y"',
    "2:102 error bad-id: A branch's id is part of step paths, so it cannot hold a slash or a bracket",
  ],
);

pin(
  "lint of shape: phases",
  "phases: [{id: draft}, {id: draft}]\n" + nodes("id: a, instruction: x, phase: darft"),
  [
    '1:28 error dup-id: Another phase is already named "draft"',
    '3:36 error undeclared-phase: Phase "darft" is not declared under "phases" (draft?)',
  ],
);
