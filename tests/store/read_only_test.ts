import { deepEqual, equal, match } from "node:assert/strict";
import { MAESTRO, TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";

const FLOW = `nodes:
  - id: review
    instruction: Review
    outputs: { verdict: [pass, fail] }
    checks: [{ file_nonempty: { path: notes.md } }]
`;

testNeeding(
  "bubblewrap",
  findProgram("bwrap"),
  "on a read-only disk a run can be read and a result checked, and a report says why it cannot be kept",
  async () => {
    using project = new TestProject({ "flow.yaml": FLOW });
    await project.json("init", "--slug", "s", "--workflow", "flow.yaml");
    const call = async (...words) => {
      const args = ["--dev-bind", "/", "/", "--ro-bind", project.root, project.root, ...MAESTRO, ...words];
      const { code, stdout, stderr } = await new Deno.Command("bwrap", { args, cwd: project.root }).output();
      return [code, new TextDecoder().decode(code ? stderr : stdout)];
    };
    const report = ["complete", "--step", "review", "--output", "verdict=pass"];

    match((await call("status"))[1], /now: review/);
    match((await call(...report, "--check"))[1], /This result would fail:\n.*notes\.md/);
    project.write("notes.md", "Fine");
    deepEqual(await call(...report, "--check"), [0, '{"ok":true}\n']);

    const [code, message] = await call(...report);
    equal(code, 3);
    match(message, /Read-only file system[^]*make the folder writable/);
    equal((await project.json(...report)).action, "done");
  },
);
