import { deepEqual, equal, match } from "node:assert/strict";
import * as fc from "fast-check";
import { parse, stringify } from "yaml";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { DOCUMENT_LIMITS } from "../../engine/workflow/document/document_limits.ts";

const valueOf = (text) => readDocument("f.yaml", text).value;

function refusal(text) {
  const { value, problems } = readDocument("f.yaml", text);
  equal(value, undefined);
  return problems.map(({ line, column, code, message }) => `${line}:${column} ${code}: ${message}`).join(
    "\n",
  );
}

Deno.test("reads anchors, merge keys, folded text and tags; only true and false are booleans", () => {
  const text = [
    "base: &base {a: 1, b: 2}",
    "merged: {<<: *base, b: 3}",
    "folded: >-\n  one\n  two",
    "words: [yes, no, on, True, false, 2024-01-02, .inf, 12345678901234567890]",
    "retry: !retry {count: 3}",
    "fallback: !fallback {step_id: x}",
    "007: key",
  ].join("\n");
  deepEqual(valueOf(text), {
    base: { a: 1, b: 2 },
    merged: { a: 1, b: 3 },
    folded: "one two",
    words: ["yes", "no", "on", true, false, "2024-01-02", ".inf", "12345678901234567890"],
    retry: { retry: { count: 3 } },
    fallback: { fallback: { step_id: "x" } },
    "007": "key",
  });
});

Deno.test("a BOM, CRLF, document marks and tab-indented JSON change nothing", () => {
  const expected = { a: "x\ny\n" };
  deepEqual(valueOf("\uFEFF---\r\na: |\r\n  x\r\n  y\r\n---\r\n"), expected);
  deepEqual(valueOf(JSON.stringify(expected, null, "\t")), expected);
  equal(valueOf("# nothing yet\n"), null);
});

Deno.test("says why a file cannot be read, and where", () => {
  equal(refusal("a: 1\nb: 2\na: 3\n"), '3:1 bad-yaml: Key "a" appears twice: keep one');
  equal(refusal('{"a": 1, "a": 2}'), '1:11 bad-yaml: Key "a" appears twice: keep one');
  equal(refusal("a: 1\n---\nb: 2\n"), "2:1 bad-yaml: File holds more than one YAML document: keep one");
  equal(refusal("a\0:\0"), "1:2 bad-yaml: File is not UTF-8 text: save it as UTF-8");
  match(refusal("a:\n\tb: 1\n"), /^2:\d bad-yaml: .*Indent with spaces, not tabs$/);
  match(refusal("```yaml\na: 1\n```\n"), /Remove the ``` lines around it$/);
  match(refusal("a:\u00A0x\nb: 1\n"), /Replace the no-break or wide spaces here with plain ones$/);
  match(refusal("a: @home\n"), /^1:4 bad-yaml: .*Put quotes around text that starts with punctuation$/);
});

Deno.test("refuses size, nesting and alias expansion past their limits", () => {
  equal(
    refusal("#".repeat(DOCUMENT_LIMITS.characters + 1)),
    "1:1 too-large: File is over the limit of 16,000,000 characters: split it",
  );
  match(refusal("[".repeat(100_000)), /too-large: Lists and maps nest more than 64 deep$/);
  const chain = (length, first, item) =>
    Array.from({ length }, (_, i) => `k${i}: &k${i} ${i ? item(`*k${i - 1}`) : first}`).join("\n");
  const tenOf = (alias) => `[${Array(10).fill(alias)}]`;
  match(refusal(chain(30, "x", tenOf)), /^30:\d+ too-large: Aliases expand to more than 1,000,000 values$/);
  match(refusal(chain(5, "x".repeat(10_000), tenOf)), /Aliases expand to more than 16,000,000 characters$/);
  match(refusal(chain(20_000, "x", (alias) => `[${alias}]`)), /Aliases expand more than 64 deep$/);
  equal(refusal("a: &a [*a]"), "1:8 too-large: Aliases expand into themselves");
});

Deno.test("lets by the loose YAML that the Python engine reads, with a warning for each slip", () => {
  const text = [
    "run: [echo, ${inputs.a}, x${config.${inputs.b}}]",
    "label: Step 1: plan: now",
    String.raw`pattern: "\d+\b\n"`,
    "list: [\n  a,\n]",
    "last: here",
  ].join("\n");
  const { value, warnings, place } = readDocument("f.yaml", text);
  deepEqual(value, {
    run: ["echo", "${inputs.a}", "x${config.${inputs.b}}"],
    label: "Step 1: plan: now",
    pattern: "\\d+\\b\n",
    list: ["a"],
    last: "here",
  });
  deepEqual(warnings.map(({ line, code }) => `${line} ${code}`), [
    "1 loose-yaml",
    "2 loose-yaml",
    "3 loose-yaml",
  ]);
  equal(place({ path: ["last"] }).line, 7);
});

Deno.test("places a finding through aliases and merge keys, or at the nearest value that exists", () => {
  const { place } = readDocument(
    "f.yaml",
    "base: &b\n  model: big\nuse:\n  <<: *b\n  own: [x, yy]\nsame: *b\n",
  );
  const at = (finding) => (({ line, column, length }) => [line, column, length])(place(finding));
  deepEqual(at({ path: ["use", "model"] }), [2, 10, 3]);
  deepEqual(at({ path: ["same", "model"], atKey: true }), [2, 3, 5]);
  deepEqual(at({ path: ["use", "own", 1] }), [5, 12, 2]);
  deepEqual(at({ path: ["use", "own", 7] }), [5, 3, 3]);
});

Deno.test("reads back whatever the builder's YAML library, or JSON, writes", () => {
  const scalar = fc.oneof(
    fc.string(),
    fc.string({ unit: "grapheme" }),
    fc.integer(),
    fc.boolean(),
    fc.lorem(),
  );
  const key = fc.stringMatching(/^[a-z_][\w -]{0,8}$/);
  const value = fc.dictionary(key, fc.oneof(scalar, fc.array(scalar), fc.dictionary(key, scalar)));
  fc.assert(
    fc.property(value, (written) => {
      const text = stringify(written);
      deepEqual(valueOf(text), parse(text));
      deepEqual(valueOf(JSON.stringify(written)), parse(text));
    }),
    { seed: 1, numRuns: 200 },
  );
});
