import { equal, match, ok } from "node:assert/strict";
import {
  button,
  card,
  field,
  replace,
  served,
  shows,
  testBrowsers,
  testPage,
  type,
  visit,
} from "./builder.ts";
import { REVIEW, REVIEW_FILE } from "./samples.ts";

const SCENARIOS = ".maestro/workflows/review.test.yaml";

async function saveAs(page, name) {
  await button(page, "Save as scenario").click();
  await type(field(page, "What this walk shows"), name);
  await Promise.all([page.waitForResponse(/api\/save/), button(page, "Save scenario").click()]);
}

async function decide(page, option, feedback = undefined) {
  await page.getByRole("radio", { name: option }).check();
  if (feedback) await type(field(page, "Feedback"), feedback);
  await button(page, "Record decision").click();
}

testBrowsers(
  "a walk shows each prompt, goes back, and is saved as a scenario that guards the workflow",
  async (page) => {
    await using ui = await served({ [REVIEW_FILE]: REVIEW });
    const { project } = ui;
    await page.goto(ui.link);
    await visit(page, "try", REVIEW_FILE);
    const prompt = page.getByRole("group", { name: "Prompt" });
    await type(page.getByRole("textbox", { name: /topic/ }), "owls");
    await prompt.getByText("Write about owls.").waitFor();
    await type(field(page, "words"), "many");
    await button(page, "Complete").click();
    await page.getByRole("status").getByText(/words.*number/).waitFor();
    await button(page, "Fail").click();
    await prompt.getByText(/last attempt at this failed/).waitFor();
    await button(page, "Back").click();
    await prompt.getByText(/last attempt/).waitFor({ state: "detached" });
    await type(field(page, "words"), "300");
    await button(page, "Complete").click();
    await page.getByText("Publish these 300 words?").waitFor();
    await saveAs(page, "stops at the gate");
    const first = `# Mine.\n${project.read(SCENARIOS)}`;
    replace(project, SCENARIOS, first);

    await decide(page, "Revise", "Shorter");
    await prompt.getByText("Write about owls. Shorter").waitFor();
    await button(page, "Skip to a question").click();
    await decide(page, "Publish");
    await shows(page, "announce", "running", "Running");
    await button(page, "Complete").click();
    await page.getByText("The workflow finished.").waitFor();
    await saveAs(page, "is revised once");
    ok(project.read(SCENARIOS).startsWith(first));
    ok(!project.exists(".maestro/runs"));

    match(await project.text("test"), /2 passed/);
    project.write(REVIEW_FILE, REVIEW.replace("to: write", "to: end"));
    equal((await project.call(["test"])).code, 1);
  },
);

testPage("a built-in runs for real, until the person replies in its place", async (page) => {
  const file = ".maestro/workflows/count.yaml";
  await using ui = await served({
    [file]: "nodes:\n  - { id: pick, type: builtin, call: set, with: { bird: owl }, next: write }\n" +
      '  - { id: write, instruction: "Draw ${steps.pick.outputs.bird}" }\n',
    ".maestro/workflows/count.test.yaml":
      "replies: { write: fail }\nscenarios:\n  - name: asks\n    expect: { status: waiting }\n",
  });
  await page.goto(ui.link);
  await visit(page, "try", file);
  const prompt = page.getByRole("group", { name: "Prompt" });
  await prompt.getByText("Draw owl").waitFor();
  await card(page, "pick").click();
  await button(page, "Go back and reply in its place").click();
  await field(page, "bird").fill("wren");
  await button(page, "Complete").click();
  await prompt.getByText("Draw wren").waitFor();
  await button(page, "Complete").click();
  await page.getByText("The workflow finished.").waitFor();
  // The replies that the file shares must not reach the new scenario.
  await saveAs(page, "another bird");
  match(await ui.project.text("test"), /2 passed/);
});

testPage(
  "the pack is walked to its end on the replies offered, with a turn off the happy path",
  async (page) => {
    await using ui = await served();
    await ui.project.text("install", "claude-code");
    await page.goto(ui.link);
    await visit(page, "try", ".maestro/workflows/sdlc-main.yaml");
    const replies = page.getByRole("region", { name: "Walk" }).getByRole("listitem");
    const [skip, interview] = [button(page, "Skip to a question"), button(page, "Make up every answer")];
    await page.getByRole("textbox", { name: /^feature/ }).fill("An owl tracker");
    await page.getByRole("complementary").getByText("An owl tracker").waitFor();
    let revised = false;
    for (let turn = 0; turn < 40 && !await page.getByText("The workflow finished.").count(); turn++) {
      const given = await replies.count();
      if (await skip.isEnabled()) await skip.click();
      else if (await interview.count()) await interview.click();
      else {
        const revise = !revised && await page.getByText("Gate · approve_design").count() > 0;
        await page.getByRole("radio").nth(revise ? 1 : 0).check();
        if (revise) await page.getByRole("complementary").getByRole("textbox").fill("Simpler");
        revised ||= revise;
        await button(page, "Record decision").click();
      }
      await replies.nth(given).waitFor();
    }
    ok(revised);
    equal(await page.getByText("The workflow finished.").count(), 1);
    await saveAs(page, "walked in the page");
    match(await ui.project.text("test", "--only", "walked in the page"), /1 passed/);
  },
);

testPage(
  "the pack's tests are reached with no click on plumbing, and failing them is not verified",
  async (page) => {
    await using ui = await served();
    await ui.project.text("install", "claude-code");
    await page.goto(ui.link);
    await visit(page, "try", ".maestro/workflows/quick-change.yaml");
    const due = (text) => page.getByRole("complementary").getByText(text).first().waitFor();
    await page.getByRole("textbox", { name: /^branch/ }).fill("fix/owls");
    await page.getByRole("radio").first().check();
    await button(page, "Record decision").click();
    await page.getByRole("group", { name: "Prompt" }).getByText("fix/owls").waitFor();
    await button(page, "Complete").click();
    await due("Script · verify/test");
    await page.getByRole("spinbutton", { name: "Exit code on Fail" }).fill("137");
    await button(page, "Fail").click();
    await due("Script · verify/baseline/base");
    await button(page, "Complete").click();
    await due("Remember how the tests ended on a base");
    await page.getByRole("combobox", { name: "then" }).selectOption("leave");
    await button(page, "Complete").click();
    await due("Agent · verify/review");
    await button(page, "Skip to a question").click();
    await due("These failed: Run the tests");
    equal(await page.getByRole("combobox", { name: "verdict" }).inputValue(), "");
    await page.getByRole("combobox", { name: "verdict" }).selectOption("failing");
    await button(page, "Complete").click();
    await page.getByRole("listitem").getByText("verdict: failing").waitFor();
    const stock = ui.project.read(".maestro/workflows/quick-change.test.yaml");
    await saveAs(page, "tests are killed");
    equal(ui.project.read(".maestro/workflows/quick-change.test.yaml"), stock);
    match(ui.project.read(".maestro/overlays/our-quick-change.test.yaml"), /exit: 137/);
    match(await ui.project.text("test", "--only", "tests are killed"), /1 passed/);
  },
);

testPage("a gate shows the file that was typed for the step before it", async (page) => {
  await using ui = await served({ [REVIEW_FILE]: REVIEW });
  await page.goto(ui.link);
  await visit(page, "try", REVIEW_FILE);
  await field(page, "page.md").fill("# Owls at night");
  await page.reload();
  await page.getByText("# Owls at night").waitFor();
  await button(page, "Complete").click();
  await page.getByRole("heading", { name: "Owls at night" }).waitFor();
});
