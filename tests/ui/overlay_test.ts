import { equal } from "node:assert/strict";
import { SECURITY, SHIP, SHIP_FILE } from "../overlays/support.ts";
import { card, opened, testPage } from "./builder.ts";

testPage("the builder draws a workflow with its overlays, and says where a step came from", async (page) => {
  const overlay = ".maestro/packs/acme/overlays/security.yaml";
  await using ui = await opened(page, { [SHIP_FILE]: SHIP, [overlay]: SECURITY });
  const note = card(page, "triage").getByText("inserted by security");
  equal(await note.getAttribute("title"), `inserted by ${overlay}`);
  await page.getByText("Overlays change this workflow").waitFor();
  equal((await ui.api("save", { path: overlay, text: "", base: SECURITY })).body.conflict, undefined);
  equal(ui.project.read(overlay), SECURITY);
});
