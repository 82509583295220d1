// Adds to the language in a copy of the source, and reads where the compiler objects.
import { deepEqual, notEqual } from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "pathe";
import { REPO, TestProject } from "./support/cli.ts";

async function filesThatObject(from: string, to: string) {
  using copy = new TestProject();
  for (const path of ["engine", "ui", "workflows", "generated", "deno.json", "deno.lock"]) {
    cpSync(join(REPO, path), copy.path(path), { recursive: true });
  }
  const plan = copy.read("engine/workflow/plan.ts");
  notEqual(plan.replace(from, to), plan);
  copy.write("engine/workflow/plan.ts", plan.replace(from, to));
  const options = { args: ["check", "-q", "engine/", "ui/"], cwd: copy.root, env: { NO_COLOR: "1" } };
  const errors = new TextDecoder().decode((await new Deno.Command(Deno.execPath(), options).output()).stderr);
  return [...errors.matchAll(/^ {4}at file:.*?\/((?:engine|ui)\/[^:]+)/gm)].map(([, file]) => file);
}

const unwarned = (expected: string[], files: string[]) =>
  expected.filter((start) => !files.some((file) => file.startsWith(start)));

Deno.test("a new node type fails to compile wherever it must be handled", async () => {
  const files = await filesThatObject(
    "export type Node = ",
    'export type Node = (Common & { type: "sleep" }) | ',
  );
  const expected = [
    "engine/workflow/schema/",
    "engine/workflow/graph.ts",
    "engine/workflow/lint/self_serve.ts",
    "engine/run/serve.ts",
    "engine/run/flow/cache.ts",
    "engine/simulation/simulation.ts",
    "engine/simulation/analysis/",
    "ui/",
  ];
  deepEqual(unwarned(expected, files), []);
});

Deno.test("a new step key fails to compile wherever it must be weighed", async () => {
  const files = await filesThatObject("interface Common {", "interface Common {\n  priority?: string;");
  const expected = [
    "engine/workflow/lint/templates.ts",
    "engine/run/history/",
    "engine/simulation/analysis/",
  ];
  deepEqual(unwarned(expected, files), []);
});
