// Reviewing code, failures and documents in Watch.
import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { singleRepository } from "../pack/feature.ts";
import { Lead, passingReview } from "../pack/lead.ts";
import {
  attached,
  button,
  field,
  replace,
  served,
  shows,
  testBrowsers,
  testPage,
  type,
  visit,
} from "./builder.ts";
import { changed, CODE_REVIEW, DESIGN, FAILING, PAGE, REVIEW, REVIEW_FILE, written } from "./samples.ts";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const colourOf = (locator) => locator.evaluate((element) => getComputedStyle(element).color);
const fromEnd = (log) => log.evaluate((pre) => pre.scrollHeight - pre.scrollTop - pre.clientHeight);

testBrowsers("comments on a diff reach the next worker, with their files and lines", async (page) => {
  await using ui = await served({ ".maestro/workflows/code.yaml": CODE_REVIEW });
  await changed(ui.project);
  await page.goto(ui.link);
  await visit(page, "watch", "code");
  const cart = region(page, "src/cart.ts");
  await cart.locator(".hljs-keyword").first().waitFor();
  deepEqual(
    await page.locator(".changed-file > button").allTextContents(),
    [
      "logo.pngAddedBinary",
      "src/cart.ts+2−1",
      "src/gone.tsDeleted−1",
      "src/née tax.tsRenamed from src/tax.ts",
    ],
  );
  await page.getByRole("group", { name: "Evidence" }).getByRole("cell", { name: "npm test" }).waitFor();
  await page.getByRole("group", { name: "Test log" }).getByText("4 passed").waitFor();

  await button(cart, "Comment on line 3").click();
  await type(field(page, "Comment on line 3"), "Round the cents");
  await button(cart, "Comment on removed line 2").click();
  await type(field(page, "Comment on line 2"), "Why did this go?");
  await page.reload();
  await cart.getByText("Round the cents").waitFor();
  await page.getByRole("radio", { name: /Revise/ }).check();
  await type(field(page, "Feedback"), "Nearly");
  await button(page, "Record decision").click();
  await shows(page, "fix", "running", "Running");
  const { prompt_file } = await ui.project.json("next", "--slug", "code");
  const expected = "Fix: Nearly\n\nsrc/cart.ts:2 (removed)\n>   return price * count;\nWhy did this go?\n\n" +
    "src/cart.ts:3\n>   return price * count * (1 - discount);\nRound the cents";
  ok(ui.project.read(prompt_file).includes(expected), ui.project.read(prompt_file));
  equal(await region(page, "Not sent").count(), 0);
});

testPage("the pack's last gate shows its change and its test log, and takes comments", async (page) => {
  const project = singleRepository({
    "maestro.config.yaml": "commands: { root: { test: grep -H 20 limit.txt } }\n",
    "old.md": "One\nTwo\nThree\n",
  });
  await using ui = await attached(project, project.spawn(["ui", "--port", "0"]));
  const implement = [
    ({ commit, worktree }) => {
      project.git("-C", worktree, "mv", "old.md", "new.md");
      return commit({ "limit.txt": "20\n" });
    },
    ({ commit }) => commit({ "limit.txt": "200\n" }),
  ];
  const lead = new Lead(project, "limit", { implement, review: passingReview });
  await (await lead.start("quick-change", { change: "Raise the limit" })).lead("accept");
  await page.goto(ui.link);
  await visit(page, "watch", "limit");
  await page.getByRole("group", { name: "Test log" }).getByText("limit.txt:20").waitFor();
  // The prompt counts what the diff shows, and does not tell how to print it.
  await page.getByText(/^2 files changed/).waitFor();
  const asked = await page.locator(".asked").textContent();
  match(asked, /: 2 files, \+1 -[01]\n/);
  doesNotMatch(asked, /git -C/);
  await page.setViewportSize({ width: 800, height: 700 });
  ok((await region(page, "limit.txt").boundingBox()).width > 400);
  await page.setViewportSize({ width: 1400, height: 900 });
  await button(region(page, "limit.txt"), "Comment on line 1").click();
  await type(field(page, "Comment on line 1"), "Ten times that");
  await page.getByRole("radio", { name: /Ask for changes/ }).check();
  await button(page, "Record decision").click();
  await shows(page, "implement", "running", "visit 2");
  await page.locator(".decided").getByText("Ask for changes").waitFor();
  await lead.lead("accept");
  match(lead.lastPrompt("implement"), /limit\.txt:1\s+> 20\s+Ten times that/);
  await region(page, "limit.txt").getByText("200").waitFor();
});

testPage("a diff of 5,000 lines draws only what is near, and takes a comment at its end", async (page) => {
  await using ui = await served({ ".maestro/workflows/code.yaml": CODE_REVIEW });
  const lines = Array.from({ length: 5000 }, (_, n) => `export const value${n + 1} = ${n};\n`);
  await changed(ui.project, { "src/long.ts": lines.join("") });
  await page.goto(ui.link);
  await visit(page, "watch", "code");
  const long = region(page, "src/long.ts");
  await long.locator(".hljs-keyword").first().waitFor();
  match(await long.textContent(), /value5000/);
  await page.locator(".sheet").evaluate((sheet) => sheet.scrollTop = sheet.scrollHeight);
  await button(long, "Comment on line 5000").click();
  await field(page, "Comment on line 5000").fill("Enough");
  ok(await page.locator(".line").count() < 1000);
  await page.getByRole("radio", { name: /Revise/ }).check();
  await button(page, "Record decision").click();
  await shows(page, "fix", "running", "Running");
  match((await ui.api("runs/code")).body.value.state.gates[0].input, /^src\/long.ts:5000\n/);
});

testBrowsers("a failure shows the end of its log in colour, beside Retry", async (page) => {
  await using ui = await served(FAILING);
  await ui.project.json("init", "--slug", "red", "--workflow", "failing");
  await ui.project.call(["run", "--slug", "red"]);
  await page.goto(ui.link);
  await visit(page, "watch", "red");
  const log = page.getByRole("group", { name: "Log", exact: true });
  const failure = log.getByText("FAIL cart", { exact: true });
  await failure.waitFor();
  ok(await colourOf(failure) !== await colourOf(log));
  match(await log.innerText(), /\n100%\nFAIL cart$/);
  ok(await fromEnd(log) < 2);

  // It follows what is added, but not while the person reads further up.
  const [{ name }] = Deno.readDirSync(ui.project.path(".maestro/local/runs/red/logs"));
  const append = (text) =>
    Deno.writeTextFileSync(ui.project.path(`.maestro/local/runs/red/logs/${name}`), text, { append: true });
  append("later\n".repeat(50));
  await log.getByText(/later$/).waitFor();
  ok(await fromEnd(log) < 2);
  await log.evaluate((pre) => pre.scrollTop = 100);
  await button(page, "Go to the end").waitFor();
  append("latest\n");
  await button(page, "Show new output").click();
  await log.getByText(/latest$/).waitFor();

  await page.getByRole("radio", { name: "Skip it and go on" }).check();
  await button(page, "Record decision").click();
  await shows(page, "test", "skipped", "Skipped");
  equal((await ui.project.json("next", "--slug", "red")).action, "done");
});

testPage("a failure inside an item, or of a worker's check, shows that log", async (page) => {
  await using ui = await served({
    ...FAILING,
    ".maestro/workflows/inner.yaml": `nodes:
  - id: each
    type: map
    over: [api]
    on_item_fail: ask
    steps: [{ id: test, type: script, run: [sh, fail.sh], retries: 0, on_fail: abort }]
    next: write
  - { id: write, instruction: Write, retries: 0, on_fail: ask, checks: [{ run: [sh, -c, "echo untidy; exit 1"] }] }
`,
  });
  const { project } = ui;
  await project.json("init", "--slug", "red", "--workflow", "inner");
  await project.call(["run", "--slug", "red"]);
  await page.goto(ui.link);
  await visit(page, "watch", "red");
  const log = page.getByRole("group", { name: "Log", exact: true });
  await log.getByText("FAIL cart").waitFor();
  await page.locator(".pane-head").getByText("api").waitFor();
  await page.getByRole("radio", { name: "Go on without it" }).check();
  await button(page, "Record decision").click();
  await shows(page, "write", "running", "Running");
  await project.json("complete", "--slug", "red", "--step", "write");
  await project.call(["run", "--slug", "red"]);
  await log.getByText("untidy").waitFor();
});

testBrowsers("a design is drawn, and a comment on a passage goes back as feedback", async (page) => {
  await using ui = await served({ [REVIEW_FILE]: REVIEW });
  await written(ui.project, "# Plain\n");
  await page.goto(ui.link);
  await visit(page, "watch", "demo");
  await page.getByRole("button", { name: /page.md/ }).click();
  await page.getByRole("heading", { name: "Plain" }).waitFor();
  const unpacked = () =>
    page.evaluate(() =>
      [...document.scripts].filter(({ text }) => /^defineModule\("\.\/(mermaid|highlighter)/.test(text))
        .length
    );
  equal(await unpacked(), 0);

  replace(ui.project, PAGE, DESIGN);
  const diagrams = page.getByRole("img", { name: /^Diagram/ });
  await diagrams.nth(1).waitFor();
  for (const diagram of await diagrams.all()) {
    ok(await diagram.evaluate((img) => img.decode().then(() => img.naturalWidth)));
  }
  await page.getByText("This diagram cannot be drawn").waitFor();
  await page.locator(".prose .hljs-keyword").first().waitFor();
  equal(await unpacked(), 2);
  const overflows = (locator) => locator.evaluate((box) => box.scrollWidth > box.clientWidth);
  deepEqual([await overflows(page.locator(".scrolls:has(table)")), await overflows(page.locator(".sheet"))], [
    true,
    false,
  ]);
  deepEqual(await page.getByRole("checkbox").evaluateAll((boxes) => boxes.map(({ checked }) => checked)), [
    true,
    false,
  ]);
  const address = page.url();
  await page.getByRole("link", { name: "the risks" }).click();
  ok(await page.locator(".sheet").evaluate(({ scrollTop }) => scrollTop) > 200);
  equal(page.url(), address);

  await page.getByText("Measure the queue").evaluate(({ lastChild }) =>
    getSelection().setBaseAndExtent(lastChild, 8, lastChild, 17)
  );
  await button(page, "Comment").click();
  const line = DESIGN.split("\n").findIndex((text) => text.includes("Measure")) + 1;
  await type(field(page, `Comment on line ${line}`), "Which one?");
  await page.getByRole("radio", { name: /Revise/ }).check();
  await button(page, "Record decision").click();
  await shows(page, "write", "running", "visit 2");
  const { prompt_file } = await ui.project.json("next", "--slug", "demo");
  ok(ui.project.read(prompt_file).includes(`${PAGE}:${line}\n> the queue\nWhich one?`));
});

testPage("changes count from the version that was decided on, wherever that was", async (page) => {
  await using ui = await served({ [REVIEW_FILE]: REVIEW.replace(/ *confirm: direct\n/, "") });
  const { step, token } = await written(ui.project, "one\n\ntwo\n\nthree\n");
  // In a chat, with no page open.
  await ui.project.json(
    "gate-record",
    "--step",
    step,
    "--token",
    token,
    "--option",
    "revise",
    "--input",
    "More",
  );
  await written(ui.project, "ONE\n\ntwo\n\nthree\n");
  await page.goto(ui.link);
  await visit(page, "watch", "demo");
  await page.getByRole("button", { name: /page.md/ }).click();
  await button(page, "Changes since the last decision").click();
  for (const text of ["ONE\n\nTWO\n\nthree\n", "ONE\n\nTWO\n\nTHREE\n"]) {
    replace(ui.project, PAGE, text);
    await page.locator("ins", { hasText: text.match(/[A-Z]+/g).at(-1) }).waitFor();
  }
  deepEqual(await page.locator("ins").allTextContents(), ["ONE", "TWO", "THREE"]);
});
