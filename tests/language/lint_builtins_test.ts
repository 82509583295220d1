import { nodes, pin } from "./support.ts";

pin("lint of builtins: an unknown built-in", nodes("id: a, type: builtin, call: file_nonemtpy"), [
  '2:34 error unknown-builtin: There is no built-in "file_nonemtpy": `maestro builtin` lists them (file_nonempty?)',
]);

pin(
  "lint of builtins: arguments",
  nodes("id: a, type: builtin, call: choice_in, with: {pth: a.json, allowed: {x: 1}}"),
  [
    '2:45 error missing-argument: Built-in "choice_in" needs the argument "key"',
    '2:52 error unknown-argument: Built-in "choice_in" has no argument "pth"; it takes "path", "key", "allowed" (path?)',
    '2:65 error bad-argument: Argument "allowed" of "choice_in" must be of type list',
  ],
);

pin(
  "lint of builtins: checks",
  nodes(
    "id: a, instruction: x, checks: [{write_report: {}}, {file_nonempty: }, {file_nonempty: {path: a}, choice_in: {}}, {nope: {}}]",
  ),
  [
    '2:39 error not-a-check: Built-in "write_report" is not a check: call it in a builtin step',
    '2:59 error missing-argument: Built-in "file_nonempty" needs the argument "path"',
    "2:77 error bad-type: A check is one name with its arguments, such as file_nonempty: { path: a.md }",
    '2:121 error unknown-builtin: There is no built-in "nope": `maestro builtin` lists them',
  ],
);

pin(
  "lint of builtins: the outputs of set",
  nodes(
    "id: a, type: builtin, call: set, with: {total: 1}, next: b",
    "id: b, instruction: '${steps.a.outputs.total} ${steps.a.outputs.totl}'",
  ),
  ['3:52 warning undeclared-output: ${steps.a.outputs.totl} reads an output that step "a" does not declare; it has "total" (total?)'],
);

pin("lint of builtins: skills of scripts", {
  "w.yaml": nodes(
    "id: a, type: script, skill: preose, next: b",
    "id: b, type: script, skill: prose, next: c",
    "id: c, type: script, skill: prose, run: [x]",
  ),
  ".claude/skills/prose/SKILL.md": "---\nname: prose\n---\n",
}, [
  '2:34 error unknown-skill: Cannot find skill "preose" in .agents/skills, .claude/skills, .cursor/skills (prose?)',
  '3:34 error skill-no-script: Skill "prose" has no entry_script: use it in an agent step',
  '4:41 error run-and-skill: A script with "skill" has no "run": the skill\'s entry_script runs in the skill\'s folder',
]);
