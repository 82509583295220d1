import { deepEqual } from "node:assert/strict";
import { button, card, served, testPage, visit } from "./builder.ts";
import {
  ASK,
  AUDIT,
  audited,
  changed,
  CODE_REVIEW,
  DESIGN,
  FAILING,
  REVIEW,
  REVIEW_FILE,
  written,
} from "./samples.ts";

const AXE = Deno.readTextFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")));

testPage("axe finds nothing serious in any view, in either theme", async (page) => {
  await using ui = await served({
    [REVIEW_FILE]: REVIEW,
    ".maestro/workflows/audit.yaml": AUDIT,
    ".maestro/workflows/ask.yaml": ASK,
    ".maestro/workflows/code.yaml": CODE_REVIEW,
    ...FAILING,
    ".workflows/ask.yaml": ASK,
    ".workflows/wrong.yaml": "nodes: [{ id: a, next: b }]",
  });
  await written(ui.project, DESIGN);
  await changed(ui.project);
  await ui.project.json("init", "--slug", "red", "--workflow", "failing");
  await ui.project.call(["run", "--slug", "red"]);
  await audited(ui.project, 12);
  await ui.project.json("init", "--slug", "asking", "--workflow", "ask");
  await page.goto(ui.link);
  await page.evaluate(AXE);

  const found = [];
  const audit = async (view, ready) => {
    await ready.waitFor();
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
      for (const { id, impact, nodes } of violations) {
        if (impact === "serious" || impact === "critical") {
          found.push(`${view}, ${colorScheme}: ${id} at ${nodes[0].html}`);
        }
      }
    }
  };
  const click = async (target) => (await target.click(), target);

  await audit("workflows", page.getByText("Shadows"));
  await button(page.getByRole("listitem", { name: "review" }), "Run").click();
  await audit("run dialog", page.getByRole("dialog"));
  await page.keyboard.press("Escape");
  await visit(page, "build", REVIEW_FILE);
  await button(page, "YAML").click();
  await audit("workflow form", card(page, "write"));
  for (const id of ["write", "approve"]) await audit(`${id} form`, await click(card(page, id)));
  await visit(page, "build", ".workflows/wrong.yaml");
  await audit("problems", await click(card(page, "a")));
  await visit(page, "try", REVIEW_FILE);
  await audit("try", button(page, "Complete"));
  await visit(page, "watch", "demo");
  await audit("gate", button(page, "Record decision"));
  await audit("step", await click(card(page, "write")));
  await page.getByRole("button", { name: /Read$/ }).click();
  await audit("document", page.getByRole("img", { name: /^Diagram/ }).first());
  await visit(page, "watch", "code");
  await button(page, "Comment on line 3").click();
  await audit("diff", page.locator(".hljs-keyword").first());
  await visit(page, "watch", "red");
  await audit("failure", page.getByText("FAIL cart"));
  await visit(page, "watch", "asking");
  await audit("interview", button(page, "Record answer"));
  await visit(page, "watch", "wide");
  await button(page, "Open files").click();
  await audit("items", page.getByRole("region", { name: "Items" }));
  deepEqual(found, []);
});
