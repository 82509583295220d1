import { deepEqual, equal, match, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";

const CONSOLIDATE = "nodes: [{ id: fold, type: builtin, call: consolidate_memory }]";
const BOOTSTRAP = ".maestro/workflows/build-knowledge.yaml";
const KNOWLEDGE = ".maestro/memory/knowledge/api.md";

function drop(project, slug, lesson = {}) {
  const lessons = [{ domain: "api", key: "paging", text: "Page every list", ...lesson }];
  project.write(`.maestro/memory/incoming/${slug}.json`, JSON.stringify({ slug, lessons }));
}

async function learn(project, slug, lesson = {}, workflow = "learn.yaml") {
  await project.json("init", "--slug", slug, "--workflow", workflow, "--force");
  drop(project, slug, lesson);
  return project.json("next", "--slug", slug);
}

const fresh = () => new TestProject({ "learn.yaml": CONSOLIDATE, [BOOTSTRAP]: CONSOLIDATE });

Deno.test("a lesson is known after three distinct runs, and can be forgotten", async () => {
  using project = fresh();
  for (const slug of ["one", "two", "two"]) await learn(project, slug);
  ok(!project.exists(KNOWLEDGE));
  match(await project.text("memory"), /waiting +paging +2 of 3 runs/);
  await learn(project, "three", { domain: "API", text: "Page\nall lists" });
  match(project.read(KNOWLEDGE), /^- Page all lists _\(seen: 3 — one, two, three\)_$/m);

  match((await project.call(["memory", "forget", "api", "pagin"])).stderr, /did you mean "paging"/);
  await project.text("memory", "forget", "api", "paging");
  ok(!project.exists(KNOWLEDGE));
});

Deno.test("keys that differ in letter case or spacing are one lesson", async () => {
  using project = fresh();
  drop(project, "one", { key: "Page  lists" });
  drop(project, "two", { key: "page lists" });
  await learn(project, "three", { key: "PAGE LISTS" });
  match(project.read(KNOWLEDGE), /seen: 3/);
  await project.text("memory", "forget", "api", "page lists");
  ok(!project.exists(KNOWLEDGE));
});

Deno.test("only the bootstrap workflow marks a lesson authoritative, or rewords one", async () => {
  using project = fresh();
  await learn(project, "eager", { authoritative: true });
  ok(!project.exists(KNOWLEDGE));
  await learn(project, "boot", { authoritative: true }, BOOTSTRAP);
  await learn(project, "later", { text: "Never page" });
  match(project.read(KNOWLEDGE), /^- Page every list _\(authoritative\)_$/m);

  drop(project, "boot", { key: "forged", authoritative: true });
  await learn(project, "forger");
  equal((await project.json("memory", "--json")).domains[0].known.length, 1);
});

Deno.test("a domain cannot leave its folder, and its drop is kept", async () => {
  using project = fresh();
  match((await learn(project, "one", { domain: "../../escape" })).prompt, /may hold only letters/);
  ok(project.exists(".maestro/memory/incoming/one.json") && !project.exists(".maestro/escape.json"));
  equal((await learn(project, "two")).action, "done");
});

Deno.test("runs that consolidate at once lose no lesson", async () => {
  using project = fresh();
  const slugs = ["a", "b", "c", "d", "e", "f"];
  await Promise.all(slugs.map((slug) => learn(project, slug)));
  deepEqual((await project.json("memory", "--json")).domains[0].known[0].slugs.sort(), slugs);
});

Deno.test("at most 40 lessons of a domain are told, and nothing damaged or hand-written is overwritten", async () => {
  using project = fresh();
  project.write("maestro.config.yaml", "memory: { promote_threshold: 1 }");
  for (let index = 0; index < 45; index++) drop(project, `run${index}`, { key: `k${index}` });
  await learn(project, "last");
  equal(project.read(KNOWLEDGE).match(/^- /gm).length, 40);

  project.write(KNOWLEDGE, "My own notes");
  match((await learn(project, "next")).prompt, /written by hand/);
  project.write(".maestro/memory/candidates/api.json", "<<<<<<< HEAD");
  match((await project.call(["builtin", "consolidate_memory"])).stderr, /api\.json is damaged/);
  equal(project.read(KNOWLEDGE), "My own notes");
});

Deno.test("a run leaves alone the drop that another run's agent has yet to report", async () => {
  using project = fresh();
  project.write(
    "slow.yaml",
    `nodes:
  - { id: write, instruction: Write, artifact: ".maestro/memory/incoming/\${run.slug}.json", next: fold }
  - { id: fold, type: builtin, call: consolidate_memory }`,
  );
  await project.json("init", "--slug", "slow", "--workflow", "slow.yaml");
  drop(project, "slow");
  await learn(project, "quick");
  equal((await project.json("complete", "--slug", "slow", "--step", "write")).action, "done");
  match(await project.text("memory"), /2 of 3 runs/);
});

Deno.test("memory shows all that runs are told, and forgetting one lesson demotes no other", async () => {
  using project = fresh();
  project.write("keen.yaml", CONSOLIDATE.replace(" }", ", with: { threshold: 1 } }"));
  project.write(".maestro/memory/knowledge/team.md", "We deploy on Tuesdays.");
  await learn(project, "one", {}, "keen.yaml");
  await learn(project, "two", { domain: "ui" }, "keen.yaml");
  match(await project.text("memory"), /known +paging[^]*team\nknown, as written by hand/);
  match(await project.text("memory", "team"), /knowledge\/team\.md/);
  await project.text("memory", "forget", "UI", "paging");
  ok(project.exists(KNOWLEDGE) && !project.exists(".maestro/memory/knowledge/ui.md"));
});
