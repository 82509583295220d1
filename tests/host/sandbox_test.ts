import { deepEqual, equal, match, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { projectWith, script, stateOf, untilExists } from "./support.ts";

const RUN = ["run", "flow.json", "--slug", "job"];
const test = (name, fn) => testNeeding("bubblewrap", findProgram("bwrap"), name, fn);
const step = (text, more = {}) => script("a", text, { sandbox: true, outputs: ["stdout"], ...more });
const printed = (project) => stateOf(project).steps.a.outputs.stdout;
const names = (project, folder = ".") =>
  Array.from(Deno.readDirSync(project.path(folder)), ({ name }) => name).sort();

test("a sandboxed step computes in the workspace, and leaves nothing else behind", async () => {
  const text = 'mkdir out; sort in.txt > $TMPDIR/x; mv $TMPDIR/x out/; rm in.txt; echo "$(cat) $MINE"';
  using project = projectWith([step(text, { stdin: "fed", env: { MINE: "set" } })], { "in.txt": "b\na\n" });
  await project.text(...RUN);
  deepEqual([project.read("out/x"), printed(project)], ["a\nb\n", "fed set"]);
  deepEqual(names(project), [".maestro", "flow.json", "out"]);
});

test("it sees no secret that the same step sees without a sandbox", async () => {
  using home = new TestProject({ key: "secret-in-home\n" });
  const text = `env; cat '${home.path("key")}' link .maestro/local/old.log; true`;
  for (const sandbox of [false, true]) {
    using project = projectWith([step(text, { sandbox })], { ".maestro/local/old.log": "secret-in-log\n" });
    Deno.symlinkSync(home.path("key"), project.path("link"));
    equal(
      (await project.call(RUN, { env: { HOME: home.root, DENO_DIR: await denoDir(), KEY: "secret-in-env" } }))
        .code,
      0,
    );
    equal(printed(project).match(/secret-in-/g)?.length ?? 0, sandbox ? 0 : 4);
  }
});

/** Deno's cache, which it would otherwise look for in the changed HOME. */
async function denoDir() {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}

test("it cannot reach the test's own loopback server", async () => {
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response());
  const run = [
    "bash",
    "-c",
    `if : 3<>/dev/tcp/127.0.0.1/${server.addr.port}; then echo reached; else echo cut off; fi`,
  ];
  for (const sandbox of [false, true]) {
    using project = projectWith([step("", { run, sandbox })]);
    await project.text(...RUN);
    equal(printed(project), sandbox ? "cut off" : "reached");
  }
});

test("it cannot write outside the workspace, directly or through a link", async () => {
  using outside = new TestProject({ "kept.txt": "kept" });
  using project = projectWith([step(`echo x > '${outside.path("kept.txt")}'; echo x > link/new.txt; true`)]);
  Deno.symlinkSync(outside.root, project.path("link"));
  await project.text(...RUN);
  deepEqual([names(outside), outside.read("kept.txt")], [["kept.txt"], "kept"]);
});

test("it cannot write the files of git, a harness or Maestro, whether or not they exist", async () => {
  const existing = [
    ".git/config",
    ".claude/settings.json",
    "code/api/.git/config",
    "AGENTS.md",
    "shared/rules.md",
  ];
  const absent = [
    ".git/hooks/pre-commit",
    ".codex/hooks.json",
    ".workflows/new.json",
    ".mcp.json",
    "maestro.config.yaml",
  ];
  const targets = [
    ...existing,
    ...absent,
    ".maestro/runs/job/state.yaml",
    ".maestro/local/.git/store/runs/job/journal.jsonl",
  ];
  const text =
    `for f in ${targets.join(" ")}; do mkdir -p $(dirname $f); (echo '# x' >> $f) && echo wrote $f; done; ` +
    "mv code moved && echo moved; echo tried";
  using project = projectWith([step(text)], {
    ".claude/settings.json": "{}",
    "AGENTS.md": "a",
    "shared/rules.md": "r",
    "code/api/a": "",
  });
  Deno.symlinkSync("shared/rules.md", project.path("CLAUDE.md"));
  project.commit("code/api").commit();
  const before = existing.map((path) => project.read(path));
  await project.text(...RUN);
  equal(printed(project), "tried");
  deepEqual(existing.map((path) => project.read(path)), before);
  deepEqual(absent.filter((path) => project.exists(path)), []);
});

test("a protected name made deeper down, or a replaced link, fails the step and is named", async () => {
  using project = projectWith([step("mkdir -p new/.git; rm CLAUDE.md; echo mine > CLAUDE.md")], {
    "AGENTS.md": "ours",
  });
  Deno.symlinkSync("AGENTS.md", project.path("CLAUDE.md"));
  const { code, stdout } = await project.call(RUN);
  equal(code, 1);
  match(stdout, /may not write "CLAUDE.md", "new\/.git"/);
  equal(project.read("AGENTS.md"), "ours");
});

test("what a person makes while a step runs stays as they made it", async () => {
  using project = projectWith([step("touch ready; until [ -e go ]; do sleep 0.05; done")]);
  const running = project.call(RUN);
  await untilExists(project, "ready");
  const theirs = ["api/.git/HEAD", "CLAUDE.md", "docs/AGENTS.md", ".claude/settings.json"];
  for (const path of [...theirs, "go"]) project.write(path, "mine");
  await running;
  deepEqual(theirs.map((path) => project.read(path)), theirs.map(() => "mine"));
});

test("protection outlasts an overlapping step of another run", async () => {
  const text = "touch ${run.slug}; until [ -e long ] && [ -e short ]; do sleep 0.05; done; " +
    "[ ${run.slug} = short ] && exit; until [ -e go ]; do sleep 0.05; done; mkdir -p .claude/x || echo refused";
  using project = projectWith([step(text, { timeout: 60 })]);
  const long = project.text("run", "flow.json", "--slug", "long");
  await project.text("run", "flow.json", "--slug", "short");
  project.write("go", "");
  await long;
  equal(stateOf(project, "long").steps.a.outputs.stdout, "refused");
  equal(project.exists(".claude"), false);
});

test("a serving call runs a short sandboxed step itself", async () => {
  using project = projectWith([step("echo $HOME", { timeout: 30 })]);
  await project.json("init", "--slug", "job", "--workflow", "flow.json");
  const { action, auto_scripts } = await project.json("next");
  deepEqual([action, auto_scripts[0].step, printed(project)], ["done", "a", "/tmp"]);
});

test("it cannot start outside the project", async () => {
  using outside = new TestProject();
  using project = projectWith([step("touch ran", { cwd: "link" })]);
  Deno.symlinkSync(outside.root, project.path("link"));
  match((await project.call(RUN)).stdout, /cannot start outside the project/);
  equal(outside.exists("ran"), false);
});

test("without a sandbox it refuses, and takes no bwrap from the project", async () => {
  using empty = new TestProject();
  using project = projectWith([step("", { run: ["/bin/sh", "-c", ": > ran"] })], {
    "bin/bwrap": "#!/bin/sh\n: > ran\n",
  });
  Deno.chmodSync(project.path("bin/bwrap"), 0o755);
  const { stdout } = await project.call(RUN, { env: { PATH: `${project.path("bin")}:${empty.root}` } });
  match(stdout, /never runs without a sandbox; install bubblewrap/);
  equal(stateOf(project).steps.a.outputs.exit_code, 127);
  ok(!project.exists("ran"));
});

test("a serving call that is stopped still takes its placeholders away", async () => {
  using project = projectWith([step("touch ready; sleep 600", { timeout: 60 })]);
  await project.json("init", "--slug", "job", "--workflow", "flow.json");
  const child = project.spawn(["next"]);
  await child.stdin.close();
  await untilExists(project, "ready");
  child.kill("SIGTERM");
  equal((await child.output()).signal, "SIGTERM");
  deepEqual(names(project), [".maestro", "flow.json", "ready"]);
});

test("in a worktree it writes there, and not in the project", async () => {
  const text = "echo x > made; echo x > ../../../../made; echo x > .git; git status --porcelain";
  const build = { id: "build", instruction: "Build", isolate: "worktree", next: "a" };
  using project = projectWith([build, step(text, { cwd: "${steps.build.worktree}" })]).commit();
  await project.json("init", "--slug", "job", "--workflow", "flow.json");
  await project.json("next");
  await project.json("complete", "--step", "build");
  await project.text(...RUN);
  match(printed(project), /^\?\? made$/m);
  equal(project.exists("made"), false);
});

test("credentials kept in the project are empty to it, from a worktree too, and git still works", async () => {
  const secrets = [
    ".env",
    ".claude/settings.local.json",
    ".agents/skills/s/.env",
    "api/.aws/credentials",
    ".npmrc",
  ];
  const text = `cd "$TOP"; cat ${secrets.join(" ")} .git/config; touch .agents/skills/s/new 2> /dev/null
    cd - > /dev/null; git log --format=%s`;
  const build = { id: "build", instruction: "Build", isolate: "worktree", next: "a" };
  for (const cwd of [".", "${steps.build.worktree}"]) {
    for (const sandbox of [false, true]) {
      using project = new TestProject({ ".gitignore": secrets.join("\n") });
      const nodes = [build, step(text, { cwd, sandbox, env: { TOP: project.root } })];
      project.write("flow.json", JSON.stringify({ nodes }));
      project.commit().git("config", "http.extraheader", "hush");
      Deno.symlinkSync("registry.conf", project.path(".npmrc"));
      for (const path of secrets) project.write(path, "hush\n");
      await project.json("init", "--slug", "job", "--workflow", "flow.json");
      await project.json("next");
      await project.json("complete", "--step", "build");
      await project.text("run", "--slug", "job");
      equal(printed(project).match(/hush/g)?.length ?? 0, sandbox ? 0 : secrets.length + 1);
      match(printed(project), /Snapshot$/);
      equal(project.exists(".agents/skills/s/new"), !sandbox);
    }
  }
});
