import { deepEqual, equal, match } from "node:assert/strict";
import * as fc from "fast-check";
import { readQueue } from "../../engine/run/questions/interview_queue.ts";
import { call, changed, edited, expectComplaints, rules, SAMPLES } from "./support.ts";

const ARGS = { path: "questions.json" };
const queue = (change) => changed("questions.json", change);
const first = (fields) => queue((value) => Object.assign(value.questions[0], fields));
const words = (count) => "word ".repeat(count).trim();
const V1 = JSON.stringify({
  schema_version: 1,
  questions: [{ id: "a", title: "Limit", question: "How many?", why: "Cost.", proposal: "Ten." }],
});

rules("validate_questions", ARGS, [
  ["the sample passes", SAMPLES["questions.json"]],
  ["version 1 passes", V1],
  ["limits are inclusive", first({ question: `${words(45)}?`, why: words(35), proposal: words(150) })],
  [
    "every limit in one pass",
    first({ question: `${words(46)}?`, why: words(36), proposal: words(151), must_resolve: [words(17)] }),
    ['"question"', /46 words/],
    ['"why"', /36 words/],
    ['"proposal"', /151 words/],
    ["word", /must_resolve\[0\] has 17/],
  ],
  ["a decision's proposal is shorter", first({ kind: "decision", proposal: words(91) }), [
    "proposal",
    /to 90/,
  ]],
  ["two questions in one", first({ question: "Who? When?" }), ["Who?", /one thing/]],
  ["a mark in code or a URL asks nothing", first({ question: "Is `a ?? b` kept for /find?q=1 and x?.y?" })],
  ["a direction needs a proposal", first({ proposal: " " }), ["proposal", /non-blank/]],
  ["a heading as title", first({ title: "non goals" }), ["non goals", /heading/]],
  ["a repeated id", first({ id: "expiry" }), ["expiry", /questions\[1\].id .* twice/]],
  ["an unknown field", first({ propsal: "x" }), ["propsal", /did you mean "proposal"/]],
  ["an unknown kind", first({ kind: "other" }), ["kind", /"decision" or "direction"/]],
  ["no facts", first({ must_resolve: [] }), ["must_resolve", /1 to 4/]],
  [
    "equal alternatives",
    first({ alternatives: [{ label: "a", tradeoff: "x" }, { label: "A", tradeoff: "y" }] }),
    ['"A"', /repeats/],
  ],
  [
    "thirteen questions",
    queue((v) => v.questions = Array.from({ length: 13 }, (_, n) => ({ ...v.questions[1], id: `q${n}` }))),
    ['"questions"', /13 entries/],
  ],
  ["questions need an audit", queue((v) => v.audit.unresolved = []), ["audit", /is empty/]],
  ["an audit needs questions", queue((v) => v.questions = []), ["audit", /queue is empty/]],
  ["only strict JSON", edited("questions.json", ['"expiry"', "'expiry'"]), ["'expiry'", /not valid JSON/]],
]);

/** A decisions file from rounds of `[id, kind, source]`. */
function decisions(...rounds) {
  return JSON.stringify({
    schema_version: 2,
    rounds: rounds.map((round) => ({ question_ids: round.map(([id]) => id) })),
    decisions: rounds.flat().map(([id, kind, source]) => ({ id, kind, source })),
  });
}

Deno.test("validate_questions: a required version, decided ids and damaged decisions", async () => {
  await expectComplaints("validate_questions", { ...ARGS, require_version: 2 }, V1, [["", /in version 2/]]);
  const check = (expected, files) =>
    expectComplaints(
      "validate_questions",
      { ...ARGS, decisions: "d.json" },
      SAMPLES[ARGS.path],
      expected,
      files,
    );
  const { state, question_count } = await check([], {});
  deepEqual([state, question_count], ["ask", 2]);
  await check([["expiry", /already decided/]], {
    "d.json": decisions([["expiry", "decision", "user-answer"]]),
  });
  await check([["", /^d.json:1: .*"decisions"/]], { "d.json": "{}" });
});

Deno.test("validate_questions: an empty queue is clear only under a direction from the latest round", async () => {
  const direction = ["d", "direction", "accepted-proposal"];
  for (
    const [state, ...rounds] of [
      ["ask"],
      ["clear", [direction]],
      ["ask", [direction], [["a", "decision", "user-answer"]]],
      ["clear", [direction], [["a", "decision", "deferred"], ["raised-1", undefined, "user-raised"]]],
      ["ask", [direction], [["e", "direction", "deferred"]]],
    ]
  ) {
    const { outputs } = await call(
      "validate_questions",
      { path: "questions-clear.json", decisions: "d.json", require_direction: true },
      { ...SAMPLES, "d.json": decisions(...rounds) },
    );
    deepEqual([outputs.state, outputs.valid], [state, state === "clear"], JSON.stringify(rounds));
  }
});

Deno.test("readQueue fills defaults, warns of a blank proposal and explains bad JSON", () => {
  const { version, questions, errors, warnings } = readQueue(`\uFEFF${V1.replace("Ten.", "")}`, new Set());
  deepEqual([version, errors, warnings.length], [1, [], 1]);
  deepEqual([questions[0].kind, questions[0].must_resolve, questions[0].alternatives], ["decision", [], []]);
  match(readQueue("{", new Set()).errors[0], /not valid JSON/);
});

Deno.test("readQueue refuses arbitrary questions without throwing", () => {
  const property = fc.property(fc.jsonValue(), (junk) => {
    equal(readQueue(queue((v) => v.questions[0] = junk), new Set()).errors.length > 0, true);
  });
  fc.assert(property, { seed: 6, numRuns: 100 });
});

const open = (fields) => changed("open-questions.json", (value) => Object.assign(value.questions[0], fields));
const picked = { kind: "picked", answer: "Never" };

rules("validate_open_questions", { path: "open-questions.json", slug: "saved-searches" }, [
  ["the sample passes", SAMPLES["open-questions.json"]],
  ["an answer passes", open({ status: "folded", resolution: picked })],
  ["a skip passes", open({ resolution: { kind: "skip", answer: "Later" } })],
  ["open with an answer", open({ status: "open", resolution: picked }), ["resolution", /use null/]],
  ["resolved with none", open({ status: "resolved" }), ["resolution", /use "picked"/]],
  ["one option", open({ options: ["a"] }), ["options", /2 to 4/]],
  ["another slug", edited("open-questions.json", ["saved-", ""]), ["feature_slug", /write "saved-searches"/]],
  ["a repeated id", changed("open-questions.json", (v) => v.questions.push(v.questions[0])), [
    "expiry",
    /twice/,
  ]],
]);
