import { deepEqual } from "node:assert/strict";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { NODE_SCHEMAS, WORKFLOW } from "../../engine/workflow/schema/schema.ts";
import { button, card, field, opened, save, testPage } from "./builder.ts";

const FILE = ".maestro/workflows/forms.yaml";

/** The keys that the open form shows or offers. */
async function keysOffered(page) {
  const titles = await page.locator(".field-head > span, .form-section > .chips > .chip").allTextContents();
  return titles.map((title) => title.toLowerCase().replaceAll(" ", "_"));
}

testPage(
  "every key of every type of step has a field, and an agent's instruction is the first",
  async (page) => {
    const nodes = Object.keys(NODE_SCHEMAS).map((type) => ({
      id: type,
      type,
      next: "end",
      routes: [{ to: "end" }],
      needs: [],
      if_succeeded: "any",
      ui: 1,
    }));
    await using _ui = await opened(page, { [FILE]: JSON.stringify({ nodes }) });
    const lacking = async (fields) => {
      const offered = [...await keysOffered(page), "id", "type", "steps", "nodes"];
      return Object.keys(fields).filter((key) => !offered.includes(key));
    };
    deepEqual(await lacking(WORKFLOW.fields), []);
    for (const [type, { fields }] of Object.entries(NODE_SCHEMAS)) {
      await card(page, type).locator(".card-body").dispatchEvent("click");
      await page.getByRole("heading", {
        name: new RegExp(`^${type.replace("builtin", "built-in")} step`, "i"),
      }).waitFor({ state: "attached" });
      deepEqual(await lacking(fields), [], type);
      if (type === "agent") deepEqual((await keysOffered(page))[0], "instruction");
    }
  },
);

testPage("lists, maps, choices, numbers and checks are written with their types", async (page) => {
  await using ui = await opened(page, { [FILE]: "nodes:\n  - id: a\n    instruction: Describe the work.\n" });
  await button(page, "Add to Inputs").click();
  await field(page, "Inputs 1 name").fill("count");
  await page.keyboard.press("Enter");
  await page.getByRole("combobox", { name: "Inputs count type" }).selectOption("number");
  await field(page, "Inputs count default").pressSequentially("12");
  await page.getByRole("checkbox", { name: "Inputs count required" }).check();

  await card(page, "a").click();
  await page.getByRole("combobox", { name: "Step type" }).selectOption("script");
  await field(page, "Run").fill("echo 007");
  await button(page, "Retries").click();
  await field(page, "Retries").fill("2");
  await button(page, "Outputs").click();
  await button(page, "Add to Outputs").click();
  await page.getByRole("combobox", { name: "Type of result" }).selectOption("one of");
  await field(page, "Allowed values of result").fill("");
  await field(page, "Allowed values of result").pressSequentially("ok, bad, 3");
  await button(page, "Checks").click();
  await button(page, "Add to Checks").click();
  await page.getByRole("combobox", { name: "Checks 1" }).selectOption("file_nonempty");
  await field(page, "Checks 1 arguments path").fill("out.md");
  await page.getByText("No problems").waitFor();
  await save(page);
  deepEqual(readDocument("", ui.project.read(FILE)).value, {
    inputs: { count: { type: "number", default: 12, required: true } },
    nodes: [{
      id: "a",
      type: "script",
      run: ["echo", "007"],
      retries: 2,
      outputs: { result: ["ok", "bad", 3] },
      checks: [{ file_nonempty: { path: "out.md" } }],
    }],
  });
});
