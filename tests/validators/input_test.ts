// What holds for every validator, whatever its format.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { call, SAMPLES } from "./support.ts";

const CALLS = {
  validate_prd: { path: "prd.md" },
  validate_hld: { path: "hld.md", open_questions: "open-questions.json" },
  validate_lld: { path: "lld.md", repo: "api" },
  trace_criteria: { path: "test-cases.md", prd: "prd.md" },
  validate_questions: { path: "questions.json" },
  validate_open_questions: { path: "open-questions.json" },
  validate_tasks: { path: "tasks.json" },
  validate_openapi: { path: "openapi.yaml" },
};

const ANY_FILE = [
  (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  (text) => text.normalize("NFD").trimEnd(),
  (text) => text.replaceAll("\n", "  \n"),
];
const MARKDOWN = [
  (text) => text.replace(/^# (.*)/m, "$1\n===").replace(/^## (.*)/gm, "$1\n---"),
  (text) => text.replace(/^## (.*)/gm, (_, title) => `## 1. **${title.replace(" and ", " & ")}:** ##`),
  (text) => text.toUpperCase(),
  (text) => text.toLowerCase(),
  (text) => text.replaceAll(" ", "\u00A0"),
  (text) => text.replace(/^- /gm, "* ").replace(/^(\d)\. /gm, "$1) "),
  (text) => text.replace(/^\*\*(.*?):\*\* /gm, "- __$1__:\u00A0"),
  (text) => text.replace(/^- /gm, "•\t").replace(/^## (.*)/gm, "## **$1** {#h.1a-b}"),
  (text) => text.replace(/^### TC-/gm, "### 1. TC‑"),
  (text) => `---\ntitle: Café\n---\n${text}`,
];

for (const [name, args] of Object.entries(CALLS)) {
  const sample = SAMPLES[args.path];
  const callOn = (text, more = {}) => call(name, { ...args, ...more }, { ...SAMPLES, [args.path]: text });

  Deno.test(`${name}: how a file was saved or typed changes nothing`, async () => {
    const { outputs } = await callOn(sample);
    deepEqual([outputs.valid, outputs.issues_summary], [true, ""]);
    for (const respell of [...ANY_FILE, ...args.path.endsWith(".md") ? MARKDOWN : []]) {
      deepEqual((await callOn(respell(sample))).outputs, outputs, String(respell));
    }
  });

  Deno.test(`${name}: an unreadable file gets one complaint that names the cause`, async () => {
    for (
      const [text, more, cause] of [
        [sample, { path: "gone" }, /does not exist/],
        [sample, { path: "../out" }, /out of the project/],
        [" \n", {}, /is empty/],
        ["a\0b\0", {}, /UTF-8/],
        ["a".repeat(2_000_001), {}, /over 2000000 characters/],
      ]
    ) {
      const { outputs, complaints } = await callOn(text, more);
      deepEqual([outputs.valid, complaints.length], [false, 1]);
      match(complaints[0], cause);
    }
    const { outputs, complaints } = await callOn("", { report: true });
    deepEqual([outputs.valid, complaints], [false, []]);
  });

  if (args.path.endsWith(".md")) continue;
  Deno.test(`${name}: any value in any place gives placed complaints, never a crash`, async () => {
    const places = (value) =>
      value && typeof value === "object"
        ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
        : [];
    const junk = fc.constantFrom(null, undefined, 0, "", "x", true, [], [null], [[]], {}, { toString: 1 });
    const property = fc.asyncProperty(fc.nat(), junk, async (pick, value) => {
      const document = readDocument("", sample).value;
      const all = places(document);
      const [holder, key] = all[pick % all.length];
      holder[key] = value;
      const { outputs, complaints } = await callOn(JSON.stringify(document, null, 1));
      equal(outputs.valid, complaints.length === 0);
      ok(
        complaints.every((line) => /^[\w.-]+:\d+: /.test(line) && !line.includes("undefined")),
        `${complaints}`,
      );
    });
    await fc.assert(property, { seed: 6, numRuns: 60 });
  });
}

Deno.test("the summary holds the first eight issues, and the complaints all of them", async () => {
  const { outputs, complaints } = await call("validate_prd", { path: "p" }, { p: "# PRD\n".repeat(8) });
  equal(complaints.length, 12);
  equal(outputs.issues_summary, complaints.slice(0, 8).join("\n"));
});
