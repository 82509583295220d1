// The pack's sections of the config, as people mistype them.
import { equal, match, throws } from "node:assert/strict";
import { branchName } from "../../workflows/builtins/forge/conventions.ts";
import { TestProject } from "../support/cli.ts";

async function proposal(config: string) {
  using project = new TestProject({ "maestro.config.yaml": config }).commit();
  const { code, stdout, stderr } = await project.call(["builtin", "propose_commands"]);
  return { code, text: stdout + stderr };
}

Deno.test("a mistyped command is refused, so that no verdict leaves it out", async () => {
  const cases = [
    [
      "commands:\n  root: { test: make, contracts: make pact }",
      /"commands.root.contracts" .* write "contract"/,
    ],
    ["commands:\n  root:\n    test: make\n  contract: make pact", /"commands.contract" is not inside "root"/],
    ["Commands:\n  root: { test: make }", /In maestro.config.yaml, "Commands" .* write "commands"/],
    ["commands:\n  root:\n    test:make", /"commands.root" holds text: write "test: VALUE"/],
  ];
  for (const [config, message] of cases) match((await proposal(config)).text, message);
  const own = await proposal("commands:\n  root: { test: make check, lint: make lint }\n  deploy: make it");
  equal(own.code, 0);
  match(own.text, /make check/);
});

Deno.test("a mistyped convention is refused, and text of the author's own is not", () => {
  const parts = { kind: "fix", slug: "links", ticket: "" };
  throws(() => branchName({ conventions: { Branch: "x/{slug}" } }, parts), /write "branch"/);
  throws(() => branchName({ convention: { branch: "x/{slug}" } }, parts), /write "conventions"/);
  equal(branchName({ conventions: "docs/STYLE.md" }, parts), "fix/links");
});
