import { deepEqual, equal } from "node:assert/strict";
import { edited, expectComplaints, rules, SAMPLES } from "./support.ts";

const ARGS = { path: "test-cases.md", prd: "prd.md" };
const cases = (...edits) => edited("test-cases.md", ...edits);
const TABLE = "| Case | Covers |\n|-|-|\n| TC-1 | AC-1, AC-2 |\n| TC-2 | AC-03, ac-04 |";

rules("trace_criteria", ARGS, [
  ["the sample passes", SAMPLES["test-cases.md"]],
  ["a list of ids may wrap", cases(["AC-01, AC-03", "AC-01,\nAC-03"])],
  ["or be bullets", cases([" AC-01, AC-03", "\n\n- AC-01\n- AC-03\n"])],
  ["cases may be table rows", TABLE],
  ["a mention is not coverage", cases(["**Covers:** AC-04", "Not covered: AC-04"]), [
    "AC-04",
    /^prd.md.*AC-04/,
  ]],
  [
    "nor is a line outside a case",
    cases(["### TC-03:", "### Later:"]),
    ["AC-04", /no test case covers AC-04/],
  ],
  ["a repeated case", cases(["TC-03", "TC-02"]), ["private", /used twice/]],
  ["a case with no steps", cases([/(?<=AC-04)[^]*/, ""]), ["TC-03", /tests nothing/]],
]);

Deno.test("trace_criteria: lists uncovered and unknown ids", async () => {
  const outputs = await expectComplaints("trace_criteria", ARGS, cases(["AC-02", "AC-09"]), [
    ["AC-09", /not a criterion/],
    ["AC-02", /no test case covers/],
  ]);
  deepEqual([outputs.uncovered, outputs.unknown, outputs.case_count], [["AC-02"], ["AC-09"], 3]);
});

Deno.test("trace_criteria: criteria without ids count by position, and a PRD with none is refused", async () => {
  const trace = (prd, expected) =>
    expectComplaints("trace_criteria", ARGS, TABLE, expected, { "prd.md": prd });
  equal((await trace(edited("prd.md", [/AC-\d+: /g, ""]), [])).criteria_count, 4);
  equal((await trace(edited("prd.md", [/- AC-\d+: /g, "\n"]), [])).criteria_count, 4);
  await expectComplaints("trace_criteria", ARGS, "### TC-1\nRun it.", [["", /no criteria/]], {
    "prd.md": "# PRD",
  });
});
