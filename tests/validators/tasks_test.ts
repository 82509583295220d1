import { deepEqual } from "node:assert/strict";
import { call, changed, rules, SAMPLES } from "./support.ts";

const plan = (change) => changed("tasks.json", change);
const task = (index, fields) => plan((value) => Object.assign(value.tasks[index], fields));
const clash = (
  path,
) => [`another slice writes ${path}`, task(2, { writes: [path] }), [JSON.stringify(path), /overlaps/]];

rules("validate_tasks", { path: "tasks.json" }, [
  ["the sample passes", SAMPLES["tasks.json"]],
  ["a slice may write a file twice", task(1, { writes: ["src/searches/store.ts", "migrations/1.sql"] })],
  ["a shared prefix is no overlap", task(2, { writes: ["src/search", "migrations.md", "src/[id].ts"] })],
  ...[
    "./src//routes.ts",
    "docs/../src/routes.ts",
    "src\\Routes.ts",
    "src",
    "migrations/1.sql",
    "src/*.ts",
    ".",
  ]
    .map(clash),
  ["writes stay inside", task(2, { writes: ["../x", "/x"] }), ["../x", /outside/], ["/x", /outside/]],
  ["no writes", task(2, { writes: [] }), ["writes", /at least one/]],
  ["a later dependency", task(0, { depends_on: ["handlers"] }), ["handlers", /not come before/]],
  ["a dependency on itself", task(0, { depends_on: ["store"] }), ["store", /not come before/]],
  ["a dependency in another group", task(2, { depends_on: ["store"] }), ["store", /another group/]],
  ["an unknown dependency", task(2, { depends_on: ["x"] }), ['"x"', /not a task/]],
  ["a task in no slice", plan((v) => v.slices.pop()), ["guide", /not in a slice/]],
  ["a task in two slices", plan((v) => v.slices[1].task_ids.push("store")), ["store", /belongs to group/]],
  ["a slice of unknown tasks", plan((v) => v.slices[1].task_ids.push("x")), ['"x"', /no task "x"/]],
  ["a repeated id", plan((v) => v.tasks.push(v.tasks[2])), ["guide", /used twice/]],
  [
    "faults of shape and of order in one pass",
    task(2, { depends_on: ["x"], test: undefined, needs_human_gate: "no", tests: "a", owner: "b" }),
    ["{", /task needs "test"/],
    ['"x"', /not a task/],
    ["needs_human_gate", /true or false/],
    ["tests", /did you mean "test"/],
    ["owner", /Unknown key "owner"/],
  ],
]);

Deno.test("validate_tasks: counts, and says whether a person must approve", async () => {
  const { outputs } = await call("validate_tasks", { path: "t" }, { t: task(1, { needs_human_gate: true }) });
  deepEqual([outputs.task_count, outputs.slice_count, outputs.needs_human_gate], [3, 2, true]);
});
