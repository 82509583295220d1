import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { SECURITY, SHIP, SHIP_FILE } from "../overlays/support.ts";
import { singleRepository } from "../pack/feature.ts";
import { Lead, passingReview } from "../pack/lead.ts";
import { attached, button, card, field, opened, save, served, testPage, visit } from "./builder.ts";

testPage(
  "the builder draws a workflow with its overlays, and adds to them in one of its own",
  async (page) => {
    const overlay = ".maestro/packs/acme/overlays/security.yaml";
    await using ui = await opened(page, { [SHIP_FILE]: SHIP, [overlay]: SECURITY });
    const note = card(page, "triage").getByText("inserted by security");
    equal(await note.getAttribute("title"), `inserted by ${overlay}`);
    equal((await ui.api("save", { path: overlay, text: "", base: SECURITY })).body.conflict, undefined);

    await card(page, "triage").click();
    await field(page, "Instruction").fill("Ours.");
    await card(page, "contract").click();
    await button(page, "Delete step").click();
    await card(page, "contract").getByText("removed by our-ship").click();
    await button(page, "Bring it back").click();
    await card(page, "write").click();
    await field(page, "Step id").fill("draft");
    await page.keyboard.press("Enter");
    await page.getByText("An overlay cannot rename a step").waitFor();
    await save(page);
    equal(
      ui.project.read(".maestro/overlays/our-ship.yaml"),
      "extends: ship\nedits:\n  - step: triage\n    set: { instruction: Ours. }\n",
    );
    deepEqual([ui.project.read(overlay), ui.project.read(SHIP_FILE)], [SECURITY, SHIP]);
    await ui.project.json("init", "--slug", "a", "--workflow", "ship", "--input", "ticket=1");
    ok((await ui.project.json("next", "--inline-prompts")).prompt.startsWith("Ours."));
  },
);

testPage(
  "the pack is installed from the page, and a stock workflow is edited as an overlay",
  async (page) => {
    await using ui = await served();
    const { project } = ui;
    await page.goto(ui.link);
    await button(page, "Install").click();
    await page.getByRole("checkbox", { name: "Claude Code" }).check();
    await button(page.getByRole("dialog"), "Install").click();
    await page.getByRole("link", { name: "quick-change" }).click();
    const stock = project.read(".maestro/workflows/quick-change.yaml");
    await card(page, "implement").click();
    await page.getByText("No problems").waitFor();
    await field(page, "Agent").fill("nobody");
    await page.getByRole("region", { name: "Problems" }).getByText(/"nobody" is not installed/).waitFor();
    await button(page, "Reset").click();
    await button(page, "Add Script").click();
    await field(page, "Step id").fill("lint");
    await page.keyboard.press("Enter");
    await field(page, "Run").fill("npm run lint");
    await save(page);

    const inputs = Object.fromEntries(
      ["repo_path", "branch", "base"].map((name) => [name, `\${steps.branch.outputs.${name}}`]),
    );
    deepEqual(readDocument("", project.read(".maestro/overlays/our-quick-change.yaml")).value, {
      extends: "quick-change",
      edits: [{
        after: "implement",
        insert: { id: "lint", type: "script", run: ["npm", "run", "lint"], isolate: "worktree", inputs },
      }],
    });
    equal(project.read(".maestro/workflows/quick-change.yaml"), stock);
    match(await project.text("convert", "quick-change"), /next: lint/);
    await project.text("validate", "quick-change");
  },
);

testPage("a script added after the pack's implement step runs on the changed code", async (page) => {
  const project = singleRepository({
    "maestro.config.yaml": "commands: { root: { test: test -f limit.txt } }\n",
    "limit.txt": "10\n",
  });
  await using ui = await attached(project, project.spawn(["ui", "--port", "0"]));
  await page.goto(ui.link);
  await visit(page, "build", ".maestro/workflows/quick-change.yaml");
  await card(page, "implement").click();
  await button(page, "Add Script").click();
  await field(page, "Run").fill("grep -x 20 limit.txt");
  await save(page);
  const implement = ({ commit }) => commit({ "limit.txt": "20\n" });
  const lead = new Lead(project, "limit", { implement, review: passingReview });
  await (await lead.start("quick-change", { change: "Raise the limit" })).lead("accept");
  equal((await ui.api("runs/limit")).body.value.state.steps.script.outputs.exit_code, 0);
  equal(project.read("limit.txt"), "10\n");
});
