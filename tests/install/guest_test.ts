// An install breaks none of the project's tools, and takes over none of its files.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import * as prettier from "prettier";
import { loadPack } from "../../cli/install/pack.ts";
import { Project } from "../../mod.ts";
import { stackSkills } from "../../workflows/builtins/delivery/specialists.ts";
import { TestProject } from "../support/cli.ts";
import { snapshot } from "./support.ts";
import { installRelease, skillText } from "./team_pack_support.ts";

const STYLE = { useTabs: true, singleQuote: true, printWidth: 60, proseWrap: "always" };

/** The files that prettier would change, with their new text. */
async function reformatted(project) {
  const changed = {};
  for (const [path, text] of Object.entries(snapshot(project))) {
    const info = await prettier.getFileInfo(project.path(path), {
      ignorePath: project.path(".prettierignore"),
    });
    const pretty = info.ignored || !info.inferredParser
      ? text
      : await prettier.format(text, { ...STYLE, filepath: path });
    if (pretty !== text) changed[path] = pretty;
  }
  return changed;
}

Deno.test("prettier and deno fmt still pass, and uninstall gives back their settings", async () => {
  for (
    const own of [{ ".prettierrc": "{}\n" }, { ".prettierignore": "dist" }, {
      "package.json": '{\n\t"prettier": {}\n}\n',
    }]
  ) {
    using project = new TestProject(own);
    await project.text("install", "claude-code", "codex", "cursor", "--mcp", "--stack", "all");
    deepEqual(Object.keys(await reformatted(project)), []);
    await project.text("uninstall");
    deepEqual(snapshot(project), own);
  }
  const own = {
    "deno.json": '{\n  "fmt": {\n    "lineWidth": 70\n  }\n}\n',
    "biome.json": "{}\n",
    "dprint.json": "{}\n",
  };
  using project = new TestProject(own);
  await project.text("install", "claude-code", "cursor", "--mcp");
  const { code, stderr } = new Deno.Command(Deno.execPath(), { args: ["fmt", "--check"], cwd: project.root })
    .outputSync();
  equal(code, 0, new TextDecoder().decode(stderr));
  deepEqual(JSON.parse(project.read("biome.json")).files.includes.slice(0, 2), ["**", "!.agents/skills"]);
  ok(JSON.parse(project.read("dprint.json")).excludes.includes(".maestro"));
  ok(!project.exists(".prettierignore"));
  await project.text("uninstall");
  deepEqual(snapshot(project), own);
});

Deno.test("a formatter does not trip over the entries in its own settings", async () => {
  const own = { "deno.json": '{ "fmt": { "exclude": ["dist"] } }\n', "biome.json": "{}\n" };
  using project = new TestProject(own);
  await project.text("install", "claude-code");
  const { code, stderr } = new Deno.Command(Deno.execPath(), { args: ["fmt", "--check"], cwd: project.root })
    .outputSync();
  equal(code, 0, new TextDecoder().decode(stderr));
  deepEqual(JSON.parse(project.read("biome.json")).overrides, [
    { includes: ["biome.json"], formatter: { enabled: false } },
  ]);
  await project.text("uninstall");
  deepEqual(snapshot(project), own);
});

Deno.test("Markdown, YAML and JSON that a formatter has been over do not count as edited", async () => {
  using project = new TestProject();
  const stock = await loadPack();
  await installRelease(project, stock);
  const changed = await reformatted(project);
  ok(Object.keys(changed).length > 20);
  for (const [path, text] of Object.entries(changed)) project.write(path, text);

  const rewritten = (files) =>
    Object.fromEntries(Object.keys(files).map((path) => [path, `# New ${path}\n`]));
  const skills = stock.skills.map((skill) => ({ ...skill, files: rewritten(skill.files) }));
  const { changes } = await installRelease(project, { ...stock, skills, shared: rewritten(stock.shared) });
  deepEqual(changes.filter(({ path, note }) => note && /\.(?:md|yaml|json)$/.test(path)), []);
});

Deno.test("an older Maestro leaves a newer install alone", async () => {
  using project = new TestProject();
  await project.text("install", "claude-code", "codex");
  const manifest = JSON.parse(project.read(".maestro/install.json"));
  for (const newer of [{ version: "0.10.0" }, { version: "9.0.0", format: 3 }]) {
    project.write(".maestro/install.json", JSON.stringify({ ...manifest, ...newer }));
    const before = snapshot(project);
    for (const args of [["install"], ["install", "--force"], ["uninstall", "codex"]]) {
      const { code, stderr } = await project.call(args);
      deepEqual([code, stderr.includes(newer.version)], [3, true]);
    }
    deepEqual(snapshot(project), before);
  }
});

Deno.test("the user's own skill and role stay theirs, and the pack uses its own under other names", async () => {
  const own = {
    ".claude/agents/reviewer.md": "Mine\n",
    ".agents/skills/plan/SKILL.md": skillText("plan", "Mine"),
  };
  const flow =
    'inputs: { role: { default: reviewer } }\nnodes: [{ id: a, instruction: A, skill: plan, agent: "${inputs.role}" }]\n';
  using project = new TestProject({ ...own, ".maestro/workflows/mine.yaml": flow });
  const stock = await loadPack();
  const shared = { ".maestro/workflows/stock.yaml": flow, ".maestro/workflows/overlaid.yaml": flow };
  await installRelease(project, { ...stock, shared });
  project.write(".maestro/overlays/a.yaml", "extends: overlaid\nedits: [{ step: a, set: { skill: plan } }]");
  const used = async (workflow) => {
    await project.json("init", "--slug", workflow, "--workflow", workflow);
    const { skill, agent_type } = await project.json("next", "--slug", workflow);
    return [skill, agent_type];
  };
  deepEqual(await used("stock"), ["maestro-plan", "maestro-reviewer"]);
  deepEqual(await used("mine"), ["plan", "reviewer"]);
  deepEqual(await used("overlaid"), ["plan", "maestro-reviewer"]);
  match(project.read(".claude/skills/maestro-plan/SKILL.md"), /^name: maestro-plan$/m);
  ok(!project.exists(".claude/skills/plan"));

  match(
    await project.text("install", "--force", "--no-check"),
    /reviewer\.md \(it is your own; the pack uses its "maestro-reviewer"\)/,
  );
  for (const [path, text] of Object.entries(own)) equal(project.read(path), text);
  equal((await project.json("validate", "quick-change")).errors, 0);
});

Deno.test("steps are given the stock stack skill, not the user's own of that name", async () => {
  using project = new TestProject({
    "go.mod": "module a\n",
    ".claude/skills/go-testing/SKILL.md": skillText("go-testing", "Mine"),
  });
  await project.text("install", "claude-code");
  const given = stackSkills(new Project(project.root).files, ".");
  deepEqual(given.filter((path) => path.includes("testing")), [".claude/skills/maestro-go-testing/SKILL.md"]);
});

Deno.test("a role is the user's own by the name that it declares, whatever its file is called", async () => {
  using project = new TestProject({ ".claude/agents/ours.md": skillText("reviewer", "Mine") });
  await project.text("install", "claude-code", "--stack", "none");
  ok(project.exists(".claude/agents/maestro-reviewer.md") && !project.exists(".claude/agents/reviewer.md"));
});

Deno.test("a shared ledger is folded in pull requests, yet its text is in the patches that scanners read", async () => {
  using project = new TestProject({
    "main.yaml": "inputs: { note: {} }\nnodes: [{ id: a, instruction: Work }]",
  });
  await project.text("install", "claude-code", "--stack", "none");
  await project.text("init", "--slug", "demo", "--workflow", "main.yaml", "--input", "note=tangerine");
  const ledger = ".maestro/runs/demo/ledger";
  match(project.commit().git("log", "-p", "--", ledger), /^\+.*tangerine/m);
  match(project.git("check-attr", "linguist-generated", `${ledger}/any.json`), /: set$/);
});
