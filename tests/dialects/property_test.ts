import { deepEqual, equal, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { BUILTINS } from "../../engine/builtins/catalog.ts";
import { compile } from "../../engine/workflow/compile.ts";
import { convertWorkflow } from "../../engine/workflow/dialects/convert.ts";
import { fromFnmatch } from "../../engine/workflow/dialects/json_steps/fnmatch.ts";
import { matchFiles } from "../../engine/workflow/glob.ts";
import { renderText } from "../../engine/workflow/template.ts";
import { started } from "../support/driver.ts";
import { fixture, skills } from "./support.ts";

const SEED = 4;
const SKILLS = skills({
  script: "cat",
  agent: null,
  "rust-clippy": "",
  "cargo-test": "",
  "cargo-audit": "",
  "text-summarizer": null,
});

function sourcesWith(text: string) {
  const files = new Map(Object.entries({ ...SKILLS, "main.yaml": text }));
  return { read: (path) => files.get(path), list: () => [], builtins: BUILTINS };
}

/** All of a compiled workflow that the engine acts on. */
function behaviourOf(text: string) {
  const { plan, problems } = compile("main.yaml", sourcesWith(text));
  ok(plan, `${JSON.stringify(problems)}\n${text}`);
  return { ...plan.files["main.yaml"], source: "", sha256: "", dialect: "" };
}

function keepsBehaviour(workflow: unknown) {
  const text = JSON.stringify(workflow, null, 1);
  const original = behaviourOf(text);
  deepEqual(behaviourOf(convertWorkflow("main.yaml", sourcesWith(text)).text!), original);
}

/** Text that YAML, templates and shells each have a use for. It holds no reference. */
const awkward = fc.array(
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
const dagSteps = fc.tuple(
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

function dagOf(steps) {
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
const jsonWorkflow = fc.record({
  schema: fc.constant(1),
  id: fc.constantFrom(...NAMES),
  title: awkward,
  config: fc.record({ word: awkward, list: fc.array(awkward, { maxLength: 2 }) }),
  steps: fc.array(fc.oneof(jsonOuter, switchOver(jsonOuter)), { minLength: 1, maxLength: 4 }),
});

Deno.test("every valid DAG compiles, and its conversion compiles to the same plan", () => {
  fc.assert(fc.property(dagSteps, (steps) => keepsBehaviour(dagOf(steps))), { seed: SEED, numRuns: 150 });
});

Deno.test("every valid JSON workflow compiles, and its conversion compiles to the same plan", () => {
  fc.assert(fc.property(jsonWorkflow, keepsBehaviour), { seed: SEED, numRuns: 150 });
});

Deno.test("a DAG runs exactly the steps that the dialect's rules say, each after its dependencies", async () => {
  const flat = dagSteps.map((steps) =>
    steps.map((step) => ({ ...step, kind: step.kind === "if" ? "if" : "agent" }))
  );
  await fc.assert(
    fc.asyncProperty(flat, async (steps) => {
      const open = new Set();
      const expected = steps.filter(({ id, kind, needs, cited, guard }) => {
        const runs = [...needs, ...cited ? [cited] : []].every((other) => open.has(other)) &&
          guard !== "${inputs.off}";
        return runs && open.add(id) && kind === "agent";
      });
      using run = await started(JSON.stringify(dagOf(steps)), SKILLS);
      const ran = [];
      let action = await run.next({ serial: true });
      while (action.action === "run_agent") {
        const step = expected.find(({ id }) => action.prompt.includes(`\n- id: ${id}\n`));
        ok(step, `${action.step} should not run:\n${action.prompt}`);
        for (const { id } of expected) ok(ran.includes(id) || ![...step.needs, step.cited].includes(id));
        ran.push(step.id);
        const report = step.fails ? { type: "fail", reason: "broke" } : { type: "complete", outputs: {} };
        await run.driver.send({ ...report, step: action.step, via: "lead" });
        action = await run.next({ serial: true });
      }
      const fatal = expected.some(({ fails, on_error }) => fails && on_error !== "continue");
      equal(action.action, fatal ? "failed" : "done");
      if (!fatal) deepEqual(ran.sort(), expected.map(({ id }) => id).sort());
    }),
    { seed: SEED, numRuns: 60 },
  );
});

Deno.test("a prompt reaches the agent as written, with only its references replaced", () => {
  fc.assert(
    fc.property(awkward, awkward, fc.constantFrom("", "$", "$$", "${"), (before, after, sign) => {
      const prompt = `${before}${sign}{inputs.x}${after}.`;
      const { nodes, config } = behaviourOf(
        JSON.stringify({ schema: 1, id: "p", steps: [{ type: "agent", prompt, outputs: { a: "str" } }] }),
      );
      const lookup = (name) => name === "inputs.x" ? "${VALUE}" : config[name.slice("config.".length)];
      equal(renderText(nodes[0].instruction, lookup), `${before}${sign}\${VALUE}${after}.`);
    }),
    { seed: SEED, numRuns: 300 },
  );
});

Deno.test("a translated pattern matches the files that fnmatch would", () => {
  const name = fc.constantFrom("a", "b", "ab", "a.json", "b (1).json", "!a", "a+b", "{a,b}");
  const piece = fc.constantFrom("*", "a", "b", "/", ".json", " (1)", "[ab]", "[!a]", "!", "+", "{a,b}");
  const pattern = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""))
    .filter((text) => /[*[]/.test(text) && !/\*\*|^\/|\/\/|\/$/.test(text));
  fc.assert(
    fc.property(pattern, fc.array(name, { minLength: 1, maxLength: 3 }), (text, names) => {
      const path = names.join("/");
      const rule = text.replace(/[.+(){}]/g, "\\$&").replaceAll("[!", "[^/").replaceAll("*", ".*");
      const entriesOf = (folder) => {
        const depth = folder ? folder.split("/").length : 0;
        const inside = depth < names.length && names.slice(0, depth).join("/") === folder;
        return inside ? [{ name: names[depth], isFolder: depth < names.length - 1 }] : [];
      };
      deepEqual(matchFiles(fromFnmatch(text), entriesOf), new RegExp(`^${rule}$`).test(path) ? [path] : []);
    }),
    { seed: SEED, numRuns: 2000 },
  );
});

Deno.test("whatever is done to a workflow, lint answers with problems inside the file", () => {
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    awkward,
    fc.constantFrom(
      "${",
      "${}",
      "${steps.a.outputs.b}",
      "${a${b}}",
      "{steps.x}",
      "{config}",
      "__proto__",
      "fallback(a)",
      undefined,
    ),
  );
  const valid = fc.oneof(
    dagSteps.map(dagOf),
    jsonWorkflow,
    fc.constant(JSON.parse(fixture("ingest-logs.json"))),
  );
  fc.assert(
    fc.property(
      valid,
      fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 3 }),
      (original, edits) => {
        const workflow = JSON.parse(JSON.stringify(original));
        const slots = [];
        JSON.stringify(workflow, function (key, value) {
          if (value !== workflow) slots.push([this, key]);
          return value;
        });
        for (const [index, value] of edits) Reflect.set(...slots[index % slots.length], value);
        const text = JSON.stringify(workflow, null, 1);
        const { plan, problems } = compile("main.yaml", sourcesWith(text));
        equal(Boolean(plan), problems.every(({ level }) => level !== "error"));
        for (const { line, message } of problems) {
          ok(line >= 1 && line <= text.split("\n").length && !/undefined|\[object/.test(message), message);
        }
        if (plan) keepsBehaviour(workflow);
      },
    ),
    { seed: SEED, numRuns: 500 },
  );
});
