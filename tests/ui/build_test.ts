import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readDocument } from "../../engine/workflow/document/document.ts";
import {
  button,
  card,
  drag,
  field,
  opened,
  replace,
  save,
  served,
  shows,
  testBrowsers,
  testPage,
  type,
  visit,
} from "./builder.ts";

const FILE = ".maestro/workflows/draft.yaml";
const DRAFT = `# Keep this comment.
inputs:
  topic:   { required: true }   # and this one
nodes:
  - id: write
    instruction: Write.
    outputs: [words]
    next: check

  - id: check
    instruction: Check.
`;

const handle = (page, id) => card(page, id).locator(".react-flow__handle");
const source = (page) => field(page, "Workflow source");

async function rename(page, id) {
  await type(field(page, "Step id"), id);
  await page.keyboard.press("Enter");
}

testBrowsers(
  "a workflow with a loop and a gate is built by mouse, run by the CLI, watched and approved",
  async (page) => {
    await using ui = await served();
    await page.goto(ui.link);
    await button(page, "New").click();
    await type(field(page, "Name"), "Draft");
    await button(page, "Create").click();
    await card(page, "work").click();
    await rename(page, "write");
    await type(field(page, "Instruction"), "Write a page.");

    await button(page, "Add Agent").click();
    await rename(page, "review");
    const { x, y } = await card(page, "review").boundingBox();
    await drag(page, handle(page, "review"), { x: x - 40, y: y + 150 });
    await page.getByRole("dialog").getByText("Gate", { exact: true }).click();
    await drag(page, handle(page, "review"), card(page, "write"));
    await type(field(page, "Passes at most"), "3");
    await page.getByRole("button", { name: "Loop again == true · up to 3 passes" }).waitFor();
    await drag(page, handle(page, "gate"), card(page, "write"));
    await page.getByRole("button", { name: "Loop revise" }).waitFor();
    await page.getByText("No problems").waitFor();
    await Promise.all([page.waitForResponse(/api\/save/), button(page, "Save").click()]);

    const { project } = ui;
    await project.json("init", "--slug", "demo", "--workflow", "draft");
    await page.getByRole("link", { name: "Watch" }).click();
    await shows(page, "write", "running", "Running");
    const complete = (step, outputs = {}) =>
      project.json("complete", "--step", step, "--outputs", JSON.stringify(outputs));
    await complete("write");
    await shows(page, "write", "done", "Done");
    await complete("review", { again: true });
    await shows(page, "write", "running", "visit 2");
    await complete("write");
    equal((await complete("review", { again: false })).action, "ask_gate");
    await shows(page, "gate", "waiting", "Needs you");

    const lead = project.json("wait");
    ok(await button(page, "Record decision").isDisabled());
    await page.getByRole("radio", { name: "Approve" }).check();
    await button(page, "Record decision").click();
    await shows(page, "gate", "done", "Done");
    equal((await lead).action, "done");
    const { gates } = JSON.parse(project.read(".maestro/runs/demo/state.yaml"));
    deepEqual(gates.map(({ option, via }) => [option, via]), [["approve", "ui"]]);
  },
);

testPage(
  "forms, canvas and text follow each other, and a save changes only what was edited",
  async (page) => {
    const onDisk = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    await using ui = await opened(page, {
      [FILE]: onDisk(DRAFT),
      ".claude/skills/proofread/SKILL.md": "---\ndescription: Finds typos\n---\n",
    });
    await button(page, "YAML").click();
    await source(page).getByText("Check.").click();
    await field(page, "Instruction").fill("Count ");
    await page.keyboard.type("${steps.write.outputs.w");
    await page.getByRole("option", { name: "steps.write.outputs.words" }).click();
    await field(page, "Skill").click();
    await page.getByRole("option", { name: /proofread.*Finds typos/ }).click();
    await save(page);
    equal(
      ui.project.read(FILE),
      onDisk(DRAFT.replace("Check.", () => "Count ${steps.write.outputs.words}\n    skill: proofread")),
    );

    await source(page).getByText("next").click();
    await page.keyboard.press("End");
    await page.keyboard.type("k");
    await card(page, "write").getByText("1 error").waitFor();
    await source(page).locator(".cm-lintRange-error").getByText("checkk").waitFor();
    await page.getByRole("group", { name: "Next field" }).getByText(/checkk/).last().waitFor();

    while (await button(page, "Undo").isEnabled()) await page.keyboard.press("ControlOrMeta+z");
    await save(page);
    equal(ui.project.read(FILE), onDisk(DRAFT));
    // How many keys make one edit depends on how fast they came, so all are redone.
    while (await button(page, "Redo").isEnabled()) await page.keyboard.press("ControlOrMeta+Shift+z");
    await source(page).getByText("Count").waitFor();
    await card(page, "write").getByText("1 error").waitFor();
  },
);

testPage(
  "a file that changed on disk is followed while clean, and never overwritten silently",
  async (page) => {
    await using ui = await opened(page, { [FILE]: DRAFT });
    replace(ui.project, FILE, DRAFT.replace("Write.", "Theirs, first."));
    await card(page, "write").getByText("Theirs, first.").click();
    await field(page, "Instruction").fill("Mine.");
    const theirs = DRAFT.replace("Write.", "Theirs, second.");
    replace(ui.project, FILE, theirs);
    await save(page);
    await page.getByRole("dialog", { name: "draft.yaml changed on disk" }).getByText("Theirs, second")
      .waitFor();
    equal(ui.project.read(FILE), theirs);
    await Promise.all([page.waitForResponse(/api\/save/), button(page, "Overwrite with mine").click()]);
    equal(ui.project.read(FILE), DRAFT.replace("Write.", "Mine."));
  },
);

testPage("a step is edited by keyboard alone, and a name half typed costs no other edit", async (page) => {
  await using ui = await opened(page, { [FILE]: DRAFT });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole("group", { name: "Graph" }).focus();
  await press("ArrowDown", "Enter", "ControlOrMeta+a", "A", "Escape", "ArrowDown");
  await button(page, "Retries").press("Enter");
  await press("2");
  await field(page, "Step id").fill("oops");
  await press("ControlOrMeta+z");
  equal(await field(page, "Step id").inputValue(), "check");
  await rename(page, "End");
  match(await field(page, "Step id").evaluate((input) => input.validationMessage), /neither "end"/);
  await rename(page, "Fact Check");
  await save(page);
  equal(
    ui.project.read(FILE),
    `${DRAFT.replace("Write.", "A").replaceAll(": check", ": fact-check")}    retries: 2\n`,
  );
});

testPage("edits are discarded and brought back, and a new file is discarded for good", async (page) => {
  await using _ui = await opened(page, { [FILE]: DRAFT });
  await button(page, "Add Gate").click();
  await button(page, "Discard").click();
  await card(page, "gate").waitFor({ state: "detached" });
  await button(page, "Undo").click();
  await card(page, "gate").waitFor();

  await button(page, "New").click();
  await field(page, "Name").and(page.locator("input")).fill("slip");
  await button(page, "Create").click();
  await card(page, "work").waitFor();
  await button(page, "Discard").click();
  await button(page.getByRole("dialog"), "Discard").click();
  await page.getByRole("listitem", { name: "draft" }).getByText("Unsaved").waitFor();
  equal(await page.getByRole("listitem", { name: "slip" }).count(), 0);
});

testPage("the page finds the problems that validate finds, in skills and folders too", async (page) => {
  const skills = {
    slip: "---\nentry-script: run.sh\n---\n",
    unreadable: "\uFEFF---\r\nentry_script: run.sh\r\n  x: [\r\n---\r\n",
    unfenced: "entry_script: run.sh\n# Title\n",
    plain: "# No front matter\n",
    fine: "---\nentry_script: run.sh\n---\n",
  };
  const steps = Object.keys(skills).map((id) => `{ id: ${id}, type: script, skill: ${id} }`);
  const map = "{ id: each, type: map, over: ./src, steps: [{ id: read, instruction: Read }] }";
  await using ui = await opened(page, {
    [FILE]: `nodes:\n  - id: all\n    type: dag\n    steps:\n${
      [...steps, map].map((step) => `      - ${step}\n`).join("")
    }`,
    "src/a.ts": "",
    ".agents/skills/fine/run.sh": "true",
    ...Object.fromEntries(
      Object.entries(skills).map(([id, text]) => [`.agents/skills/${id}/SKILL.md`, text]),
    ),
  });
  const { problems } = JSON.parse((await ui.project.call(["validate", "--json"])).stdout);
  equal(problems.length, 5);
  deepEqual(
    await page.getByRole("region", { name: "Problems" }).getByRole("button").allTextContents(),
    problems.map(({ message, line }) => `${message}line ${line}`),
  );
});

testPage("every container opens, by keyboard too, and breadcrumbs lead back", async (page) => {
  const inner =
    "{ id: fan, type: parallel, branches: [{ id: l, steps: [{ id: each, type: map, over: [1], steps: " +
    "[{ id: ci, type: dag, steps: [{ id: lint, instruction: L }, { id: spare, instruction: S }] }] }] }, " +
    "{ id: r, steps: [{ id: other, instruction: O }] }] }";
  const child = ".maestro/workflows/child.yaml";
  await using ui = await opened(page, {
    [FILE]: "nodes: [{ id: call, type: subworkflow, workflow: child }]",
    [child]: `nodes: [${inner}]`,
  });
  await card(page, "call").dblclick();
  await button(page, "Open fan").click();
  await page.getByRole("group", { name: "Graph" }).focus();
  for (const id of ["each", "ci"]) {
    await card(page, id).waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
  }
  await card(page, "spare").click();
  await page.keyboard.press("Delete");
  await save(page);
  equal(ui.project.read(child), `nodes: [${inner.replace(", { id: spare, instruction: S }", "")}]`);
  const crumbs = page.getByRole("navigation", { name: "Breadcrumbs" });
  deepEqual(await crumbs.getByRole("button").allTextContents(), [
    "draft.yaml",
    "child.yaml",
    "fan",
    "each",
    "ci",
  ]);
  await button(crumbs, "draft.yaml").click();
  await card(page, "call").waitFor();
});

testPage("the head of a link is dragged to another step", async (page) => {
  await using ui = await opened(page, {
    [FILE]:
      `${DRAFT}    next: ask\n  - { id: ask, type: gate, prompt: Ok?, options: [{ id: again, label: Again, to: check }, { id: ok, label: Ok, to: end }] }\n`,
  });
  await page.getByRole("button", { name: "Loop again" }).click();
  await drag(page, page.locator(".grip"), card(page, "write"));
  await save(page);
  match(ui.project.read(FILE), /label: Again, to: write }/);
});

testPage("a pasted workflow of another dialect is a graph, is edited as text, and converts", async (page) => {
  await using ui = await served();
  await page.goto(ui.link);
  await button(page, "Paste").click();
  await page.getByRole("textbox", { name: /YAML or JSON/ }).fill(JSON.stringify({
    schema: 1,
    id: "notes",
    title: "Notes",
    steps: [{ type: "agent", prompt: "Sum up.", out: "sum.md" }],
  }));
  await button(page, "Create").click();
  await page.locator(".card").first().waitFor();
  equal(await button(page, "Add Agent").count(), 0);
  await button(page, "Convert to native").click();
  await button(page, "Add Agent").waitFor();
  await save(page);
  ok(readDocument("", ui.project.read(".maestro/workflows/notes.yaml")).value.nodes);
  await ui.project.text("validate", "notes");
});

testPage("converting never replaces another workflow of the same name", async (page) => {
  const steps = [{ type: "agent", prompt: "Sum up.", out: "sum.md" }];
  await using _ui = await opened(page, {
    ".workflows/notes.json": JSON.stringify({ schema: 1, id: "notes", steps }),
    ".workflows/notes.yaml": "nodes: [{ id: mine, instruction: Keep me. }]\n",
  });
  await button(page, "Convert to native").click();
  await page.getByText("there is already a .workflows/notes.yaml").waitFor();
  await visit(page, "workflows");
  await page.getByText("Shadowed by .workflows/notes.yaml").waitFor();
  equal(await page.getByText("Unsaved").count(), 0);
});

testPage("a file opened from the computer is shown as typed, and saved byte for byte", async (page) => {
  const text = "\uFEFFnodes:\r\n  - { id: mode, type: script, run: [chmod, 0755] }\r\n";
  await using ui = await served({ "mine.yaml": text });
  await page.goto(ui.link);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Open").click()]);
  await chooser.setFiles(ui.project.path("mine.yaml"));
  await button(page, "Create").click();
  await card(page, "mode").click();
  equal(await field(page, "Run").innerText(), "chmod 0755");
  equal((await save(page)).text, text);
});
