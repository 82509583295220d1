import { equal } from "node:assert/strict";
import { MaestroError } from "../../engine/base/errors.ts";
import { describeForPage, withoutCommands } from "../../ui/wording.ts";

Deno.test("advice for a terminal is left out, and other advice stays", () => {
  for (
    const [advice, left] of [
      ['Run "maestro next --slug a" and ask again', ""],
      ['Undo the edit; or take it up with "maestro rebase --slug a"; or start over', "\nUndo the edit"],
      ["Choose another slug, or start this one over with --force", "\nChoose another slug"],
      [
        "Fix or remove it; JSON has double quotes, or none",
        "\nFix or remove it; JSON has double quotes, or none",
      ],
    ]
  ) equal(describeForPage(new MaestroError("usage", "It failed", advice)), `It failed${left}`);
});

Deno.test("a reason loses the engine's commands, and keeps the user's own", () => {
  equal(withoutCommands("${inputs.a} has no value: give it as --input a=VALUE"), "${inputs.a} has no value");
  equal(
    withoutCommands('a.yaml has 1 lint warning; see "maestro validate a.yaml"'),
    "a.yaml has 1 lint warning",
  );
  equal(
    withoutCommands('No collection "a" yet; before a run: maestro collections create "a"'),
    'No collection "a" yet',
  );
  const own = "push failed: git push --force exited with 1.\nWhat should happen?";
  equal(withoutCommands(own), own);
});
