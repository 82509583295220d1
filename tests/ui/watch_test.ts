import { deepEqual, equal, match, ok } from "node:assert/strict";
import { button, card, field, replace, served, shows, testPage, visit } from "./builder.ts";
import { ASK, AUDIT, audited, PAGE, REVIEW, REVIEW_FILE, written } from "./samples.ts";

const FILES = {
  [REVIEW_FILE]: REVIEW,
  ".maestro/workflows/ask.yaml": ASK,
  ".maestro/workflows/audit.yaml": AUDIT,
};

testPage("a person reads the document, asks for changes, sees what changed and approves", async (page) => {
  await using ui = await served(FILES);
  const { project } = ui;
  await written(project, "# Owls\n\nThey hunt by day.\n");
  await project.json("init", "--slug", "newer", "--workflow", "review", "--input", "topic=bats");
  await page.goto(ui.link);
  await page.getByRole("link", { name: /Watch/ }).click();
  await page.getByRole("button", { name: /page.md/ }).click();
  deepEqual(await page.getByRole("navigation", { name: "Runs" }).locator("strong").allTextContents(), [
    "demo",
    "newer",
  ]);
  await page.getByRole("heading", { name: "Owls" }).waitFor();
  await page.getByRole("radio", { name: "Revise" }).check();
  ok(await button(page, "Record decision").isDisabled());
  await field(page, "Feedback").fill("They are nocturnal");
  // What was typed outlasts a look at something else.
  await visit(page, "watch", "newer");
  await visit(page, "watch", "demo");
  await button(page, "Record decision").click();
  await shows(page, "write", "running", "visit 2");
  await card(page, "write").click();
  await page.getByRole("group", { name: "Prompt" }).getByText("Write about owls. They are nocturnal")
    .waitFor();

  await written(project, "# Owls\n\nThey hunt by night.\n");
  await button(page, "Needs you").click();
  await page.getByRole("button", { name: /page.md/ }).click();
  await button(page, "Changes since the last decision").click();
  deepEqual([await page.locator("del").textContent(), await page.locator("ins").textContent()], [
    "day",
    "night",
  ]);

  // A choice made before the document changed again does not carry over.
  await page.getByRole("radio", { name: "Publish" }).check();
  replace(project, PAGE, "# Owls\n\nThey hunt by night, silently.\n");
  await page.getByText("The question was asked again").waitFor();
  ok(await button(page, "Record decision").isDisabled());
  await page.getByRole("radio", { name: "Publish" }).check();
  await button(page, "Record decision").click();
  await shows(page, "announce", "running", "Running");
  await project.text("run", "--slug", "demo");
  await card(page, "announce").click();
  await page.getByRole("group", { name: "Log" }).getByText("git version").waitFor();
  match(
    await page.getByRole("region", { name: "Timeline" }).innerText(),
    /chose "publish" \(in the builder\)/,
  );
});

testPage("markup in a workflow or an artifact stays text", async (page) => {
  const markup = "<img src=x onerror=document.title=1><script>document.title=1</script>";
  await using ui = await served({
    [REVIEW_FILE]: REVIEW.replace("Publish these", markup).replace("label: Publish", `label: "${markup}"`),
  });
  await written(
    ui.project,
    `# Title\n${markup}\n\n[link](javascript:document.title=1) ![picture](/pixel.png)\n`,
  );
  await page.goto(ui.link);
  await visit(page, "watch", "demo");
  await page.getByRole("button", { name: /page.md/ }).click();
  await page.getByRole("region", { name: "Document" }).getByText(markup).waitFor();
  equal(await page.locator("main :is(img, script, [href^=javascript])").count(), 0);
  equal(await page.getByRole("radio", { name: markup }).count(), 1);
});

testPage("an interview is answered in the page", async (page) => {
  await using ui = await served(FILES);
  await ui.project.json("init", "--slug", "demo", "--workflow", "ask");
  await page.goto(ui.link);
  await visit(page, "watch", "demo");
  await page.getByRole("radio", { name: /Accept the proposal/ }).check();
  await page.getByRole("group", { name: "Tone" }).getByRole("radio", { name: /own words/ }).check();
  await field(page, "Your answer").fill("Dry");
  await visit(page, "workflows");
  await visit(page, "watch", "demo");
  await button(page, "Record 2 answers").click();
  await shows(page, "ask", "done", "Done");
  const { decisions } = JSON.parse(ui.project.read(".maestro/runs/demo/decisions.json"));
  deepEqual(decisions.map(({ answer, via }) => [answer, via]), [["The whole team", "ui"], ["Dry", "ui"]]);
});

testPage("a map of thousands of items shows its counts, and what failed comes first", async (page) => {
  await using ui = await served(FILES);
  await audited(ui.project, 3000);
  await page.goto(ui.link);
  await visit(page, "watch", "wide");
  await card(page, "files").getByText("0 of 3,000 done, 1 failed").dblclick();
  const items = page.getByRole("region", { name: "Items" }).getByRole("listitem");
  match(await items.first().innerText(), /file-1\.ts/);
  ok(await items.count() < 200);
  await items.first().click();
  await shows(page, "read", "failed", "Cannot parse it");
  await button(page.getByRole("navigation", { name: "Breadcrumbs" }), "files").click();
  await page.getByRole("searchbox", { name: "Find an item" }).fill("file-2999");
  equal(await items.count(), 1);
});

testPage("a damaged run says why, and does not hide the others", async (page) => {
  await using ui = await served({ ...FILES, ".maestro/runs/broken/journal.jsonl": "not json\n" });
  await written(ui.project, "Text");
  await page.goto(ui.link);
  await visit(page, "watch", "broken");
  await page.getByText(/journal.jsonl:1 is damaged/).waitFor();
  await page.getByRole("link", { name: /demo/ }).click();
  await shows(page, "approve", "waiting", "Needs you");
});

testPage("a person is told when a document that they read and closed has changed", async (page) => {
  await using ui = await served({ [REVIEW_FILE]: REVIEW.replace("Publish these", "Run __init__.py *a* on") });
  await written(ui.project, "# Owls\n\n[note]: <> (undrawn)\n");
  await page.goto(ui.link);
  await visit(page, "watch", "demo");
  await page.getByRole("complementary").getByText("Run __init__.py *a* on 12 words?").waitFor();
  await page.getByRole("button", { name: /page.md/ }).click();
  await button(page, "Source").click();
  await page.getByText("(undrawn)").waitFor();
  await button(page, "Graph").click();
  replace(ui.project, PAGE, "# Bats\n");
  const warning = page.getByText("page.md changed since you last read it");
  await warning.waitFor();
  await page.getByRole("button", { name: /page.md/ }).click();
  await page.getByRole("heading", { name: "Bats" }).waitFor();
  await warning.waitFor({ state: "detached" });
});
