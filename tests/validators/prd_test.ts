import { deepEqual, equal, match, rejects } from "node:assert/strict";
import * as fc from "fast-check";
import { call, edited, expectComplaints, rules, SAMPLES } from "./support.ts";

const ARGS = { path: "prd.md" };
const prd = (...edits) => edited("prd.md", ...edits);
const withCriteria = (text) => prd([/- AC-01[^]*?(?=\n\n##)/, text]);
const fix = (text) => call("fix_prd", ARGS, { "prd.md": text });
const SHIPS = "Everything ships together.";

rules("validate_prd", { ...ARGS, slug: "saved-searches" }, [
  ["the sample passes", SAMPLES["prd.md"]],
  ["extra sections and any order pass", prd(["## Summary", "## Notes\n\nSome.\n\n## Summary"])],
  [
    "code is not structure",
    prd([SHIPS, "```\n# Title\n## Summary\nFR-1\n```\n\nB2B on Backblaze B2, `AC-01`."]),
  ],
  ["the title names the type", prd(["PRD: ", ""]), ["# Saved", /document type/]],
  ["one title", prd([SHIPS, "Soon.\n\n# More"]), ["# More", /second level-1/]],
  ["the status", prd(["Ready for review", "Draft"]), ["Draft", /Status is "Draft"/]],
  ["the slug", prd(["saved-searches", "other"]), ["other", /write .* saved-searches/]],
  [
    "a header field after the first section does not count",
    prd(["**Status:** Ready for review\n", ""], [SHIPS, "**Status:** Ready for review"]),
    ["# PRD", /lacks Status/],
  ],
  ["a section that does not apply is left out", prd([/## Dependencies[^]*/, ""])],
  ["a missing section", prd(["## Summary", "## Outline"]), ["# PRD", /add "## Summary"/]],
  ["a misspelt section", prd(["## Summary", "## Sumary"]), ["Sumary", /write this heading as/]],
  ["a heading that is only text", prd(["## Functional scope", "##Functional scope"]), [
    "##Func",
    /write this heading as/,
  ]],
  ["a comment is not content", prd([SHIPS, "<!-- later -->\n### Soon"]), ["## Priorities", /is empty/]],
  ["a repeated section", prd([SHIPS, "Soon.\n\n## SUMMARY\n\nAgain."]), ["SUMMARY", /is repeated/]],
  ["a gap in the numbers", prd(["AC-04", "AC-07"]), ["AC-07", /must start "- AC-04: "/]],
  ["a wrapped criterion", prd([" and the limit", "\n  and the limit"]), [
    "and the limit",
    /AC-02 is wrapped/,
  ]],
  ["an empty criterion", withCriteria("- AC-01:"), ["AC-01", /is empty/]],
  ["prose among the criteria", prd(["- AC-01", "All hold:\n\n- AC-01"]), ["All hold", /only criteria/]],
  ["codes elsewhere", prd([SHIPS, "Soon.\nFR-2 first.\nB1: later."]), ["FR-2", /"FR-2"/], ["B1", /"B1"/]],
  [
    "a sentence repeated with other wrapping and emphasis",
    prd([SHIPS, "Soon.\nMEMBERS can *save* a search under a name\nand run it again with one click!"]),
    ["MEMBERS", /repeats a sentence of line 8/],
  ],
]);

Deno.test("validate_prd: 36 words warn and 35 do not", async () => {
  for (const [words, warnings] of [[35, 0], [36, 1]]) {
    const outputs = await expectComplaints("validate_prd", ARGS, prd([SHIPS, "word ".repeat(words)]), []);
    equal(outputs.warning_count, warnings);
  }
});

Deno.test("validate_prd: compatible takes any headings and header", async () => {
  const foreign = prd(
    [/^[^]*?## Summary/, "## Overview"],
    ["Non-goals", "Out of scope"],
    ["Acceptance criteria", "Definition of Done"],
    [/AC-\d+: /g, ""],
    [SHIPS, "FR-1 first."],
  );
  const args = { ...ARGS, compatible: true };
  equal((await expectComplaints("validate_prd", args, foreign, [])).criteria_count, 4);
  equal((await call("validate_prd", ARGS, { "prd.md": foreign })).outputs.valid, false);
});

Deno.test("fix_prd: joins, renumbers, follows citations and touches nothing else", async () => {
  const { outputs, after } = await fix(withCriteria(
    "* **AC-3:** It saves, unlike\n  AC-9 below.\n* [ ] AC 230 V is safe.\n* AC-9 - It refuses.\nAC-10: It lists.",
  ));
  equal(
    after,
    withCriteria(
      "* AC-01: It saves, unlike AC-03 below.\n* AC-02: AC 230 V is safe.\n* AC-03: It refuses.\n* AC-04: It lists.",
    ),
  );
  equal(outputs.changed, true);
  match(outputs.fixes[0], /^line \d+: numbered AC-03 as AC-01$/);
});

Deno.test("fix_prd: leaves a sound file byte for byte, and refuses a missing one", async () => {
  const text = prd(["AC-02:", "**AC-02:**"]).replaceAll("\n", "\r\n");
  const { outputs, after } = await fix(text);
  deepEqual([outputs, after], [{ changed: false, fixes: [] }, text]);
  await rejects(call("fix_prd", ARGS, {}), /prd.md:1: the file does not exist/);
});

Deno.test("fix_prd: however criteria were typed, the result is valid, whole and final", async () => {
  const criterion = fc.tuple(
    fc.constantFrom("- ", "* ", "+ ", "1. ", "2) ", "- [x] "),
    fc.constantFrom("", "AC-7: ", "ac-01. ", "**AC-12**: ", "**AC-2:** ", "AC3: ", "[AC-4] ", "`AC-05` — "),
    fc.constantFrom(" ", "\n", "\n   "),
  );
  const property = fc.asyncProperty(fc.array(criterion, { minLength: 1, maxLength: 12 }), async (rows) => {
    const typed = rows.map(([marker, label, gap], n) => `${marker}${label}Rule é${n}${gap}holds.`);
    const { after } = await fix(withCriteria(typed.join("\n\n")));
    deepEqual(
      after.match(/AC-\d+: .*/g),
      rows.map((_, n) => `AC-${String(n + 1).padStart(2, "0")}: Rule é${n} holds.`),
    );
    await expectComplaints("validate_prd", ARGS, after, []);
    equal((await fix(after)).outputs.changed, false);
  });
  await fc.assert(property, { seed: 6, numRuns: 30 });
});

Deno.test("validate_prd: a document pasted with its fence is told so", async () => {
  const files = { "prd.md": `\`\`\`markdown\n${SAMPLES["prd.md"]}\`\`\`\n` };
  const { complaints } = await call("validate_prd", { ...ARGS, compatible: true }, files);
  match(complaints.join("\n"), /^prd\.md:1: the whole document is a code block.*$/);
});
