// What a person types in the page is never lost.
import { deepEqual, equal, match } from "node:assert/strict";
import {
  button,
  card,
  field,
  opened,
  served,
  shows,
  testBrowsers,
  testPage,
  type,
  visit,
} from "./builder.ts";
import { ASK, REVIEW, REVIEW_FILE, written } from "./samples.ts";

/** Waits until the server holds a text, as it does a moment after it is typed. */
async function stored(ui, text) {
  while (!JSON.stringify((await ui.api("kept")).body).includes(text)) {
    await new Promise((resume) => setTimeout(resume, 50));
  }
}

const holds = (locator, text) => locator.and(locator.page().getByText(text, { exact: true })).waitFor();

testBrowsers(
  "feedback outlasts another option, a reload, a new port and another tab's answer",
  async (page) => {
    await using ui = await served({ [REVIEW_FILE]: REVIEW });
    const { step, token } = await written(ui.project, "# Owls\n");
    await page.goto(ui.link);
    await visit(page, "watch", "demo");
    await page.getByRole("radio", { name: "Revise" }).check();
    await type(field(page, "Feedback"), "Say more");
    await page.getByRole("radio", { name: "Publish" }).check();
    await page.getByRole("radio", { name: "Revise" }).check();
    await page.reload();
    await holds(field(page, "Feedback"), "Say more");
    await stored(ui, "Say more");
    await ui.relaunch();
    await page.goto(ui.link);
    await visit(page, "watch", "demo");
    await holds(field(page, "Feedback"), "Say more");

    await ui.api("runs/demo/answer", { type: "decide", step, token, option: "revise", input: "Theirs" });
    await page.getByRole("region", { name: "Not sent" }).getByText("Say more").waitFor();
    await written(ui.project, "# Owls, again\n");
    await page.getByRole("radio", { name: "Revise" }).check();
    await button(page, "Record decision").click();
    await shows(page, "write", "running", "visit 3");
    deepEqual((await ui.api("runs/demo")).body.value.state.gates.map(({ input }) => input), [
      "Theirs",
      "Say more",
    ]);
    equal(await page.getByRole("region", { name: "Not sent" }).count(), 0);
  },
);

testPage(
  "an interview keeps what is typed while the server is down, and shows what came before",
  async (page) => {
    await using ui = await served({
      ".maestro/workflows/ask.yaml": ASK.replace(
        "batch_size: 2",
        "batch_size: 2\n    context: For the *spring* issue",
      ),
    });
    await ui.project.json("init", "--slug", "demo", "--workflow", "ask");
    const { step, token } = await ui.project.json("next", "--slug", "demo");
    await page.goto(ui.link);
    await visit(page, "watch", "demo");
    await page.getByText("For the spring issue").waitFor();
    const [audience, tone] = ["Audience", "Tone"].map((name) => page.getByRole("group", { name }));
    await ui.relaunch(new URL(ui.origin).port, async () => {
      for (const [question, text] of [[audience, "Children"], [tone, "Dry"]]) {
        await question.getByRole("radio", { name: /own words/ }).check();
        await field(question, "Your answer").fill(text);
      }
      await tone.getByRole("radio", { name: "Decide later" }).check();
      await page.goto("about:blank");
    });
    await page.goto(ui.link);
    await visit(page, "watch", "demo");
    await holds(field(audience, "Your answer"), "Children");

    await ui.api("runs/demo/answer", {
      type: "interview",
      step,
      token,
      responses: { who: { accept: true } },
    });
    const unsent = page.getByRole("region", { name: "Not sent" });
    await unsent.getByText("Children").waitFor();
    match(await page.locator(".earlier").innerText(), /Audience\s+The whole team/);
    await button(unsent, "Discard").click();
    await tone.getByRole("radio", { name: /own words/ }).check();
    await button(page, "Record answer").click();
    await shows(page, "ask", "done", "Done");
    const { decisions } = JSON.parse(ui.project.read(".maestro/runs/demo/decisions.json"));
    deepEqual(decisions.map(({ answer }) => answer), ["The whole team", "Dry"]);
  },
);

testBrowsers("unsaved edits and a walk come back after a launch on another port", async (page) => {
  await using ui = await opened(page, { [REVIEW_FILE]: REVIEW });
  await card(page, "approve").click();
  await field(page, "Prompt").fill("Ready now?");
  await visit(page, "try", REVIEW_FILE);
  await button(page, "Complete").click();
  await stored(ui, '"step":"write"');
  await ui.relaunch();
  const again = await page.context().newPage();
  await again.goto(ui.link);
  await visit(again, "try", REVIEW_FILE);
  await again.getByRole("complementary").getByText("Ready now?").waitFor();
  await visit(again, "build", REVIEW_FILE);
  await again.getByText("Unsaved").waitFor();
  await button(again, "Save").click();
  await again.getByText("Unsaved").waitFor({ state: "detached" });
  equal(ui.project.read(REVIEW_FILE), REVIEW.replace(/Publish these.*/, "Ready now?"));
});

Deno.test("the server keeps the later of two versions, and nothing of another project", async () => {
  await using ui = await served();
  const { project } = (await ui.api("kept")).body;
  const store = async (...entries) => {
    await ui.api("kept", { project, entries });
    return (await ui.api("kept")).body.entries.map(({ value }) => value);
  };
  const key = "../../a key";
  deepEqual(await store({ key, at: 2, value: "later" }, { key, at: 1, value: "earlier" }), ["later"]);
  deepEqual(await store({ key, at: 1 }), ["later"]);
  deepEqual(await store({ key, at: 2 }), []);
  equal((await ui.api("kept", { project: "other", entries: [{ key, at: 3, value: "x" }] })).status, 400);
  equal(ui.project.read(".maestro/local/.gitignore"), "*\n");
});

testPage("a choice that waits for its text can be changed, and what was typed stays", async (page) => {
  await using ui = await served({ [REVIEW_FILE]: REVIEW });
  const { step, token } = await written(ui.project, "# Owls\n");
  await ui.api("runs/demo/answer", { type: "decide", step, token, option: "revise" });
  await page.goto(ui.link);
  await visit(page, "watch", "demo");
  await type(field(page, "Feedback"), "Say more");
  await button(page, "Choose another option").click();
  await page.getByRole("radio", { name: "Publish" }).waitFor();
  await holds(field(page, "Feedback"), "Say more");
  deepEqual((await ui.api("runs/demo")).body.value.state.gates, []);
});
