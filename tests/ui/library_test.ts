import { deepEqual, equal, ok } from "node:assert/strict";
import { editText } from "../../ui/edit/edit.ts";
import { button, field, save, served, shows, testPage, visit } from "./builder.ts";
import { ASK, packFiles, REVIEW, REVIEW_FILE } from "./samples.ts";

testPage("Run asks for the inputs, creates the run and says how to continue it", async (page) => {
  await using ui = await served({ [REVIEW_FILE]: REVIEW });
  await page.goto(ui.link);
  await button(page, "Run").click();
  await field(page, "Name of the run").fill("Night Birds");
  await button(page, "Create run").click();
  await page.getByText(/needs the input "topic"/).waitFor();
  await page.getByRole("textbox", { name: /topic/ }).fill("owls");
  await button(page, "Create run").click();
  await page.getByText("/maestro night-birds").waitFor();
  await button(page, "Watch it").click();
  await shows(page, "write", "running", "Running");
  ok((await ui.project.json("next", "--inline-prompts")).prompt.startsWith("Write about owls."));
});

testPage(
  "a self-serve workflow is downloaded, imported elsewhere, shown to shadow, and promoted",
  async (page) => {
    await using from = await served({ ".workflows/review.yaml": ASK });
    await using to = await served({ [REVIEW_FILE]: REVIEW });
    await page.goto(from.link);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Download all").click(),
    ]);
    await download.saveAs(from.project.path("all.zip"));

    await page.goto(to.link);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import").click()]);
    await chooser.setFiles(from.project.path("all.zip"));
    await button(page.getByRole("dialog"), "Import").click();
    await page.getByText(`Shadows ${REVIEW_FILE}`).waitFor();
    await page.getByText("Shadowed by .workflows/review.yaml").waitFor();

    await button(page, "Promote").click();
    await button(page.getByRole("dialog"), "Promote").click();
    await page.getByText(/would replace/).waitFor();
    equal(to.project.read(REVIEW_FILE), REVIEW);
    await page.getByRole("checkbox").check();
    await button(page.getByRole("dialog"), "Promote").click();
    await page.getByText("Shadowed by").waitFor({ state: "detached" });
    deepEqual([to.project.read(REVIEW_FILE), to.project.exists(".workflows/review.yaml")], [ASK, false]);
  },
);

testPage("every pack file is drawn, and saved byte for byte", async (page) => {
  const files = packFiles();
  await using ui = await served(files);
  await page.goto(ui.link);
  await button(page, "New").waitFor();
  for (const [file, text] of Object.entries(files)) {
    await visit(page, "build", file);
    await page.getByRole("heading", { name: file.split("/").at(-1), exact: true, level: 1 }).waitFor();
    await page.locator(".card-body").first().dispatchEvent("click");
    await field(page, "Step id").waitFor();
    equal((await save(page)).text, text, file);
    equal(ui.project.read(file), text, file);
  }
});

Deno.test("a key added to any step of the pack, and taken away again, leaves its file as it was", () => {
  for (const [file, text] of Object.entries(packFiles())) {
    const added = editText(text, ({ nodes }) => nodes.forEach((node) => node.ui = { x: 1 }));
    ok(added !== text);
    equal(editText(added, ({ nodes }) => nodes.forEach((node) => delete node.ui)), text, file);
  }
});

testPage("workflows that people start come first, here as in the command line", async (page) => {
  await using ui = await served(packFiles());
  await page.goto(ui.link);
  await page.getByRole("link", { name: "sdlc-main" }).click();
  const entries = (await ui.project.text("workflows")).match(/^[\w-]+(?= .* package )/gm);
  ok(entries.includes("retrospect"));
  const offered = page.getByRole("combobox", { name: "Workflow file" }).locator("optgroup").first();
  await offered.waitFor({ state: "attached" });
  deepEqual(await offered.locator("option").allTextContents(), entries.map((id) => `${id}.yaml`));
  await visit(page, "workflows");
  await page.locator(".workflows a").first().waitFor();
  deepEqual((await page.locator(".workflows a").allTextContents()).slice(0, entries.length), entries);
});
