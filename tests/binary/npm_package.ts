// Installing as a user does, on any system. It needs the npm registry, so only `deno task test:package` runs it.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { delimiter } from "node:path";
import { pathToFileURL } from "node:url";
import { dirname, join } from "pathe";
import manifest from "../../deno.json" with { type: "json" };
import { findProgram } from "../../cli/install/programs.ts";
import { ENTRY, REPO, TestProject } from "../support/cli.ts";

const WINDOWS = Deno.build.os === "windows";

async function run(cwd, PATH, program, args, stdin = "") {
  // npm would look for its shell on PATH.
  const env = { PATH, NO_COLOR: "1", ...!WINDOWS && { npm_config_script_shell: "/bin/sh" } };
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" };
  const child = new Deno.Command(program, { args, cwd, env, ...pipes }).spawn();
  await new Response(stdin).body.pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  const printed = new TextDecoder().decode(stdout);
  equal(code, 0, `${program} ${args.join(" ")}: ${printed}${new TextDecoder().decode(stderr)}`);
  return printed;
}

/** A PATH with these programs. On Windows, where a link needs rights, it has their neighbours too. */
async function pathWith(home, ...names) {
  const paths = await Promise.all(names.map(findProgram));
  if (WINDOWS) return paths.map(dirname).join(delimiter);
  const folder = home.path(names.join("-"));
  Deno.mkdirSync(folder);
  for (const [index, name] of names.entries()) Deno.symlinkSync(paths[index], join(folder, name));
  return folder;
}

const FLOW = `nodes:
  - { id: git, type: script, run: [git, --version], next: write }
  - { id: write, instruction: Write, outputs: [title], next: test }
  - { id: test, type: script, isolate: worktree, inputs: { commit: HEAD }, run: [sh, -c, 'test -s "$0"', flow.yaml] }
`;

/** Uses the installed command with nothing else on PATH but git: no Node, npm, Deno or shell. */
async function useCommand(home) {
  using project = new TestProject({ "flow.yaml": FLOW, "below/keep": "" }).commit();
  const PATH = [home.path("bin"), await pathWith(home, "git")].join(delimiter);
  const maestro = (words, stdin) => run(project.path("below"), PATH, "maestro", words.split(" "), stdin);
  equal((await maestro("--version")).trim(), `maestro ${manifest.version}`);
  await maestro("install claude-code --stack none");
  await maestro("init --slug s --workflow ../flow.yaml");
  const exec = async (served) => {
    const { step, token, argv } = JSON.parse(served);
    return await run(project.root, PATH, "maestro", [
      "exec",
      "--step",
      step,
      "--token",
      token,
      "--",
      ...argv,
    ]);
  };
  equal(JSON.parse(await exec(await maestro("next"))).step, "write");
  const tool_input = { file_path: project.path(".maestro/runs/s/state.yaml") };
  const event = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    cwd: project.root,
    tool_name: "Edit",
    tool_input,
  };
  match(await maestro("hook claude-code", JSON.stringify(event)), /"deny"/);
  const served = await maestro("complete --step write --outputs-file -", '{"title": "T"}');
  equal(JSON.parse(await exec(served)).action, "done");
}

const PROGRAM = `import { compile, BUILTINS, driveRun, initRun, Project } from "${manifest.name}";

const project = new Project(Deno.makeTempDirSync({ dir: "." }));
project.files.write("a.yaml", 'nodes: [{ id: a, instruction: Count, outputs: [n] }]\\noutputs: { n: "\${steps.a.outputs.n}" }');
const { driver } = await initRun(project, { slug: "s", workflow: "a.yaml" });
const ending = await driveRun(driver, { agent: () => ({ outputs: { n: 3 } }) });
const { problems } = compile("b.yaml", { read: () => "nodes: 1", list: () => [], builtins: BUILTINS });
// @ts-expect-error: The types are real ones, and not \`any\`.
problems[0].nothing;
console.log(JSON.stringify([ending, problems.length]));
`;

Deno.test("the tarball installs with no scripts, and gives the command and the typed library", async () => {
  using home = new TestProject({ "app/package.json": '{ "type": "module" }', "app/use.ts": PROGRAM });
  const reuse = existsSync(ENTRY) ? ["--entry", ENTRY] : [];
  const packed = await run(REPO, Deno.env.get("PATH"), Deno.execPath(), [
    "task",
    "pack",
    "--out",
    home.root,
    ...reuse,
  ]);
  const [app, PATH] = [home.path("app"), await pathWith(home, "node", "npm", "npx", "git")];
  await run(app, PATH, "npm", ["install", "--ignore-scripts", "--no-audit", /Packed (.*)/.exec(packed)[1]]);
  ok(!home.exists("app/node_modules/.bin/maestro"), "a hook would go through Node");
  match(await run(app, PATH, "npx", ["--offline", manifest.name, "--dir", home.path("bin")]), /^Installed /);

  const printed = await run(app, PATH, "npx", ["--offline", "deno", "run", "-A", "--check=all", "use.ts"]);
  deepStrictEqual(JSON.parse(printed), [{ status: "done", outputs: { n: 3 } }, 1]);

  rmSync(app, { recursive: true });
  await useCommand(home);
});

Deno.test("a clone installs the command with only Node and git", async () => {
  using home = new TestProject();
  const PATH = await pathWith(home, "node", "npm", "npx", "git");
  await run(home.root, PATH, "git", ["clone", "-q", "--depth=1", pathToFileURL(REPO).href, "clone"]);
  const task = ["task", "install", "--dir", home.path("bin"), ...WINDOWS ? [] : ["--script"]];
  await run(home.path("clone"), PATH, "npx", [
    "-y",
    "--ignore-scripts",
    `deno@${Deno.version.deno}`,
    ...task,
  ]);
  rmSync(home.path("clone"), { recursive: true });
  await useCommand(home);
});
