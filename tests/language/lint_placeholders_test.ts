import { nodes, pin } from "./support.ts";

pin(
  "lint of placeholders: unknown roots",
  nodes("id: a, instruction: '${input.slug} ${HOME} ${inputs} ${memory.x} ${run.dri}'"),
  [
    '2:27 error bad-placeholder: ${input.slug} must start with one of inputs, steps, loop, run, config, memory, env. Write "$${" for a literal "${" (inputs?)',
    '2:41 error bad-placeholder: ${HOME} must start with one of inputs, steps, loop, run, config, memory, env. Write "$${" for a literal "${"',
    '2:49 error bad-placeholder: ${inputs} needs a name after "inputs."',
    "2:59 error bad-placeholder: ${memory.x} must have the form ${memory.knowledge.DOMAIN}",
    "2:71 error bad-placeholder: ${run.dri} must be ${run.slug} or ${run.dir} (dir?)",
  ],
);

pin(
  "lint of placeholders: an undeclared input",
  "inputs: {topic: {}}\n" + nodes("id: a, instruction: 'On ${inputs.tpoic}'"),
  ['3:30 error undeclared-input: ${inputs.tpoic} is not declared under "inputs" (topic?)'],
);

pin(
  "lint of placeholders: a line of a block",
  "nodes:\n  - id: a\n    instruction: |\n      First.\n      Then ${inputs.nope} and ${config.${inputs.deep}}.\n",
  [
    '5:12 error undeclared-input: ${inputs.nope} is not declared under "inputs"',
    '5:40 error undeclared-input: ${inputs.deep} is not declared under "inputs"',
  ],
);

pin(
  "lint of placeholders: an unknown step or fact",
  nodes("id: write, instruction: '${steps.wirte.status} ${steps.write.output.x} ${steps.write}'"),
  [
    "2:31 warning bad-placeholder: ${steps.wirte.status} names no step in this scope or one around it (write?)",
    '2:53 warning bad-placeholder: ${steps.write.output.x} must go on with one of outputs, status, reason, visits, worktree, branch after "write." (outputs?)',
    '2:77 error bad-placeholder: ${steps.write} must go on with one of outputs, status, reason, visits, worktree, branch after "write."',
  ],
);

pin(
  "lint of placeholders: undeclared outputs",
  nodes(
    "id: a, instruction: x, outputs: [words], next: g",
    "id: g, type: gate, prompt: '${steps.a.outputs.word} ${steps.g.outputs.why}', options: [{id: y, label: Y, to: end}]",
  ),
  [
    '3:34 warning undeclared-output: ${steps.a.outputs.word} reads an output that step "a" does not declare; it has "words" (words?)',
    '3:58 warning undeclared-output: ${steps.g.outputs.why} reads an output that step "g" does not declare; it has "choice"',
  ],
);

pin(
  "lint of placeholders: outputs of branches and dags",
  nodes(
    "id: p, type: parallel, branches: [{id: x, steps: [{id: a, instruction: x}]}, {id: y, steps: [{id: b, instruction: x, outputs: [v]}]}], next: d",
    "id: d, type: dag, steps: [{id: lint, instruction: x}], next: z",
    "id: z, instruction: '${steps.p.branches.y.outputs.w} ${steps.p.branches.k.outputs.v} ${steps.d.steps.lnt.status}'",
  ),
  [
    '4:27 warning undeclared-output: ${steps.p.branches.y.outputs.w} reads an output that branch "y" does not declare; it has "v"',
    '4:59 warning bad-placeholder: ${steps.p.branches.k.outputs.v} names no branch of "p"',
    '4:91 warning bad-placeholder: ${steps.d.steps.lnt.status} names no step of dag "d" (lint?)',
  ],
);

pin(
  "lint of placeholders: loop names",
  nodes(
    "id: m, type: map, over: '${loop.item}', as: file, steps: [{id: a, instruction: '${loop.file} ${loop.fiel}'}]",
  ),
  [
    "2:31 error loop-outside-map: ${loop.item} has a value only in the steps of a map",
    '2:99 error bad-placeholder: ${loop.fiel} must name one of item, index, file after "loop." (file?)',
  ],
);

pin(
  "lint of placeholders: env where it would be recorded",
  "inputs: {k: {default: '${env.K}'}}\n" +
    nodes("id: a, instruction: '${config.${env.K}} ${env.${inputs.k}}', artifact: '${env.K}.md'"),
  [
    "1:24 error env-not-allowed: ${env.K} cannot be used here, where its value would be recorded: use an input, or pass it to a script",
    "3:36 error env-not-allowed: ${env.K} cannot be used here, where its value would be recorded: use an input, or pass it to a script",
    "3:46 error bad-placeholder: ${env.${inputs.k}} must name one variable outright, so that its value can be redacted",
    "3:78 error env-not-allowed: ${env.K} cannot be used here, where its value would be recorded: use an input, or pass it to a script",
  ],
);

pin(
  "lint of placeholders: an unclosed placeholder",
  nodes("id: a, instruction: 'Costs ${inputs.slug dollars'"),
  ['2:33 warning bad-placeholder: Placeholder has no closing "}", so it stays as text. Write "$${" for a literal "${"'],
);

pin(
  "lint of placeholders: conditions",
  nodes(
    "id: a, instruction: x, when: ['${inputs.slug} > x', '${inputs.slug} && ${inputs.slug}', 'inputs.slug == a', '${inputs.slug} in []']",
  ),
  [
    '2:37 error bad-condition: ">" compares numbers, and "x" is not one',
    '2:59 error bad-condition: Cannot read condition "${inputs.slug} && ${inputs.slug}": write "and", not "&&". Compare with ==, !=, <, <=, >, >=, in [x, y] or not in [x, y]; combine with and, or, not and parentheses; quote text that has spaces',
    '2:95 warning constant-condition: "inputs.slug" is no placeholder, so this test of it never changes: write names as ${…}',
    "2:115 error bad-condition: The list is empty, so nothing is in it",
  ],
);
