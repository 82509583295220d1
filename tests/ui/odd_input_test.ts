import { equal } from "node:assert/strict";
import { button, field, opened, testPage } from "./builder.ts";

const ODD = [
  "",
  "- a list",
  "nodes: 3",
  "nodes: [",
  "nodes: [null, 7, [], { id: {} }, { id: a, type: [1] }, { id: a, type: constructor }]",
  "nodes: [{ id: a, routes: 3, options: x, needs: { b: 1 }, outputs: 4, checks: [1], inputs: [1], cache: no }]",
  "nodes: [{ id: a, type: parallel, branches: [1, { steps: 2 }] }, { id: __proto__, type: map, steps: {} }]",
  "nodes: [{ id: a, type: gate, options: [null, { to: [a] }, { to: a }], show: { a: 1 } }]\ninputs: [1]\nphases: 1",
  "nodes: [{ id: a, type: script, run: [echo, ${inputs.x}] }]",
  "steps: [{ id: a, depends_on: [a] }]\nid: dag",
  `nodes: [${Array.from({ length: 1001 }, (_, n) => `{ id: s${n}, next: 1 }`)}]`,
];

testPage("whatever is typed, the builder stays up and the linter says what is wrong", async (page) => {
  await using _ui = await opened(page, {
    ".maestro/workflows/odd.yaml": "nodes: [{ id: a, instruction: A }]",
  });
  await button(page, "YAML").click();
  for (const text of ODD) {
    await field(page, "Workflow source").fill(text);
    await page.getByRole("region", { name: "Problems" }).getByRole("button").first().waitFor();
    for (let index = 0; index < await page.locator(".card-body").count(); index++) {
      await page.locator(".card-body").nth(index).dispatchEvent("click");
    }
    equal(await page.getByText("This cannot be shown").count(), 0, text);
  }
  await page.getByText("Too large to draw").waitFor();
});
