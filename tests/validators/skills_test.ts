// The document skills and their validators must describe the same formats.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { VALIDATOR_BUILTINS } from "../../workflows/builtins/validators/catalog.ts";
import { REPO } from "../support/cli.ts";
import { call } from "./support.ts";

const SKILLS = {
  "prd-interview": ["validate_questions", { path: "queue.json", require_version: 2 }],
  "hld-interview": ["validate_questions", { path: "queue.json", require_direction: true }],
  "lld-interview": ["validate_questions", { path: "queue.json", require_direction: true }],
  "prd-writing": ["validate_prd", { path: "skeleton.md" }],
  "hld-writing": ["validate_hld", { path: "skeleton.md", open_questions: "open-questions.json" }],
  "lld-writing": ["validate_lld", { path: "skeleton.md" }],
  "api-contract": ["validate_openapi", { path: "skeleton.yaml" }],
  "functional-testcases": ["trace_criteria", { path: "skeleton.md", prd: "prd.md" }],
  "repo-tasks": ["validate_tasks", { path: "skeleton.json" }],
};

const read = (path) => Deno.readTextFileSync(`${REPO}/skills/core/sdlc/${path}`);

function filled(files) {
  let count = 0;
  const fill = (text) => text.replace(/\{\{fill .*?\}\}/g, () => `text${count++}`);
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [name, fill(text)]));
}

for (const [skill, [validator, args]] of Object.entries(SKILLS)) {
  const text = read(`${skill}/SKILL.md`);

  Deno.test(`${skill}: its skeleton passes ${validator} once it is filled in, and not before`, async () => {
    const linked = Array.from(
      text.matchAll(/\]\(([\w.-]+)\)/g),
      ([, name]) => [name, read(`${skill}/${name}`)],
    );
    const files = { "prd.md": read("prd-writing/skeleton.md"), ...Object.fromEntries(linked) };
    const { outputs } = await call(validator, args, filled(files));
    deepEqual([outputs.valid, outputs.issues_summary], [true, ""]);
    match((await call(validator, args, files)).complaints.join("\n"), /left from the skeleton/);
  });

  Deno.test(`${skill}: the commands that it gives exist, with those arguments`, () => {
    const commands = Array.from(text.matchAll(/`maestro builtin (\w+) (.*?)`/g));
    equal(commands[0][1], validator);
    for (const [, name, given] of commands) {
      for (const pair of given.split(" ")) ok(pair.split("=")[0] in VALIDATOR_BUILTINS[name].args, pair);
    }
  });
}
