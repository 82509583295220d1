import { deepEqual, equal, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { compile } from "../../engine/workflow/compile.ts";
import { convertWorkflow } from "../../engine/workflow/dialects/convert.ts";
import { fromFnmatch } from "../../engine/workflow/dialects/json_steps/fnmatch.ts";
import { matchFiles } from "../../engine/base/glob.ts";
import { renderText } from "../../engine/workflow/templates/template.ts";
import { started } from "../support/driver.ts";
import { awkward, dagOf, dagSteps, jsonWorkflow, SKILLS, sourcesWith } from "./random_workflows.ts";
import { fixture } from "./support.ts";

const SEED = 4;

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
