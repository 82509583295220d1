// What keeps an installation out of Codex's and Gemini's requests, through upgrades and uninstalls.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { digest } from "../../engine/base/digest.ts";
import { TestProject } from "../support/cli.ts";
import { snapshot } from "./support.ts";

const role = (name) => `name = "${name}"\ndescription = "Old"\ndeveloper_instructions = "Old"\n`;

Deno.test("an upgrade moves Codex's roles to the prompts, but for one that was edited or is the user's own", async () => {
  using project = new TestProject();
  await project.text("install", "codex", "--stack", "none");
  const manifest = JSON.parse(project.read(".maestro/install.json"));
  for (const name of ["qa", "planner"]) {
    project.write(`.codex/agents/${name}.toml`, role(name));
    manifest.files[`.codex/agents/${name}.toml`] = digest(role(name));
  }
  project.write(".maestro/install.json", JSON.stringify(manifest));
  project.write(".codex/agents/qa.toml", `${role("qa")}model = "mine"\n`);
  project.write(".codex/agents/mine.toml", role("reviewer"));

  await project.text("install");
  const upgraded = snapshot(project);
  const has = (path) => path in upgraded;
  deepStrictEqual(
    [".codex/agents/planner.toml", ".maestro/agents/qa.md", ".maestro/agents/reviewer.md"].filter(has),
    [],
  );
  ok([".maestro/agents/planner.md", ".maestro/agents/maestro-reviewer.md"].every(has));
  match(upgraded[".codex/agents/qa.toml"], /model = "mine"/);
  await project.text("install");
  deepStrictEqual(snapshot(project), upgraded);

  await project.text("uninstall");
  deepStrictEqual(Object.keys(snapshot(project)), [".codex/agents/mine.toml", ".codex/agents/qa.toml"]);
});

Deno.test("Gemini's ignore files follow what is installed, and leave the user's lines and skills alone", async () => {
  using project = new TestProject({ ".geminiignore": "secret/\r\n" });
  const before = snapshot(project);
  const lines = () => project.read(".geminiignore").split("\r\n");
  await project.text("install", "gemini", "claude-code", "--stack", "none");
  ok(["secret/", "/.agents/skills/", "/.claude/skills/"].every((line) => lines().includes(line)));

  project.write(".agents/skills/deploy/SKILL.md", "Mine\n");
  await project.text("uninstall", "claude-code");
  ok(lines().includes("/.agents/skills/repo-review/"));
  deepStrictEqual(lines().filter((line) => /skills\/$|deploy|\.claude/.test(line)), []);

  const settings = JSON.parse(project.read(".gemini/settings.json"));
  settings.context.fileFiltering.respectGitIgnore = false;
  const stock = project.read(".gemini/settings.json");
  project.write(".gemini/settings.json", JSON.stringify(settings));
  await project.text("install");
  equal(project.read(".geminiignore"), "secret/\r\n");

  project.write(".gemini/settings.json", stock);
  await project.text("install");
  await project.text("uninstall");
  deepStrictEqual(snapshot(project), { ...before, ".agents/skills/deploy/SKILL.md": "Mine\n" });
});
