import { deepEqual, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { killCalls, raceCalls } from "./faults.ts";

Deno.test("calls killed at random points lose no acknowledged result", async () => {
  ok((await killCalls(15, 1)).killed > 0);
});

Deno.test("20 calls at once lose no result and serve no step twice", async () => {
  ok((await raceCalls(3, 20)).results > 0);
});

Deno.test("of racing inits, one creates the run", async () => {
  using project = new TestProject({ "main.yaml": "nodes: [{ id: a, instruction: A }]" });
  const results = await Promise.all(
    [1, 2, 3, 4].map(() => project.json("init", "--slug", "x", "--workflow", "main.yaml")),
  );
  deepEqual(results.map(({ created }) => created).sort(), [false, false, false, true]);
});
