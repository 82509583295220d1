import { deepEqual, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { edited, SAMPLES } from "./support.ts";

Deno.test("a worker can check a PRD, repair it and check it again", async () => {
  using project = new TestProject({ "my docs/prd.md": edited("prd.md", ["AC-03", "AC-9"]) });
  const path = "path=my docs/prd.md";
  const { code, stderr } = await project.call(["builtin", "validate_prd", path]);
  equal(code, 1);
  match(stderr, /my docs\/prd.md:39: criterion 3 must start/);
  await project.json("builtin", "fix_prd", path);
  equal((await project.json("builtin", "validate_prd", path)).valid, true);
  equal(project.read("my docs/prd.md"), SAMPLES["prd.md"]);
});

Deno.test("the OpenAPI linter loads from the bundle", async () => {
  using project = new TestProject(SAMPLES);
  equal((await project.json("builtin", "validate_openapi", "path=openapi.yaml")).operation_count, 3);
});

Deno.test("the decisions that an interview writes satisfy require_direction", async () => {
  const ask = { id: "ask", type: "interview", artifact: "d.json", questions_artifact: "questions.json" };
  const check = {
    id: "check",
    type: "builtin",
    call: "validate_questions",
    with: { path: "questions-clear.json", decisions: "d.json", require_direction: true },
  };
  const workflow = {
    nodes: [{ ...ask, next: "check" }, check],
    outputs: { state: "${steps.check.outputs.state}" },
  };
  using project = new TestProject({ ...SAMPLES, "flow.yaml": JSON.stringify(workflow) }).commit();
  await project.json("init", "--slug", "s", "--workflow", "flow.yaml");
  const answer = (id, ...how) =>
    project.json("interview-record", "--slug", "s", "--step", "ask", "--section", id, ...how);
  await answer("storage", "--accept");
  const { action, outputs } = await answer("expiry", "--defer", "Later");
  deepEqual([action, outputs], ["done", { state: "clear" }]);
});
