import { deepEqual, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";

Deno.test("builtin lists and describes the built-ins", async () => {
  using project = new TestProject();
  match(await project.text("builtin"), /^file_nonempty +check +\w/m);
  match(await project.text("builtin", "choice_in", "--describe"), /allowed +a list, required/);
});

Deno.test("a built-in takes its arguments in every form, and paths from where the user is", async () => {
  using project = new TestProject({ "my docs/plan.json": '{"kind": "bug"}' }).commit();
  const forms = [
    ["plan.json", "key=kind", "allowed=bug,task"],
    ["--path", "plan.json", "--key=kind", "--allowed", '["bug"]'],
  ];
  for (const form of forms) {
    const { code, stderr } = await project.call(["builtin", "choice_in", ...form], { cwd: "my docs" });
    equal(code, 0, stderr);
  }
  deepEqual(await project.json("builtin", "set", "a=b=c", "--d", "-e"), { a: "b=c", d: "-e" });
});

Deno.test("complaints exit with 1, and wrong arguments with 2", async () => {
  using project = new TestProject({ "blank.md": " \n" });
  const cases = [
    [["file_nonempty", "blank.md"], 1, /blank\.md/],
    [["file_nonemtpy"], 2, /did you mean "file_nonempty"/],
    [["file_nonempty"], 2, /needs the argument "path"/],
    [["file_nonempty", "--path"], 2, /--path needs a value/],
    [["file_nonempty", "a", "b"], 2, /Cannot tell which argument/],
  ];
  for (const [args, expected, words] of cases) {
    const { code, stderr } = await project.call(["builtin", ...args]);
    equal(code, expected);
    match(stderr, words);
  }
});

Deno.test("from a subfolder every path is that folder's, and never a namesake at the root", async () => {
  using project = new TestProject({
    "notes.md": "Text",
    "sub/a.json": "1",
    "sub/s.json": '{"type": "string"}',
  })
    .commit();
  const complaint = async (...args) => (await project.call(["builtin", ...args], { cwd: "sub" })).stderr;
  match(await complaint("file_nonempty", "notes.md"), /"sub\/notes.md" does not exist/);
  match(await complaint("json_schema", "a.json", "schema=s.json"), /Expected "string"/);
});
