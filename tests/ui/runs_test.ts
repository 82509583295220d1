// Starting, finding and steering runs in the page.
import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { duration } from "../../engine/base/duration.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { Project } from "../../mod.ts";
import {
  button,
  card,
  field,
  replace,
  save,
  served,
  shows,
  testBrowsers,
  testPage,
  type,
  visit,
} from "./builder.ts";
import { PAGE, REVIEW, REVIEW_FILE, SERVICES, written } from "./samples.ts";

const COMMANDS = /maestro [a-z]+ |--(?!version)[a-z]/;
const runs = (page) => page.getByRole("navigation", { name: "Runs" });
const standing = (page, words) => page.locator(".toolbar .badge", { hasText: words }).waitFor();
const decisions = async (ui, slug) =>
  (await ui.api(`runs/${slug}`)).body.value.state.gates.map(({ step, option }) => `${step} ${option}`);

testBrowsers("the question beside an item is that item's, and says so", async (page) => {
  await using ui = await served({ ".maestro/workflows/services.yaml": SERVICES });
  await ui.project.json("init", "--slug", "demo", "--workflow", "services");
  await page.goto(ui.link);
  await visit(page, "watch", "demo");
  const head = page.locator(".pane-head");
  await head.getByText("api", { exact: true }).waitFor();
  await button(page.getByRole("navigation", { name: "Breadcrumbs" }), "each").click();
  const items = page.getByRole("region", { name: "Items" });
  await items.waitFor();
  equal(await button(page, "Record decision").count(), 0);
  await items.getByRole("button", { name: /db/ }).click();
  await page.reload();
  await head.getByText("db", { exact: true }).waitFor();
  await page.getByRole("radio", { name: "Ship" }).check();
  await button(page, "Record decision").click();
  await shows(page, "approve", "done", "Chose ship");
  equal(await button(page, "Record decision").count(), 0);

  await runs(page).getByRole("link", { name: "web: approve" }).click();
  await page.getByRole("radio", { name: "Hold" }).check();
  await button(page, "Record decision").click();
  await shows(page, "approve", "done", "Chose hold");
  deepEqual(await decisions(ui, "demo"), ["each[1]/approve ship", "each[2]/approve hold"]);
});

testBrowsers(
  "a run is paused, resumed, rewound and cancelled, and its figures are the report's",
  async (page) => {
    await using ui = await served({
      [REVIEW_FILE]: REVIEW.replace("words: number", "words: number, pull_request: string"),
      "maestro.config.yaml": "limits: { tokens: 50000 }",
    });
    const { project } = ui;
    await project.json("init", "--slug", "demo", "--workflow", "review", "--input", "topic=owls");
    await project.json("next", "--slug", "demo");
    project.write(PAGE, "# Owls\n");
    const url = "https://forge.example/owls/pull/7";
    const report = {
      step: "write",
      outputs: { words: 1, pull_request: url },
      telemetry: { total_tokens: 12345 },
    };
    await new Driver(new Project(project.root), "demo").send({ type: "complete", via: "hook", ...report });
    await page.goto(ui.link);
    await visit(page, "watch", "demo");
    await button(page, "Pause").click();
    await standing(page, "Paused");
    equal((await project.json("next", "--slug", "demo")).paused, true);
    await runs(page).getByRole("region", { name: "Inbox" }).waitFor({ state: "detached" });
    await button(page, "Resume").click();
    await page.getByRole("radio", { name: "Publish" }).check();
    await button(page, "Record decision").click();
    await shows(page, "announce", "running", "Running");
    await project.text("run", "--slug", "demo");

    const { elapsed_ms, waiting_ms } = await project.json("report", "--slug", "demo", "--json");
    const figures = page.getByRole("group", { name: "Figures" });
    await standing(page, "Done");
    await figures.getByText(`Duration ${duration(elapsed_ms)}`).waitFor();
    await figures.getByText(`Waiting on people ${duration(waiting_ms)}`).waitFor();
    await figures.getByText("Tokens 12,345 of 50,000").waitFor();
    equal(await figures.getByRole("link", { name: "Pull request 7" }).getAttribute("href"), url);

    await button(page, "Rewind").click();
    await page.getByRole("combobox", { name: "Go back to" }).selectOption("approve");
    await button(page, "Rewind the run").click();
    await standing(page, "Needs you");
    equal((await project.json("next", "--slug", "demo")).step, "approve");

    await button(page, "Cancel run").click();
    await type(field(page, "Reason, if you like"), "Not now");
    await button(page, "End the run").click();
    await standing(page, "Cancelled");
    await runs(page).getByRole("img", { name: "Cancelled" }).waitFor();
    equal((await project.json("next", "--slug", "demo")).reason, "Cancelled: Not now");
  },
);

testPage("halted and stuck runs say so, ask nothing, and give no command to type", async (page) => {
  await using ui = await served({
    [REVIEW_FILE]: REVIEW,
    ".maestro/workflows/notes.yaml":
      "inputs: { name: string }\nnodes:\n  - { id: note, instruction: Note, artifact: '${inputs.name}.md' }\n",
  });
  await written(ui.project, "# Owls\n");
  await ui.project.json("init", "--slug", "nameless", "--workflow", "notes");
  await page.goto(ui.link);
  await visit(page, "watch", "nameless");
  await standing(page, "Stuck");
  doesNotMatch(await page.locator("main").innerText(), COMMANDS);

  await visit(page, "watch", "demo");
  await page.getByRole("link", { name: "Watch 1 waiting" }).waitFor();
  replace(ui.project, REVIEW_FILE, REVIEW.replace("Publish these", "Print these"));
  await standing(page, "Halted");
  await page.getByRole("link", { name: "Watch", exact: true }).waitFor();
  equal(await button(page, "Record decision").count(), 0);
  doesNotMatch(await page.locator("main").innerText(), COMMANDS);
  await button(page, "Take up the edit").click();
  await page.getByRole("dialog").getByText(/approve was changed/).waitFor();
  await button(page, "Take it up").click();
  await standing(page, "Needs you");
  match((await ui.project.json("next", "--slug", "demo")).prompt, /^Print these/);
});

testPage("Save names the runs that it halts, and those are not offered to an agent", async (page) => {
  await using ui = await served({ [REVIEW_FILE]: REVIEW });
  await ui.api("runs", { slug: "live", workflow: "review", inputs: { topic: "x" } });
  await page.goto(ui.link);
  await visit(page, "watch", "live");
  await page.getByText("To continue it").waitFor();
  await visit(page, "build", REVIEW_FILE);
  await card(page, "write").click();
  await field(page, "Instruction").fill("Write less.");
  await save(page);
  await page.getByText(/^Saved review.yaml. Halted .*: live$/).waitFor();
  await visit(page, "watch", "live");
  await standing(page, "Halted");
  equal(await page.getByText("To continue it").count(), 0);
});

testPage("the list filters by status and workflow, and keeps its search and scroll", async (page) => {
  await using ui = await served({ [REVIEW_FILE]: REVIEW, ".maestro/workflows/services.yaml": SERVICES });
  for (let n = 0; n < 24; n++) {
    await ui.api("runs", { slug: `page-${n}`, workflow: "review", inputs: { topic: "x" } });
  }
  await ui.api("runs", { slug: "ship", workflow: "services", inputs: {} });
  await ui.api("runs/page-3/control", { type: "pause" });
  await page.goto(ui.link);
  await visit(page, "watch", "ship");
  const listed = () => runs(page).locator("strong").allTextContents();
  for (const [name, label, slug] of [["Status", "Paused", "page-3"], ["Workflow", "services", "ship"]]) {
    await runs(page).getByRole("combobox", { name }).selectOption({ label });
    deepEqual(await listed(), [slug]);
    await runs(page).getByRole("combobox", { name }).selectOption("");
  }
  await page.getByRole("searchbox", { name: "Find a run" }).fill("page");
  await runs(page).getByRole("link").last().click();
  const scrolled = () => runs(page).locator(".groups").evaluate(({ scrollTop }) => scrollTop);
  const before = await scrolled();
  ok(before > 0);
  await visit(page, "workflows");
  await page.getByRole("link", { name: /Watch/ }).click();
  deepEqual([await scrolled(), (await listed()).length], [before, 24]);
});

testPage("a new question is announced to a person who is elsewhere", async (page) => {
  await using ui = await served({ [REVIEW_FILE]: REVIEW });
  // No test can see the system's notifications.
  await page.addInitScript(() => {
    document.hasFocus = () => false;
    globalThis.Notification = class {
      static permission = "default";
      static requestPermission = () => this.permission = "granted";
      constructor(title, { body }) {
        globalThis.shown = Object.assign(this, { title, body, close() {} });
      }
    };
  });
  await page.goto(ui.link);
  await button(page, "Notify me of questions").click();
  await written(ui.project, "# Owls\n");
  const shown = await page.waitForFunction(() => globalThis.shown && `${shown.title}: ${shown.body}`);
  equal(await shown.jsonValue(), "demo needs you: approve");
  await page.evaluate(() => globalThis.shown.onclick());
  await button(page, "Record decision").waitFor();
});

testBrowsers(
  "a JSON workflow has a field for each input that it cites, and a failed start says so",
  async (page) => {
    const steps = [{ type: "agent", name: "plan", prompt: "Plan {inputs.ticket}", out: "plan.md" }];
    await using ui = await served({
      ".maestro/workflows/plan.json": JSON.stringify({ schema: 1, id: "plan", steps }),
    });
    await page.goto(ui.link);
    await button(page, "Run").click();
    await type(field(page, "Name of the run"), "demo");
    await button(page, "Create run").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByText(/demo could not take its first step.*inputs.ticket/).waitFor();
    doesNotMatch(await dialog.innerText(), COMMANDS);
    await type(dialog.getByRole("textbox", { name: /^ticket/ }), "OWL-7");
    await button(page, "Create run").click();
    await page.getByRole("heading", { name: "demo is ready" }).waitFor();
    doesNotMatch(await dialog.innerText(), COMMANDS);
    match(ui.project.read((await ui.project.json("next", "--slug", "demo")).prompt_file), /Plan OWL-7/);
  },
);

testPage("a double click acts once, and a step goes in before an abort", async (page) => {
  const file = ".maestro/workflows/chain.yaml";
  await using ui = await served({
    [file]: `nodes:
  - { id: a, instruction: A, outputs: { x: string, y: string, z: string }, next: b }
  - { id: b, instruction: B, next: c }
  - { id: c, instruction: C, next: abort }
`,
  });
  await page.goto(ui.link);
  await visit(page, "build", file);
  await card(page, "a").click();
  await button(page, "Remove output x").dblclick({ delay: 50 });
  await card(page, "c").click();
  await page.getByRole("button", { name: /^(Add )?(an? )?script/i }).click();
  await button(page, "Save").click();
  await page.getByText("Unsaved").waitFor({ state: "detached" });
  const text = ui.project.read(file);
  match(text, /outputs: \{ y: string, z: string \}/);
  match(text, /id: c, instruction: C, next: script \}[^]*next: abort/);

  await visit(page, "try", file);
  await button(page, "Complete").dblclick({ delay: 100 });
  await shows(page, "b", "running", "Running");
  equal(await page.getByRole("region", { name: "Walk" }).getByRole("listitem").count(), 1);
});
