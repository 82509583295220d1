import { deepEqual } from "node:assert/strict";
import * as fc from "fast-check";
import { parseCommand, spellCommand } from "../../ui/edit/command_line.ts";

Deno.test("a typed line is split as a shell would, or handed to one", () => {
  deepEqual(
    parseCommand(` git commit -m "it's \\"done\\"" '' a\\ b \${inputs.a b} "x \${steps.a.outputs.b}"`),
    [
      ...["git", "commit", "-m", `it's "done"`, "", "a b", "${inputs.a b}", "x ${steps.a.outputs.b}"],
    ],
  );
  for (const line of ["a | b", "a && b", "rm *.o", 'echo "$HOME"', "CI=1 make", "a > b", "exit 3"]) {
    deepEqual(parseCommand(line), ["sh", "-c", line]);
  }
});

Deno.test("any command is spelled as a line that means it", () => {
  const piece = fc.constantFrom(..."a é'\"\\$|*=\n{}#", "${inputs.a}", "sh", "-c", "cd");
  const word = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(
      fc.array(word, { maxLength: 4 }),
      (words) => deepEqual(parseCommand(spellCommand(words)), words),
    ),
    { seed: 18, numRuns: 2000 },
  );
});
