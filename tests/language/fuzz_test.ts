import { deepEqual, equal, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { evaluateCondition } from "../../engine/workflow/templates/condition.ts";
import { parseCondition } from "../../engine/workflow/templates/condition_parser.ts";
import { mermaidOf } from "../../engine/workflow/diagram.ts";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { formatProblems } from "../../engine/workflow/problem_format.ts";
import { escapeTemplate, parseTemplate, renderText } from "../../engine/workflow/templates/template.ts";
import { compiled, EVERY_CONSTRUCT, nodes, planOf } from "./support.ts";

const RUNS = {
  seed: Number(Deno.env.get("FUZZ_SEED") ?? 7),
  numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 400),
};
const CHILD = { "child.yaml": `inputs: { n: {} }\n${nodes("id: a, instruction: x")}` };

const soupOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((some) => some.join(""));
const templates = soupOf(
  "${",
  "$${",
  "}",
  "{",
  "$",
  "inputs.",
  "steps.",
  "a",
  ".",
  "outputs",
  " ",
  "é",
  "loop.",
  "env.",
);
const conditions = soupOf(
  "${a}",
  "${",
  "}",
  "==",
  "!=",
  " in ",
  " not",
  "[",
  "]",
  ",",
  "'",
  '"',
  " ",
  "x",
  "03",
  "<",
  ">=",
  "(",
  ")",
  " and ",
  " or ",
  "not ",
  "\\",
  "&&",
);

/** Soup seldom gets as far as a list or a group, so these start from a sound condition and damage one place. */
const damagedConditions = fc.tuple(
  fc.constantFrom("${a} in [x, 'y z']", 'not (${a} >= 3 or ${b} == "x") and ${c} not in ${d}'),
  fc.nat(),
  fc.nat(3),
  fc.oneof(fc.constant(""), conditions),
).map(([text, at, cut, piece]) =>
  text.slice(0, at % text.length) + piece + text.slice(at % text.length + cut)
);

/** Gives what `parse` gives, or nothing when it refuses in the proper way. */
function attempt(parse) {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof MaestroError)) throw error;
  }
}

Deno.test("a template is refused, or its parts are what was written", () => {
  fc.assert(
    fc.property(templates, (template) => {
      for (const part of attempt(() => parseTemplate(template)) ?? []) {
        if (typeof part !== "string") ok(template.startsWith(part.source, part.offset));
      }
    }),
    RUNS,
  );
});

Deno.test("escaped text and substituted values come out as they went in", () => {
  fc.assert(
    fc.property(templates, (text) => {
      equal(renderText(escapeTemplate(text), () => "?"), text);
      equal(renderText("${a}", () => text), text);
    }),
    RUNS,
  );
});

Deno.test("a condition is refused, or can be evaluated whatever its values hold", () => {
  fc.assert(
    fc.property(fc.oneof(conditions, damagedConditions), conditions, (condition, value) => {
      if (attempt(() => parseCondition(condition))) {
        equal(typeof evaluateCondition(condition, () => value), "boolean");
      }
    }),
    RUNS,
  );
});

/** Compiling gives placed problems, and a sound plan exactly when none is an error. */
function holds(text) {
  const files = { "w.yaml": text, ...CHILD };
  const { plan, problems } = compiled(files);
  equal(Boolean(plan), problems.every(({ level }) => level !== "error"));
  for (const { file, line, column, source, message } of problems) {
    if (source) equal(source, files[file].split("\n")[line - 1]);
    ok(column >= 1 && !/undefined|\[object /.test(message), message);
  }
  formatProblems(problems);
  if (!plan) return;
  deepEqual(JSON.parse(JSON.stringify(plan)), plan);
  ok(!mermaidOf(plan).includes("undefined"));
}

Deno.test("the workflow that the fuzzers start from is clean", () => {
  planOf({ "w.yaml": EVERY_CONSTRUCT, ...CHILD });
});

Deno.test("no edit of a workflow's text crashes the compiler", () => {
  const typed = soupOf(
    "\n",
    " ",
    "-",
    ":",
    ": ",
    "[",
    "]",
    "{",
    "}",
    "&a ",
    "*a",
    "!",
    "%",
    '"',
    "\\",
    "|",
    "#",
    "${",
    "<<",
  );
  const edit = fc.tuple(fc.nat(EVERY_CONSTRUCT.length), fc.nat(20), typed);
  const apply = (text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut);
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  fc.assert(fc.property(edits, (some) => holds(some.reduce(apply, EVERY_CONSTRUCT))), RUNS);
});

Deno.test("no value in any place of a workflow crashes the compiler", () => {
  const slotsOf = (holder) =>
    Object.entries(holder).flatMap((
      [key, item],
    ) => [[holder, key], ...typeof item === "object" && item ? slotsOf(item) : []]);
  const original = readDocument("w.yaml", EVERY_CONSTRUCT).value;
  const slots = slotsOf(original);
  const keys = [...new Set(slots.map(([, key]) => key).filter(isNaN)), "skill", "isolate", "constructor"];
  const value = fc.oneof(
    fc.constantFrom(undefined, null, "", [], {}, [null], [{}], [[]], 0, true, "constructor", "end"),
    fc.constantFrom(...slots.map(([holder, key]) => holder[key])),
    templates,
  );
  const change = fc.tuple(
    fc.integer({ min: 0, max: 1e6 }),
    fc.option(fc.constantFrom(...keys), { freq: 2 }),
    value,
  );
  fc.assert(
    fc.property(fc.array(change, { minLength: 1, maxLength: 3 }), (changes) => {
      const workflow = structuredClone(original);
      const places = slotsOf(workflow);
      for (const [index, otherKey, replacement] of changes) {
        const [holder, key] = places[index % places.length];
        holder[otherKey ?? key] = structuredClone(replacement);
      }
      holds(JSON.stringify(workflow, null, 1));
    }),
    RUNS,
  );
});
