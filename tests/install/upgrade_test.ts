// An older release is installed by giving the installer an older pack.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { readManifest } from "../../cli/install/manifest.ts";
import { loadPack, sortPack } from "../../cli/install/pack.ts";
import { reconcile } from "../../cli/install/reconcile.ts";
import { Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";
import { snapshot } from "./support.ts";
import { installRelease } from "./team_pack_support.ts";

const CHOICES = { harnesses: ["claude-code"], stacks: [], detect_stacks: false, hooks: true, mcp: false };
const FLOW = ".maestro/workflows/flow.yaml";
const SKILL = ".claude/skills/plan/SKILL.md";
const skill = (body) => `---\nname: plan\ndescription: Plans\n---\n${body}\n`;
const release = (version) =>
  sortPack({ "workflows/flow.yaml": `${version}\n`, "skills/a/b/SKILL.md": skill(version) });

async function install({ root }, pack, options = {}) {
  const project = new Project(root);
  const { changes } = await reconcile(project, readManifest(project.files), CHOICES, {
    pack,
    safeVerbs: ["next"],
    ...options,
  });
  return Object.fromEntries(changes.map(({ path, status }) => [path, status]));
}

Deno.test("stock files are replaced, however git has checked them out", async () => {
  using project = new TestProject();
  await install(project, release("one"));
  project.write(FLOW, "\uFEFFone\r\n");
  equal((await install(project, release("one")))[FLOW], "current");
  await install(project, release("two"));
  deepStrictEqual([project.read(FLOW), project.read(SKILL)], ["two\n", skill("two")]);
});

Deno.test("an edited file is kept, and each stock version is put beside it once", async () => {
  using project = new TestProject();
  await install(project, release("one"));
  project.write(FLOW, "mine\n");
  project.write(SKILL, skill("mine"));
  await install(project, release("two"));
  deepStrictEqual([project.read(FLOW), project.read(`${FLOW}.upstream`)], ["mine\n", "two\n"]);
  deepStrictEqual([project.read(SKILL), project.read(`${SKILL}.upstream`)], [skill("mine"), skill("two")]);

  Deno.removeSync(project.path(`${FLOW}.upstream`));
  project.write(SKILL, skill("two"));
  await install(project, release("two"));
  ok(!project.exists(`${FLOW}.upstream`) && !project.exists(`${SKILL}.upstream`));

  await install(project, release("three"));
  deepStrictEqual([project.read(`${FLOW}.upstream`), project.read(SKILL)], ["three\n", skill("three")]);
});

const LINES = "a: 1\nb: 2\nc: 3\nd: 4\ne: 5\n";
const flowOf = (text) => sortPack({ "workflows/flow.yaml": text });

Deno.test("an edited file is merged with each release, and only a conflict leaves .upstream", async () => {
  using project = new TestProject();
  await install(project, flowOf(LINES));
  project.write(FLOW, LINES.replace("1", "mine").replaceAll("\n", "\r\n"));
  equal((await install(project, flowOf(LINES)))[FLOW], "kept");
  await install(project, flowOf(LINES.replace("5", "new")));
  equal(project.read(FLOW), "a: mine\r\nb: 2\r\nc: 3\r\nd: 4\r\ne: new\r\n");
  ok(!project.exists(`${FLOW}.upstream`));

  const clashing = LINES.replace("5", "new").replace("1", "theirs");
  await install(project, flowOf(clashing));
  equal(project.read(`${FLOW}.upstream`), clashing);
  Deno.removeSync(project.path(`${FLOW}.upstream`));
  await install(project, flowOf(clashing.replace("3", "newer")));
  equal(project.read(FLOW), "a: mine\r\nb: 2\r\nc: newer\r\nd: 4\r\ne: new\r\n");
  ok(!project.exists(`${FLOW}.upstream`));
});

Deno.test("a merge that would leave a workflow with errors counts as a conflict", async () => {
  using project = new TestProject();
  const text =
    "nodes:\n  - id: a\n    instruction: A\n    retries: 1\n    next: b\n  - id: b\n    instruction: B\n";
  await installRelease(project, flowOf(text));
  const mine = text.replace("id: a\n", "id: a\n    on_fail: b\n");
  project.write(FLOW, mine);
  await installRelease(project, flowOf(text.replaceAll(": b", ": c")));
  deepStrictEqual([project.read(FLOW), project.exists(`${FLOW}.upstream`)], [mine, true]);
});

Deno.test("an install by 0.1, which kept no bases, is merged from git's history and loses nothing without", async () => {
  for (const isCommitted of [true, false]) {
    using project = new TestProject();
    await install(project, sortPack({ "workflows/flow.yaml": LINES, "skills/plan/SKILL.md": skill("one") }));
    const { packs: _, ...manifest } = JSON.parse(project.read(".maestro/install.json"));
    project.write(".maestro/install.json", JSON.stringify({ ...manifest, format: 1, version: "0.1.0" }));
    Deno.removeSync(project.path(".maestro/install-base.gz"));
    if (isCommitted) project.commit();
    const [mine, newer] = [LINES.replace("1", "mine"), LINES.replace("5", "new")];
    project.write(FLOW, mine);
    project.commit();
    await install(project, sortPack({ "workflows/flow.yaml": newer, "skills/plan/SKILL.md": skill("two") }));
    const after = snapshot(project);
    deepStrictEqual(
      [after[FLOW], after[`${FLOW}.upstream`], after[SKILL]],
      [...isCommitted ? [mine.replace("5", "new"), undefined] : [mine, newer], skill("two")],
    );
  }
});

Deno.test("no edit is lost to --force, or in an .upstream file", async () => {
  using project = new TestProject({ [FLOW]: "mine\n" });
  await install(project, release("one"));
  project.write(`${FLOW}.upstream`, "half merged\n");
  await install(project, release("two"));
  equal(project.read(`${FLOW}.upstream.edited`), "half merged\n");
  for (const backup of [".edited", ".edited-2"]) {
    project.write(FLOW, backup);
    await install(project, release("two"), { force: true });
    deepStrictEqual([project.read(FLOW), project.read(FLOW + backup)], ["two\n", backup]);
  }
});

Deno.test("a retired skill goes; a retired workflow stays, since runs may use it", async () => {
  using project = new TestProject();
  await install(project, release("one"));
  const statuses = await install(project, sortPack({}));
  deepStrictEqual([statuses[SKILL], statuses[FLOW]], ["removed", "kept"]);
  ok(!project.exists(".claude/skills/plan"));
  await project.text("uninstall");
  deepStrictEqual(snapshot(project), {});
});

Deno.test("a live run sits out an upgrade but not an edit, and uninstall keeps runs and edits", async () => {
  using project = new TestProject({ "own.yaml": "nodes: [{ id: a, instruction: Own }]" });
  const pack = await loadPack();
  const [file] = Object.keys(pack.shared).filter((path) => /workflows\/[\w-]+\.yaml$/.test(path));
  await install(project, {
    ...pack,
    shared: { ...pack.shared, [file]: "nodes: [{ id: a, instruction: Old }]\n" },
  });
  for (const [slug, workflow] of [["live", file], ["finished", file], ["other", "own.yaml"]]) {
    await project.json("init", "--slug", slug, "--workflow", workflow);
  }
  await project.json("complete", "--slug", "finished", "--step", "a", "--outputs", "{}");

  deepStrictEqual((await project.json("install", "--dry-run", "--json")).needs_rebase, []);
  await install(project, {
    ...pack,
    shared: { ...pack.shared, [file]: "nodes: [{ id: b, instruction: B }]\n" },
  });
  match(await project.text("install"), /^Live run "live" goes on under the workflow that it began with/m);
  project.commit();
  using clone = new TestProject();
  clone.git("clone", "-q", project.root, ".");
  for (const folder of [project, clone]) {
    equal((await folder.json("next", "--slug", "live", "--peek")).step, "a");
    match((await folder.call(["doctor"])).stdout, /Readable runs: 3/);
  }

  const stock = clone.read(file);
  clone.write(file, stock.replace(/^name: .*/m, "name: mine"));
  equal((await clone.call(["next", "--slug", "live"])).code, 3);
  Deno.removeSync(project.path(".git"), { recursive: true });

  project.write(".claude/skills/maestro/SKILL.md", "mine");
  await project.text("uninstall");
  const left = Object.keys(snapshot(project)).filter((path) => !path.startsWith(".maestro/runs/"));
  deepStrictEqual(left, [".claude/skills/maestro/SKILL.md", "own.yaml"]);
  equal((await project.json("next", "--slug", "other")).action, "run_agent");
});

Deno.test("the merge bases are committed whole where a repository calls every file text", async () => {
  const own = "*.md -diff\n";
  using project = new TestProject({ ".gitattributes": "* text eol=lf\n", ".maestro/.gitattributes": own });
  await project.text("install", "claude-code", "--stack", "none");
  const path = ".maestro/install-base.gz";
  // Whether compressed bytes hold a line ending is chance.
  Deno.writeTextFileSync(project.path(path), "\r\n", { append: true });
  project.commit();
  equal(project.git("rev-parse", `HEAD:${path}`), project.git("hash-object", "--no-filters", path));
  await project.text("uninstall");
  equal(project.read(".maestro/.gitattributes"), own);
});
