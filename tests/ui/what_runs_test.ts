// What is done in Build is what the engine then runs, and none of it is lost on the way.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { SHIP, SHIP_FILE } from "../overlays/support.ts";
import { button, card, drag, field, opened, replace, save, testPage, visit } from "./builder.ts";

const FILE = ".maestro/workflows/w.yaml";
const ONE = "nodes:\n  - id: write\n    instruction: Write.\n";

async function enter(locator, text) {
  await locator.fill(text);
  await locator.press("Enter");
}

testPage("a line back from a script is followed when it fails, as often as its cap says", async (page) => {
  await using ui = await opened(page, { [FILE]: ONE });
  await button(page, "Add Script").click();
  await field(page, "Run").fill("echo no && exit 3");
  await drag(page, card(page, "script").locator(".react-flow__handle"), card(page, "write"));
  await field(page, "Passes at most").pressSequentially("12");
  await page.getByRole("button", { name: "on failure · up to 12 passes" }).waitFor();
  await field(page, "Passes at most").fill("2");
  await page.getByText("write runs at most 2 times in all: once, and 1 more time by this line.").waitFor();
  await save(page);

  const { project } = ui;
  await project.json("init", "--slug", "a", "--workflow", "w");
  const pass = async () => {
    const action = await project.json("complete", "--step", "write");
    return action.action === "run_script"
      ? await project.json("exec", "--step", "script", "--", ...action.argv)
      : action;
  };
  equal((await pass()).step, "write");
  equal((await pass()).action, "ask_gate");
});

testPage("undoing past an outside edit asks before it saves over it", async (page) => {
  await using ui = await opened(page, { [FILE]: ONE });
  await button(page, "Add Gate").click();
  await save(page);
  const theirs = ONE.replace("Write.", "Theirs.");
  replace(ui.project, FILE, theirs);
  await card(page, "write").getByText("Theirs.").waitFor();
  await page.keyboard.press("ControlOrMeta+z");
  await save(page);
  await page.getByRole("dialog", { name: "w.yaml changed on disk" }).waitFor();
  equal(ui.project.read(FILE), theirs);
});

testPage(
  "a problem in a called file leads to its place, where typing goes on past the repair",
  async (page) => {
    const child = ".maestro/workflows/child.yaml";
    await using ui = await opened(page, {
      [FILE]: "nodes: [{ id: call, type: subworkflow, workflow: child }]\n",
      [child]: `${ONE}    next: nowhere\n`,
      ".maestro/workflows/broken.yaml": `${ONE}    label: "Half`,
    });
    await page.getByRole("region", { name: "Problems" }).getByRole("button", { name: /nowhere/ }).click();
    await page.locator(".source .cm-focused").waitFor();
    equal(await field(page, "Step id").inputValue(), "write");
    await page.keyboard.type("end");
    await save(page);
    equal(ui.project.read(child), `${ONE}    next: end\n`);

    await visit(page, "build", ".maestro/workflows/broken.yaml");
    await field(page, "Workflow source").press("ControlOrMeta+End");
    await page.keyboard.type('" # and more');
    await save(page);
    ok(ui.project.read(".maestro/workflows/broken.yaml").endsWith('"Half" # and more'));
    await ui.project.text("validate");
  },
);

testPage(
  "a renamed gate and option are followed in conditions, scenarios, overlays and callers",
  async (page) => {
    const files = {
      [FILE]: `guarantees: [{ gate: [ask=yes, ask=redo], before: ship }]
nodes:
  - id: ask
    type: gate
    options: [{ id: "yes", label: Go, to: said }, { id: redo, label: Redo, to: said, input: why }]
  - { id: said, type: builtin, call: typed_at_gate, with: { at: ask=redo }, next: fork }
  - id: fork
    type: builtin
    call: set
    with: { word: redo, flag: ask=twice }
    routes: [{ when: "\${steps.ask.outputs.choice} in [redo] and \${steps.fork.outputs.word} == redo", to: ask }, { to: ship }]
  - { id: ship, instruction: "Ship. \${steps.said.outputs.text}" }
`,
      ".maestro/workflows/w.test.yaml": `scenarios:
  - name: once more # Kept.
    replies: { ask: [{ option: redo, input: Shorter }, "yes"] }
    expect: { path: [ask, ..., ask, ..., ship], prompts: { ship: Shorter } }
`,
      ".maestro/workflows/outer.yaml": "nodes: [{ id: ask, type: subworkflow, workflow: w }]\n",
      ".maestro/workflows/outer.test.yaml": `scenarios:
  - { name: inside, replies: { ask/ask: [redo, "yes"] }, expect: { inside: { ask: [ask, ..., ship] } } }
`,
      ".maestro/overlays/ours.yaml": "extends: w\nedits: [{ step: ask, set: { prompt: Ours? } }]\n",
    };
    await using ui = await opened(page, files);
    await button(page, "The file itself").click();
    await card(page, "ask").click();
    await enter(field(page, "Step id"), "oops");
    await button(page, "Undo").click();
    await enter(field(page, "Step id"), "approve");
    await enter(field(page, "Options 2 id"), "revise");
    await button(page, "Save").click();
    await page.getByText(/^Saved w.yaml, /).waitFor();

    const { project } = ui;
    match(project.read(FILE), /approve.outputs.choice} in \[revise\] and \S+ == redo/);
    match(
      project.read(FILE),
      /gate: \[approve=yes, approve=revise\][^]*at: approve=revise[^]*flag: ask=twice/,
    );
    match(project.read(".maestro/workflows/outer.test.yaml"), /ask\/approve: \[revise,.* ask: \[approve,/);
    match(project.read(".maestro/workflows/w.test.yaml"), /# Kept/);
    await project.text("validate");
    match(await project.text("test"), /2 passed/);
  },
);

testPage(
  "polls, command checks, secrets, aliases and compound conditions are made in forms",
  async (page) => {
    await page.setViewportSize({ width: 800, height: 700 });
    await using ui = await opened(page, {
      [FILE]: "nodes:\n  - { id: ci, type: script, run: [ci], outputs: { key: string } }\n",
    });
    await button(page, "Aliases").click();
    await button(page, "Add to Aliases agent").click();
    await field(page, "Aliases agent name").fill("general");
    await card(page, "ci").click();
    await button(page, "Poll").click();
    await field(page, "Poll pending").fill("8");
    await button(page, "Checks").click();
    await button(page, "Add to Checks").click();
    await field(page, "Checks 1 run").fill("test -f 'my file'");
    await page.getByRole("button", { name: /Keep key secret/ }).click();
    await button(page, "When").click();
    await field(page, "When").fill("not (${steps.ci.visits} > 2 or ${run.slug} == x)");
    await button(page, "YAML").click();
    await save(page);
    deepEqual(readDocument("", ui.project.read(FILE)).value, {
      aliases: { agent: { name: "general" } },
      nodes: [{
        id: "ci",
        type: "script",
        run: ["ci"],
        outputs: { key: { type: "string", secret: true } },
        poll: { pending: 8 },
        checks: [{ run: ["test", "-f", "my file"] }],
        when: "not (${steps.ci.visits} > 2 or ${run.slug} == x)",
      }],
    });
    await ui.project.text("validate");

    for (const view of ["build", "try", "workflows", "watch"]) {
      await visit(page, view, view === "build" || view === "try" ? FILE : "");
      if (view === "try") await button(page, "Complete").waitFor();
      const sideways = await page.evaluate(() =>
        [...document.querySelectorAll("html, .toolbar, .library, .pane-body, .field-head small")]
          .filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.className || one.tagName)
      );
      deepEqual(sideways, [], view);
    }
  },
);

testPage("an edit that breaks a guarantee is a problem, as it is for validate", async (page) => {
  await using ui = await opened(page, { [SHIP_FILE]: SHIP });
  await page.getByText("No problems").waitFor();
  await card(page, "contract").click();
  await page.getByRole("combobox", { name: "On fail" }).selectOption("publish");
  const problem = page.getByRole("region", { name: "Problems" }).getByRole("button");
  equal(
    await problem.textContent(),
    'Cannot prove that every path to "publish" has approval at approveline 2',
  );
  await save(page);
  equal((await ui.project.call(["validate"])).code, 1);
});
