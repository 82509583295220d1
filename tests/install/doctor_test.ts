import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { findProgram } from "../support/needs.ts";
import { programs, snapshot } from "./support.ts";

async function doctor(project, ...folders) {
  const PATH = folders.map((folder) => folder.root).join(":");
  const { code, stdout } = await project.call(["doctor"], { env: { PATH } });
  return { code, stdout, problems: stdout.match(/^problem .*/gm) ?? [] };
}

Deno.test("a fresh installation is healthy, and doctor changes nothing", async () => {
  using project = new TestProject();
  using path = programs();
  match((await doctor(project, path)).problems[0], /not installed/);
  await project.text("install", "claude-code", "codex", "cursor", "--mcp");
  const before = snapshot(project);
  const { code, problems } = await doctor(project, path);
  deepStrictEqual([code, problems, snapshot(project)], [0, [], before]);
});

Deno.test("another maestro earlier on PATH is named, and so is none at all", async () => {
  using project = new TestProject();
  using ours = programs();
  using theirs = programs({ maestro: "echo 2.0.10" });
  using none = programs({ maestro: null });
  await project.text("install", "codex");
  const { code, problems } = await doctor(project, theirs, ours);
  equal(code, 1);
  ok(problems[0].endsWith(`Another program named maestro comes first on PATH: ${theirs.path("maestro")}`));
  equal((await doctor(project, ours, theirs)).code, 0);
  match((await doctor(project, none)).problems[0], /No `maestro` is on PATH/);
});

Deno.test("every fault is explained in one pass", async () => {
  using project = new TestProject({ "own.yaml": "nodes: [{ id: a, instruction: One }]" }).commit();
  using path = programs();
  await project.text("install", "claude-code", "codex");
  for (const slug of ["halted", "damaged"]) {
    await project.json("init", "--slug", slug, "--workflow", "own.yaml");
  }
  project.write("own.yaml", "nodes: [{ id: a, instruction: Two }]");
  project.write(".maestro/local/.git/store/runs/damaged/journal.jsonl", "<<<<<<< HEAD\n{}\n");
  project.write(".maestro/workflows/bad.yaml", "nodes: [{ id: a, instruction: x, next: b }]");
  project.write("maestro.config.yaml", "a: [");
  project.write(".gitignore", ".maestro/\n");
  project.write(".claude/settings.json", "{}");
  project.write(".claude/settings.local.json", '{"permissions": {"allow": ["Bash(maestro:*)"]}}');
  project.write(".codex/rules/mine.rules", 'prefix_rule(pattern=["maestro"], decision="allow")');
  project.write(".codex/hooks.json", "{");
  Deno.removeSync(project.path(".claude/skills/maestro/SKILL.md"));

  const { code, stdout } = await doctor(project, path);
  equal(code, 1);
  for (
    const expected of [
      /Missing: .claude\/skills\/maestro\/SKILL.md\n +Run `maestro install`/,
      /Not what this version installs: .claude\/settings.json/,
      /Cannot merge into ".codex\/hooks.json"/,
      /settings.local.json allows every maestro command/,
      /mine.rules allows every maestro command/,
      /^problem .*maestro.config.yaml/m,
      /bad.yaml:1:\d+: /,
      /Run "halted" is halted: own.yaml/,
      /^problem .*runs\/damaged/m,
      /git ignores .maestro\/runs/,
    ]
  ) match(stdout, expected);
});

Deno.test("a settings file that its harness would ignore is named by install and by doctor", async () => {
  using project = new TestProject({
    ".claude/settings.json": '// Ours.\n{ "permissions": { "deny": ["Bash(maestro *)"] } }',
    ".codex/hooks.json": "\uFEFF{}\r\n",
    ".mcp.json": "\uFEFF{}\r\n",
  });
  using path = programs();
  const ignored = [
    "Claude Code ignores all of .claude/settings.json while it has comments or trailing commas",
    "Codex ignores all of .codex/hooks.json while it has a byte order mark",
  ];
  const { code, stderr } = await project.call(["install", "claude-code", "codex", "--mcp"]);
  deepStrictEqual([code, stderr.match(/(?<=^warning: ).*(?=, Maestro's)/gm)], [0, ignored]);
  deepStrictEqual(
    (await doctor(project, path)).problems.map((line) => line.replace(/^problem +/, "")),
    [...ignored, ".claude/settings.json denies every maestro command"],
  );
});

Deno.test("a run whose workflow was uninstalled is told to restore it, not to rebase", async () => {
  using project = new TestProject();
  using path = programs();
  await project.text("install", "codex");
  await project.json("init", "--slug", "q", "--workflow", "quick-change", "--input", "change=x");
  await project.text("uninstall");
  match((await doctor(project, path)).stdout, /"q" is halted: it cannot find .*quick-change.*\n +Restore/);
  await project.text("install", "codex");
  deepStrictEqual((await doctor(project, path)).problems, []);
});

Deno.test("a repository of another user's, and AppArmor's hold on the sandbox, get advice of their own", async () => {
  using project = new TestProject().commit();
  using path = programs({
    git: `GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 exec ${
      findProgram("git")
    } "$@"`,
    bwrap: "exit 1",
    cat: "echo 1",
  });
  const { stdout } = await doctor(project, path);
  match(stdout, /another user owns it\n.*safe\.directory /);
  if (Deno.build.os === "linux") match(stdout, /bwrap cannot start.*\n.*bwrap-userns-restrict/);
});
