import { equal, ok } from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { TestProject } from "../support/cli.ts";
import { button, card, field, shows, testPage } from "./builder.ts";
import { REVIEW, REVIEW_FILE, written } from "./samples.ts";

async function openExported(page, project) {
  await project.text("ui", "--export", "my page.html");
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(project.path("my page.html")).href);
}

/** No test can click in the system's folder dialog, so this stands in for it, with handles on the real disk. */
async function pickerFor(page, project) {
  await page.exposeFunction("disk", (action, path, text) => {
    if (action === "write") return project.write(path, text);
    if (action === "list") return [...Deno.readDirSync(project.path(path))];
    return action === "read" ? project.read(path) : project.exists(path);
  });
  await page.addInitScript(() => {
    const inside = (path) => async (name, { create }) => {
      if (create || await disk("exists", `${path}/${name}`)) return handle(`${path}/${name}`);
      throw new DOMException(name, "NotFoundError");
    };
    const handle = (path) => ({
      name: "project",
      getDirectoryHandle: inside(path),
      getFileHandle: inside(path),
      getFile: async () => new File([await disk("read", path)], path),
      createWritable: () => ({ write: (text) => disk("write", path, text), close() {} }),
      async *values() {
        for (const { name, isFile } of await disk("list", path)) {
          yield { name, kind: isFile ? "file" : "directory" };
        }
      },
    });
    globalThis.showDirectoryPicker = () => handle(".");
  });
}

testPage("the exported page opens, lints, edits, tries and downloads a file with no server", async (page) => {
  const text = REVIEW.replaceAll("\n", "\r\n");
  using project = new TestProject({ "review.yaml": text });
  await openExported(page, project);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Open").click()]);
  await chooser.setFiles(project.path("review.yaml"));
  await card(page, "approve").click();
  await field(page, "Prompt").fill("${inputs.topik}");
  await card(page, "approve").getByText(/1 (error|warning)/).waitFor();
  await field(page, "Prompt").fill("Ready?");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save").click()]);
  equal(Deno.readTextFileSync(await download.path()), text.replace(/Publish these.*\?/, "Ready?"));
  await page.getByRole("link", { name: "Try" }).click();
  await button(page, "Complete").click();
  await shows(page, "approve", "waiting", "Needs you");
});

testPage(
  "with a folder, the exported page saves in place and shows runs, but answers nothing",
  async (page) => {
    using project = new TestProject({ [REVIEW_FILE]: REVIEW });
    await written(project, "# Owls\n");
    await pickerFor(page, project);
    await openExported(page, project);
    await button(page, "Open a folder").click();
    await page.getByRole("link", { name: /Watch/ }).click();
    await shows(page, "approve", "waiting", "Needs you");
    await page.getByRole("button", { name: /page.md/ }).click();
    await page.getByRole("heading", { name: "Owls" }).waitFor();
    equal(await button(page, "Record decision").count(), 0);

    await page.getByRole("link", { name: REVIEW_FILE }).click();
    await field(page, "Description").fill("Mine.");
    await page.getByText("Unsaved").waitFor();
    await button(page, "Save").click();
    await page.getByText("Unsaved").waitFor({ state: "detached" });
    ok(project.read(REVIEW_FILE).startsWith("description: Mine.\ninputs:"));
  },
);

testPage("offline, opened children are found, and each download holds every scenario", async (page) => {
  const child = "nodes: [{ id: work, instruction: Work. }]\n";
  const files = {
    "flows/far.yaml": child,
    ".maestro/workflows/my_near.yaml": child,
    ".maestro/workflows/top.yaml": "nodes:\n  - { id: a, type: subworkflow, workflow: my_near, next: b }\n" +
      "  - { id: b, type: subworkflow, workflow: flows/far.yaml }\n",
  };
  using project = new TestProject(files);
  await openExported(page, project);
  for (const file of Object.keys(files)) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Open").click()]);
    await chooser.setFiles(project.path(file));
    await page.getByRole("heading", { name: file.split("/").at(-1), level: 1 }).waitFor();
  }
  await page.getByText("No problems").waitFor();
  await page.getByRole("link", { name: "Try" }).click();
  for (const name of ["a/work", "b/work"]) {
    await button(page, "Complete").click();
    await page.getByTitle(`Go back to ${name}`).waitFor();
    await button(page, "Save as scenario").click();
    await field(page, "What this walk shows").fill(name);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Save scenario").click(),
    ]);
    await download.saveAs(project.path(".maestro/workflows/top.test.yaml"));
  }
  ok((await project.text("test")).includes("2 passed"));
});
