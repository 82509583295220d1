// An older release is installed by giving the installer an older pack.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { readManifest } from "../../cli/install/manifest.ts";
import { loadPack, sortPack } from "../../cli/install/pack.ts";
import { reconcile } from "../../cli/install/reconcile.ts";
import { Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";
import { snapshot } from "./support.ts";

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
  ok(!project.exists(".claude/skills"));
  await project.text("uninstall");
  deepStrictEqual(snapshot(project), {});
});

Deno.test("an upgrade names the live runs that need rebase, and uninstall keeps runs and edits", async () => {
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

  deepStrictEqual((await project.json("install", "--dry-run", "--json")).needs_rebase, ["live"]);
  match(await project.text("install"), /maestro rebase --slug live/);
  equal((await project.call(["next", "--slug", "live"])).code, 3);

  project.write(".claude/skills/maestro/SKILL.md", "mine");
  await project.text("uninstall");
  const left = Object.keys(snapshot(project)).filter((path) => !path.startsWith(".maestro/runs/"));
  deepStrictEqual(left, [".claude/skills/maestro/SKILL.md", "own.yaml"]);
  equal((await project.json("next", "--slug", "other")).action, "run_agent");
});
