import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { COMMANDS } from "../../cli/commands.ts";
import { MAESTRO, TestProject } from "../support/cli.ts";
import { programs, snapshot } from "./support.ts";

const ALL = ["claude-code", "codex", "cursor"];
const SAFE = COMMANDS.filter((command) => command.safe).map((command) => command.name);
const OWN_FILES = {
  ".claude/settings.json":
    '\uFEFF{\r\n  // ours\r\n  "permissions": {\r\n    "allow": ["Bash(npm test)"]\r\n  }\r\n}\r\n',
  ".claude/agents/reviewer.md": "My own reviewer\n",
  ".claude/skills/deploy/SKILL.md": "My own skill\n",
  ".codex/config.toml": '# mine\nmodel = "gpt-5"\n',
  ".cursor/hooks.json": '{ "version": 1, "hooks": { "stop": [{ "command": "./mine.sh" }] } }\n',
  ".mcp.json": '{\n    "mcpServers": {\n        "db": { "command": "db" }\n    }\n}\n',
};

Deno.test("each harness gets skills, roles, hooks and rules in its own format", async () => {
  using project = new TestProject();
  await project.text("install", ...ALL, "--mcp", "--stack", "Go, react");
  const json = (path) => JSON.parse(project.read(path));
  const frontmatter = (path) => parseYaml(project.read(path).split("---\n")[1]);

  for (const folder of [".claude/skills", ".agents/skills"]) {
    for (
      const path of ["maestro/SKILL.md", "maestro/start.md", "go-testing/SKILL.md", "react-testing/SKILL.md"]
    ) {
      ok(project.exists(`${folder}/${path}`), path);
    }
    ok(!project.exists(`${folder}/rust-testing`));
  }
  ok(project.exists(".maestro/schemas/workflow.schema.json"));

  equal(frontmatter(".claude/agents/discussant.md").tools, "Read, Grep, Glob");
  ok(project.exists(".claude/agents/go-reviewer.md") && !project.exists(".claude/agents/rust-reviewer.md"));
  match(project.read(".maestro/agents/qa.md"), /^You test\./m);
  ok(!project.exists(".codex/agents"));
  deepStrictEqual(
    ["discussant", "general"].map((name) => frontmatter(`.cursor/agents/${name}.md`).readonly),
    [true, false],
  );

  for (const [name, path] of [["claude-code", ".claude/settings.json"], ["codex", ".codex/hooks.json"]]) {
    for (
      const event of ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStop", "Stop"]
    ) {
      match(JSON.stringify(json(path).hooks[event]), new RegExp(`maestro hook ${name};`));
    }
  }
  equal(json(".cursor/hooks.json").version, 1);
  match(json(".cursor/hooks.json").hooks.stop[0].command, /^maestro hook /);

  deepStrictEqual(json(".mcp.json").mcpServers.maestro, { command: "maestro", args: ["mcp"] });
  deepStrictEqual(parseToml(project.read(".codex/config.toml")).mcp_servers.maestro.args, ["mcp"]);
  equal(json(".cursor/mcp.json").mcpServers.maestro.type, "stdio");
});

Deno.test("allow rules name the safe verbs and nothing else", async () => {
  using project = new TestProject();
  await project.text("install", ...ALL);
  const allowed = (path) => JSON.parse(project.read(path)).permissions.allow;
  deepStrictEqual(
    allowed(".claude/settings.json"),
    ["Bash", "PowerShell"].flatMap((tool) => SAFE.map((verb) => `${tool}(maestro ${verb} *)`)),
  );
  deepStrictEqual([...new Set(allowed(".cursor/cli.json").map((rule) => /:([\w-]+)/.exec(rule)[1]))], SAFE);
  deepStrictEqual(project.read(".codex/rules/maestro.rules").match(/(?<="maestro", ")[\w-]+/g), SAFE);
  ok(SAFE.includes("next"));
  for (const verb of ["exec", "run", "install", "hook", "answer", "builtin"]) ok(!SAFE.includes(verb), verb);
  ok(!project.exists(".mcp.json"));
});

Deno.test("a second install changes nothing, and uninstall gives back every byte", async () => {
  using project = new TestProject(OWN_FILES);
  const before = snapshot(project);
  await project.text("install", ...ALL, "--mcp");
  const installed = snapshot(project);
  ok(parseJsonc(installed[".claude/settings.json"].slice(1)).permissions.allow.includes("Bash(npm test)"));
  equal(installed[".claude/agents/reviewer.md"], "My own reviewer\n");
  match(installed[".claude/agents/maestro-reviewer.md"], /name: maestro-reviewer/);

  const stamps = () => Object.keys(installed).map((path) => Deno.statSync(project.path(path)).ino);
  const stamped = stamps();
  await project.text("install");
  deepStrictEqual([snapshot(project), stamps()], [installed, stamped]);

  await project.text("uninstall");
  deepStrictEqual(snapshot(project), before);
  ok(!project.exists(".maestro") && !project.exists(".agents"));
});

Deno.test("a dry run reports what the real one does, and writes nothing", async () => {
  using project = new TestProject(OWN_FILES);
  for (const args of [["install", ...ALL, "--mcp"], ["uninstall"]]) {
    const before = snapshot(project);
    const planned = await project.json(...args, "--json", "--dry-run");
    deepStrictEqual(snapshot(project), before);
    deepStrictEqual(planned.changes, (await project.json(...args, "--json")).changes);
    ok(planned.changes.length > 20);
  }
});

Deno.test("one bad file is refused and reported, and the rest is installed", async () => {
  using outside = new TestProject();
  using project = new TestProject({
    ".claude/settings.json": '{\n  "a": oops\n}',
    ".maestro/agents/qa.md/x": "",
  });
  Deno.symlinkSync(outside.root, project.path(".cursor"));
  const { code, stdout } = await project.call(["install", ...ALL]);
  equal(code, 3);
  match(stdout, /failed +Cannot merge into ".claude\/settings.json": .* at line 2, column 8/);
  match(stdout, /failed +Cannot use ".maestro\/agents\/qa.md": it is a folder/);
  match(stdout, /failed +Cannot use ".cursor\/hooks.json": .*out of the project/);
  equal(project.read(".claude/settings.json"), '{\n  "a": oops\n}');
  deepStrictEqual(snapshot(outside), {});
  ok(project.exists(".claude/skills/maestro/SKILL.md") && project.exists(".codex/hooks.json"));
});

Deno.test("a private or linked settings file stays so", async () => {
  using project = new TestProject({ "shared/mcp.json": "{}\n" });
  Deno.chmodSync(project.path("shared/mcp.json"), 0o600);
  Deno.symlinkSync("shared/mcp.json", project.path(".mcp.json"));
  await project.text("install", "claude", "--mcp");
  match(project.read("shared/mcp.json"), /"maestro"/);
  equal(Deno.statSync(project.path("shared/mcp.json")).mode & 0o777, 0o600);
  ok(Deno.lstatSync(project.path(".mcp.json")).isSymlink);
});

Deno.test("removing one harness leaves the others whole, even where they share a folder", async () => {
  using project = new TestProject({ ".agents/skills/mine/SKILL.md": "x", ".claude/mine": "x" });
  Deno.symlinkSync("../.agents/skills", project.path(".claude/skills"));
  await project.text("install", "codex");
  const before = snapshot(project);
  await project.text("install", "claude-code", "cursor");
  await project.text("uninstall", "claude-code", "cursor");
  deepStrictEqual(snapshot(project), before);
});

Deno.test("harnesses and stacks are detected, and choices are remembered", async () => {
  using project = new TestProject({ "codebase/api/go.mod": "module api" });
  const install = async (path, ...args) => {
    const { code, stdout, stderr } = await new Deno.Command(MAESTRO[0], {
      args: [...MAESTRO.slice(1), "install", "--json", ...args],
      cwd: project.root,
      clearEnv: true,
      env: { PATH: path.root, HOME: Deno.env.get("HOME"), DENO_DIR: Deno.env.get("DENO_DIR") ?? "" },
    }).output();
    return code === 0 ? JSON.parse(new TextDecoder().decode(stdout)) : new TextDecoder().decode(stderr);
  };
  using bare = programs();
  using withCodex = programs({ codex: "exit 1" });
  match(await install(bare), /Cannot tell which harness[^]*maestro install claude-code/);

  project.write("CLAUDE.md", "Notes");
  const first = await install(withCodex, "--no-hooks");
  deepStrictEqual([first.harnesses, first.stacks], [["claude-code", "codex"], ["go"]]);
  ok(!project.exists(".codex/hooks.json"));

  project.write("Cargo.toml", "[package]");
  const second = await install(bare);
  deepStrictEqual([second.harnesses, second.stacks, second.hooks], [first.harnesses, ["go", "rust"], false]);

  await install(bare, "--stack", "python");
  deepStrictEqual((await install(bare)).stacks, ["python"]);
  ok(!project.exists(".claude/skills/go-testing"));
});

Deno.test("a repository of dotfiles does not get the home folder's settings changed", async () => {
  using home = new TestProject({ "notes/todo.txt": "x" }).commit();
  const DENO_DIR = Deno.env.get("DENO_DIR") ?? `${Deno.env.get("HOME")}/.cache/deno`;
  const options = { cwd: "notes", env: { HOME: home.root, DENO_DIR } };
  match((await home.call(["install", "codex"], options)).stderr, /it is your home folder/);
  deepStrictEqual(snapshot(home), { "notes/todo.txt": "x" });
  equal((await home.call(["--root", ".", "install", "codex"], options)).code, 0);
  ok(home.exists("notes/.codex/hooks.json"));
});

Deno.test("a mistyped name or a damaged record changes nothing", async () => {
  using project = new TestProject();
  const refusal = async (...args) => {
    const before = snapshot(project);
    const { code, stderr } = await project.call(args);
    deepStrictEqual(snapshot(project), before);
    return `${code} ${stderr}`;
  };
  match(await refusal("install", "cusror"), /^2 .*did you mean "cursor"/);
  match(await refusal("install", "codex", "--stack", "go,raect"), /^2 .*did you mean "react"/);
  match(await refusal("install", "codex", "--mcp", "--no-mcp"), /^2 .*both/);

  await project.text("install", "codex");
  const manifest = project.read(".maestro/install.json");
  project.write(
    ".maestro/install.json",
    manifest.replace(".agents/skills/maestro/SKILL.md", ".agents/../src/a.ts"),
  );
  match(await refusal("uninstall"), /^3 .*Cannot read ".maestro\/install.json"/);
  project.write(".maestro/install.json", '{"format": 3}');
  match(await refusal("install"), /^3 .*a newer Maestro wrote it/);
});

Deno.test("UTF-16 and an inline TOML table are refused with the cause, and left alone", async () => {
  const toml = 'mcp_servers = { db = { command = "db" } }\n';
  using project = new TestProject({ ".codex/config.toml": toml });
  Deno.writeFileSync(project.path(".mcp.json"), Uint8Array.of(0xFF, 0xFE, 0x7B, 0, 0x7D, 0));
  const { code, stdout } = await project.call(["install", "claude-code", "codex", "--mcp"]);
  match(stdout, /".mcp.json": it is not UTF-8 text. Save it as UTF-8/);
  match(stdout, /"mcp_servers" is written inline/);
  deepStrictEqual([code, project.read(".codex/config.toml")], [3, toml]);
});

Deno.test("every workflow that the lead's skill picks for a wish is one to start from, and has the input named", async () => {
  using project = new TestProject();
  await project.text("install", "claude-code", "--stack", "none");
  const rows = [...project.read(".claude/skills/maestro/SKILL.md").matchAll(/\| `(.+)` \| `(.+)` \|$/gm)];
  const listed = (await project.text("workflows")).match(/^[a-z-]+(?= )/gm);
  ok(rows.some(([, id]) => id === "quick-change"));
  for (const [, id, input] of rows) {
    ok(listed.includes(id), id);
    ok(input in parseYaml(project.read(`.maestro/workflows/${id}.yaml`)).inputs, id);
  }
});
