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
    const scenarios = "scenarios: [{ name: asks, expect: { status: waiting } }]\n";
    await using from = await served({
      ".workflows/review.yaml": ASK,
      ".workflows/review.test.yaml": scenarios,
    });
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
    const accept = page.getByRole("checkbox", { name: `Shadow ${REVIEW_FILE}` });
    await accept.waitFor();
    ok(!to.project.exists(".workflows/review.yaml"));
    await accept.check();
    await button(page.getByRole("dialog"), "Import").click();
    await page.getByText(`Shadows ${REVIEW_FILE}`).waitFor();
    await page.getByText("Shadowed by .workflows/review.yaml").waitFor();

    await button(page, "Promote").click();
    await button(page.getByRole("dialog"), "Promote").click();
    await page.getByText(`Replace ${REVIEW_FILE}`).waitFor();
    equal(to.project.read(REVIEW_FILE), REVIEW);
    await page.getByRole("checkbox").check();
    await button(page.getByRole("dialog"), "Promote").click();
    await page.getByText("Shadowed by").waitFor({ state: "detached" });
    deepEqual([to.project.read(REVIEW_FILE), to.project.exists(".workflows/review.yaml")], [ASK, false]);
    equal(to.project.read(".maestro/workflows/review.test.yaml"), scenarios);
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
  // Being called by another, as `feature` calls `quick-change`, must not hide these from the lead.
  for (const id of ["quick-change", "bug-fix", "feature", "sdlc-main", "retrospect"]) {
    ok(entries.includes(id), id);
  }
  const offered = page.getByRole("combobox", { name: "Workflow file" }).locator("optgroup").first();
  await offered.waitFor({ state: "attached" });
  deepEqual(await offered.locator("option").allTextContents(), entries.map((id) => `${id}.yaml`));
  await visit(page, "workflows");
  await page.locator(".workflows a").first().waitFor();
  deepEqual((await page.locator(".workflows a").allTextContents()).slice(0, entries.length), entries);
});

testPage(
  "promoting asks about each harm apart, and takes a converted workflow's JSON along",
  async (page) => {
    const lint = (text) => `nodes: [{ id: lint, instruction: ${text} }]\n`;
    await using ui = await served({
      ".workflows/tidy.yaml": "nodes: [{ id: call, type: subworkflow, workflow: lint }]\n",
      ".workflows/tidy.json": JSON.stringify({
        schema: 1,
        id: "tidy",
        steps: [{ type: "agent", prompt: "Old", out: "a.md" }],
      }),
      ".workflows/lint.yaml": lint("Theirs"),
      ".maestro/workflows/lint.yaml": lint("Ours"),
    });
    const { project } = ui;
    await project.json("init", "--slug", "live", "--workflow", "tidy");
    await page.goto(ui.link);
    await button(page.getByRole("listitem", { name: "tidy" }), "Promote").click();
    const promote = button(page.getByRole("dialog"), "Promote");
    await promote.click();
    await page.getByRole("checkbox", { name: 'Halt the run "live"' }).check();
    await promote.click();
    const { body } = await ui.api("promote", { ids: ["tidy", "lint"], accepted: ['halt the run "live"'] });
    equal(body.harms.length, 2);
    equal(project.read(".maestro/workflows/lint.yaml"), lint("Ours"));

    await page.getByRole("checkbox", { name: "Replace .maestro/workflows/lint.yaml" }).check();
    await promote.click();
    await page.getByText("Promoted tidy, lint").waitFor();
    await project.json("init", "--slug", "after", "--workflow", "tidy");
    ok((await project.json("next", "--slug", "after", "--inline-prompts")).prompt.startsWith("Theirs"));

    await button(page, "New").click();
    await field(page, "Name").fill("tidy");
    await page.getByRole("combobox", { name: "Tier" }).selectOption(".workflows");
    await page.getByText("This would shadow .maestro/workflows/tidy.yaml").waitFor();
  },
);

testPage("an empty project starts from an example, with its scenarios", async (page) => {
  await using ui = await served();
  await page.goto(ui.link);
  await button(page, "Start from refine").click();
  await button(page, "Save").click();
  await page.getByText("Saved refine.yaml, refine.test.yaml").waitFor();
  ok(/[1-9]\d* passed/.test(await ui.project.text("test")));
});
