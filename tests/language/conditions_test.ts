import { deepEqual, equal, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { evaluateCondition } from "../../engine/workflow/templates/condition.ts";
import { parseCondition } from "../../engine/workflow/templates/condition_parser.ts";
import { explore } from "../../engine/simulation/explore.ts";
import { happyPath } from "../../engine/simulation/happy_path.ts";
import { requireGate } from "../../engine/simulation/require_gate.ts";
import { readRequirement } from "../../engine/simulation/requirement.ts";
import { started } from "../support/driver.ts";
import { OPTIONS, planOf } from "../testing/support.ts";

const VALUES = {
  n: 7,
  half: 0.5,
  word: "pass",
  id: "9007199254740993",
  names: ["pass", 7],
  none: [],
  blank: {},
  sly: "x or true",
  url: "a?b=c&d",
};
const holds = (condition, values = VALUES) => evaluateCondition(condition, (name) => values[name]);

Deno.test("conditions order numbers, and combine", () => {
  const cases = {
    "${n} > 6 and ${n}<=7 and 10 > ${n} and ${half} < ${n} and ${half} >= .5 and ${n} < 1e2": true,
    "${id} > 9007199254740992": true,
    "${word} < 3 or ${word} >= 3 or ${missing} < 3 or ${missing} >= ${missing}": false,
    "${n} == 7 or ${n} == 1 and ${n} == 2": true,
    "(${n} == 7 or ${n} == 1) and ${n} == 2": false,
    "not ${n} == 1 and not(${none})": true,
    "(${word} == pass)": true,
    '(${word} in [a, "b)"])or("${word} ${n}" == "pass 7")': true,
    "${word} in ${names} and ${n} in [1, ${n}] and ${half} not in ${names} and ${missing} not in ${none}":
      true,
    "${none} or ${blank}": false,
    "${names} and '[]' and ${none} == []": true,
    "${sly} == y": false,
    "${word} == ${sly}": false,
  };
  for (const [condition, expected] of Object.entries(cases)) equal(holds(condition), expected, condition);
});

Deno.test("a lone comparison takes any word as its literal", () => {
  for (const value of ["a?b=c&d", "f(x)", "a)", "(a", "<none>", "and", "not", "a||b", "it's", "[]"]) {
    equal(holds(`\${x} == ${value}`, { x: value }), true, value);
    equal(holds(`\${x}!=${value}`, { x: value }), false, value);
  }
  equal(holds("(${n}) == (7)"), true);
  equal(holds('${x} in ["C:\\", "D:\\"]', { x: "D:\\" }), true);
});

Deno.test("a condition that cannot be read says why", () => {
  const cases = {
    "${a} == 1 && ${b} == 2": 'write "and", not "&&"',
    "${a}==1||${b}==2": 'write "or", not "||"',
    "!${a}": 'write "not", not "!"',
    "${a} = 1": 'write "==", not "="',
    "${a} AND ${b}": 'write "and", not "AND"',
    "${a} == two words": '"words" is out of place',
    "1 < ${a} < 3": '"<" is out of place',
    "(${a} or ${b}": 'a "(" is never closed',
    "${a} or ${b} == x)": 'a ")" closes nothing',
    "${a} and": "it ends where a value should be",
    "== 1": "nothing stands before the operator",
    "${a} >": '">" needs one value after it',
    "${a} in x": '"in" needs a list in brackets, or a placeholder that gives one',
    ["(".repeat(5000) + "${a}"]: "it nests more than 32 deep",
    [Array(201).fill("${a}").join(" or ")]: "it has more than 200 comparisons",
    ["x".repeat(100_001)]: "it is over 100000 characters long",
  };
  for (const [condition, reason] of Object.entries(cases)) {
    throws(
      () => parseCondition(condition),
      (error) => (equal(error.message.split('": ').at(-1), reason), true),
    );
  }
});

Deno.test("any tree of conditions, written with the fewest parentheses, means what the tree does", () => {
  const compare = {
    "<": (a, b) => a < b,
    ">=": (a, b) => a >= b,
    "==": (a, b) => a === b,
    "!=": (a, b) => a !== b,
  };
  const values = { a: 1, b: 2, c: -1.5 };
  const side = fc.constantFrom(["${a}", 1], ["${b}", 2], ['"${c}"', -1.5], ["2.0", 2], ["'1'", 1]);
  const wrap = ({ text, rank }, least) => rank < least ? `(${text})` : text;
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 5 },
      fc.tuple(side, fc.constantFrom(...Object.keys(compare)), side, fc.constantFrom("", " "))
        .map(([left, sign, right, gap]) => (
          { text: [left[0], sign, right[0]].join(gap), rank: 2, value: compare[sign](left[1], right[1]) }
        )),
      tie("tree").map((inner) => ({ text: `not ${wrap(inner, 2)}`, rank: 2, value: !inner.value })),
      fc.tuple(tie("tree"), tie("tree")).map(([a, b]) => (
        { text: `${wrap(a, 1)} and ${wrap(b, 1)}`, rank: 1, value: a.value && b.value }
      )),
      fc.tuple(tie("tree"), tie("tree")).map(([a, b]) => (
        { text: `${a.text} or ${b.text}`, rank: 0, value: a.value || b.value }
      )),
    ),
  }));
  fc.assert(fc.property(tree, ({ text, value }) => equal(holds(text, values), value)), {
    seed: 7,
    numRuns: 500,
  });
});

Deno.test("length is of a list, an object or text, unless a field has that name", async () => {
  using run = await started(
    `
outputs:
  sizes: ["\${steps.a.outputs.l.length}", "\${steps.a.outputs.o.length}", "\${steps.a.outputs.t.length}",
    "\${steps.a.outputs.own.length}", "\${steps.a.outputs.file.length}", "\${steps.a.outputs.length}"]
  repair: \${steps.repair.status}
nodes:
  - { id: a, instruction: A, outputs: { l: list, o: object, t: string, own: object, file: string }, next: repair }
  - { id: repair, instruction: B, when: "\${steps.a.outputs.l}" }`,
    { "f.json": "[1, 2]" },
  );
  const { outputs } = await run.complete("a", {
    l: [],
    o: { k: 1 },
    t: "né😀",
    own: { length: "long" },
    file: "f.json",
  });
  deepEqual(outputs, { sizes: [0, 1, 3, "long", 2, ""], repair: "skipped" });
});

const SCORED = `
inputs: { bar: { type: number, default: 8 } }
nodes:
  - id: judge
    instruction: Judge.
    outputs: { score: number, notes: list }
    routes:
      - { when: "\${steps.judge.outputs.score} < \${inputs.bar} or \${steps.judge.outputs.notes.length} > 0", to: fix }
      - { when: "\${steps.judge.outputs.notes.length} > 2", to: abort }
      - { to: end }
  - { id: fix, instruction: Fix., next: judge }`;

Deno.test("a search finds both sides of an ordering, and the analysis a route that bounds rule out", async () => {
  const plan = planOf(SCORED);
  const walk = await happyPath(plan, OPTIONS);
  deepEqual([walk.status, walk.moves.length], ["done", 1]);
  const { faults, undecided } = await explore(plan, OPTIONS);
  deepEqual(faults.map(({ message }) => message), [
    'no run can take "when ${steps.judge.outputs.notes.length} > 2 -> abort"',
  ]);
  deepEqual(undecided, []);
});

Deno.test("a proof follows bounds, and finds the gap between two", async () => {
  const verdictOf = async (shipsWhen) => {
    const plan = planOf(`
nodes:
  - { id: size, instruction: Size., outputs: { n: number }, next: ask }
  - { id: ask, type: gate, prompt: Go?, when: "\${steps.size.outputs.n} > 100", next: ship,
      options: [{ id: go, label: Go, to: ship }] }
  - { id: ship, instruction: Ship., when: "${shipsWhen.replaceAll("N", "${steps.size.outputs.n}")}" }`);
    return (await requireGate(plan, readRequirement(plan, ["ask"], "ship"), OPTIONS)).verdict;
  };
  equal(await verdictOf("N >= 200 or N == 150"), "proved");
  equal(await verdictOf("N >= 100 and not N > 500"), "bypassed");
});
