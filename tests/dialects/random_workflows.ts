// Random valid workflows of the DAG and JSON step dialects.
import * as fc from "fast-check";
import { BUILTINS } from "../../mod.ts";
import { skills } from "./support.ts";

export const SKILLS = skills({
  script: "cat",
  agent: null,
  "rust-clippy": "",
  "cargo-test": "",
  "cargo-audit": "",
  "text-summarizer": null,
});

export function sourcesWith(text: string) {
  const files = new Map(Object.entries({ ...SKILLS, "main.yaml": text }));
  return { read: (path) => files.get(path), list: () => [], builtins: BUILTINS };
}

/** Text that YAML, templates and shells each have a use for. It holds no reference. */
export const awkward = fc.array(
  fc.constantFrom(
    ..."a é 007 1.10 no null ~ << : # - ' \" \\ $ * & ! | > % @ , [ ] {1} } $(x)".split(" "),
    " ",
    "\n",
    "\t",
    "---",
  ),
  { maxLength: 6 },
).map((words) => words.join("").replaceAll("${", "$ {"));

const NAMES = ["a", "B", "b", "end", "dag", "continue", "lint_1", "résumé", "测试", "x.y", "007", "body"];

/** A DAG whose steps look only at earlier ones, so that it has no cycle. */
export const dagSteps = fc.tuple(
  fc.shuffledSubarray(NAMES, { minLength: 1, maxLength: 7 }),
  fc.array(
    fc.record({
      kind: fc.constantFrom("script", "agent", "if", "loop", "group"),
      earlier: fc.uniqueArray(fc.nat(6), { maxLength: 2 }),
      cites: fc.nat(12),
      guard: fc.constantFrom(undefined, undefined, "${inputs.on}", "${inputs.off}"),
      on_error: fc.constantFrom("fail", "continue", "continue", "retry(0)", {
        retry: { count: 1, backoff_ms: 0 },
      }),
      fails: fc.constantFrom(false, false, true),
      text: awkward,
    }),
    { minLength: 7, maxLength: 7 },
  ),
).map(([ids, drawn]) =>
  ids.map((id, index) => {
    const step = drawn[index];
    const needs = step.earlier.filter((other) => other < index).map((other) => ids[other]);
    return {
      ...step,
      id,
      needs,
      cited: step.cites < index && step.kind !== "if" ? ids[step.cites] : undefined,
    };
  })
);

export function dagOf(steps) {
  const written = steps.map(({ id, kind, needs, cited, guard, on_error, text }) => {
    const inputs = { id, text, ...cited && { status: `\${steps.${cited}.status}` } };
    const inner = [{ id: `in-${id}`, skill: "agent", inputs }];
    const work = {
      script: { skill: "script", inputs },
      agent: { skill: "agent", inputs },
      if: { if: guard ?? "${inputs.on}" },
      loop: { for_each: [text], body: inner },
      group: { parallel: inner },
    }[kind];
    return { id, if: guard, ...work, depends_on: needs, on_error };
  });
  const inputs = [{ name: "on", type: "boolean", default: true }, { name: "off", default: "no" }];
  return { id: "Fuzz_1", name: steps[0].text, version: "1.10", inputs, steps: written.reverse() };
}

const jsonTask = fc.oneof(
  fc.record({
    type: fc.constant("agent"),
    prompt: awkward.map((text) => `${text}{config.word}${text} {inputs.x}`),
    out: fc.constantFrom("a.md", "/out/{inputs.x}.json"),
    retries: fc.nat(2),
  }),
  fc.record({
    type: fc.constant("sandbox"),
    run: fc.constantFrom("ls ${HOME} {config.word}", "cat a/*.md > '{inputs.x}'"),
  }),
  fc.record({
    type: fc.constant("capability"),
    call: fc.constant("upsert_context_card"),
    collection: fc.constant("{config.word}"),
    keys: fc.array(awkward.map((text) => `k${text}`), { minLength: 1, maxLength: 2 }),
    body: awkward,
  }),
);
const switchOver = (step) =>
  fc.record({
    type: fc.constant("switch"),
    on: fc.constant("{inputs.x}"),
    cases: fc.dictionary(
      fc.constantFrom("a", "b c", "it's", "1", "", "=="),
      fc.array(step, { maxLength: 2 }),
      { maxKeys: 3 },
    ),
    default: fc.array(step, { maxLength: 2 }),
  }, { requiredKeys: ["type", "on", "cases"] });
const jsonOuter = fc.oneof(
  jsonTask,
  fc.record({
    type: fc.constant("gate"),
    title: awkward.map((text) => `?${text}`),
    allow: fc.subarray(["reject", "done", "On hold", "007"]).map((more) => ["approve", ...more]),
    summary_from: fc.constantFrom("", "a.md", "out/*(1)*.json"),
  }),
  fc.record({
    type: fc.constant("map"),
    over: fc.constantFrom("uploads/*", "{inputs.x}", "{config.list}", [], { range: 3 }),
    as: fc.constantFrom("item", "index", "File", "f"),
    do: fc.array(fc.oneof(jsonTask, switchOver(jsonTask)), { minLength: 1, maxLength: 3 }),
  }),
);
export const jsonWorkflow = fc.record({
  schema: fc.constant(1),
  id: fc.constantFrom(...NAMES),
  title: awkward,
  config: fc.record({ word: awkward, list: fc.array(awkward, { maxLength: 2 }) }),
  steps: fc.array(fc.oneof(jsonOuter, switchOver(jsonOuter)), { minLength: 1, maxLength: 4 }),
});
