import { deepEqual, equal, match } from "node:assert/strict";
import { slugOf } from "../../engine/store/slugs.ts";
import { checkSlug } from "../../engine/store/ledger.ts";
import { TestProject } from "../support/cli.ts";

Deno.test("a name in any script gives a slug, and the slug gives itself", async () => {
  const names = [
    "PROJ-123",
    "v1.2_b",
    "Größe ändern!",
    "Тёмная тема",
    "暗色模式",
    "다크 모드",
    "الوضع الداكن",
    "डार्क मोड",
    "#42: fix a/b",
  ];
  const slugs = await Promise.all(names.map(slugOf));
  deepEqual(slugs.slice(0, 3), ["proj-123", "v1.2_b", "grosse-andern"]);
  equal(new Set(slugs).size, names.length);
  for (const [index, slug] of slugs.entries()) {
    checkSlug(slug);
    equal(await slugOf(slug), slug);
    equal(await slugOf(names[index].normalize("NFD")), slug);
  }
});

Deno.test("every verb finds a run by the name that started it, and a path is still refused", async () => {
  using project = new TestProject({ "w.yaml": "nodes: [{ id: a, instruction: A }]" });
  equal((await project.json("init", "--slug", "PROJ-123", "--workflow", "w.yaml")).slug, "proj-123");
  await project.text("fork", "--slug", "Proj-123", "--as", "Тёмная тема");
  equal((await project.json("next", "--slug", "тёмная тема")).action, "run_agent");
  equal((await project.json("status", "--slug", "temnaya-tema", "--json")).slug, "temnaya-tema");
  for (const slug of ["../x", "a..b", "!!"]) {
    match((await project.call(["init", "--slug", slug, "--workflow", "w.yaml"])).stderr, /as a slug/);
  }
});

Deno.test("hooks follow a run that the lead names by its ticket", async () => {
  using project = new TestProject({ "w.yaml": "nodes: [{ id: a, instruction: A }]" });
  const fire = (event) =>
    project.call(["hook", "claude-code"], { stdin: JSON.stringify({ session_id: "s", ...event }) });
  await project.json("init", "--slug", "PROJ-123", "--workflow", "w.yaml");
  await fire({
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: "maestro next --slug PROJ-123" },
  });
  match((await fire({ hook_event_name: "Stop" })).stdout, /proj-123/);
});
