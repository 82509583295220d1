import { deepEqual, equal, match, ok } from "node:assert/strict";
import { Project } from "../../mod.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { MAESTRO } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { isRunning, projectWith, script, SPAWN_FAMILY, stateOf, until, untilExists } from "./support.ts";

async function served(project) {
  await project.json("init", "--slug", "job", "--workflow", "flow.json");
  return await project.json("next");
}

function execArgs({ step, token, argv }) {
  return ["exec", "--slug", "job", "--step", step, "--token", token, "--", ...argv];
}

/** Counts its runs in `runs`, then waits until the test writes `go`. */
const HELD = "echo x >> runs; touch ready; until [ -e go ]; do sleep 0.05; done";

Deno.test("exec runs the served command, records it and serves what follows", async () => {
  using project = projectWith([
    script("count", `echo noise >&2; echo '{"n": 2}'`, { next: "write" }),
    { id: "write", instruction: "Write" },
  ]);
  const next = await project.json(...execArgs(await served(project)));
  deepEqual([next.action, next.step], ["run_agent", "write"]);
  const { via, outputs } = stateOf(project).steps.count;
  deepEqual([via, outputs.n, outputs.exit_code], ["engine", 2, 0]);
  match(outputs.log, /^\.maestro\/local\/runs\/job\/logs\//);
  match(project.read(outputs.log), /noise/);
  project.commit();
  equal(project.git("ls-files", ".maestro/local"), "");
});

Deno.test("exec refuses another argv, an old token, a paused run and a step that is no script", async () => {
  using project = projectWith([script("a", "touch ran", { next: "b" }), { id: "b", instruction: "Write" }]);
  const action = await served(project);
  const refused = async (change, words) => {
    const { code, stderr } = await project.call(execArgs({ ...action, ...change }));
    equal(code, 4);
    match(stderr, words);
  };
  await refused({ argv: ["sh", "-c", "touch ran other"] }, /Use the served command/);
  await refused({ argv: [...action.argv, "more"] }, /Nothing was run/);
  await refused({ token: "t0old" }, /not that of the current attempt/);
  const driver = new Driver(new Project(project.root), "job");
  await driver.send({ type: "pause" });
  await refused({}, /not due/);
  equal(project.exists("ran"), false);
  await driver.send({ type: "unpause" });
  const next = await project.json(...execArgs(action));
  await refused({ step: "b", token: next.token }, /not a script/);
});

Deno.test("racing and repeated calls run an attempt once, and leave the run's lock free", async () => {
  using project = projectWith([script("a", HELD)]);
  const args = execArgs(await served(project));
  const racing = [project.json(...args), project.json(...args), project.json(...args)];
  await untilExists(project, "ready");
  await project.json("note", "--text", "written while the script runs");
  project.write("go", "");
  for (const { action } of [...await Promise.all(racing), await project.json(...args)]) equal(action, "done");
  equal(project.read("runs"), "x\n");
});

Deno.test("Ctrl-C ends the script's processes, and the same command then runs it again", async () => {
  using project = projectWith([script("a", `[ -e ready ] && exit; ${SPAWN_FAMILY}`)]);
  const args = execArgs(await served(project));
  const child = project.spawn(args);
  await child.stdin.close();
  await untilExists(project, "ready");
  child.kill("SIGINT");
  equal((await child.output()).code, 130);
  deepEqual(project.read("pids").trim().split("\n").map(isRunning), [false, false, false]);
  equal(stateOf(project).steps.a.attempts, 0);
  equal((await project.json(...args)).action, "done");
});

for (const pidNoted of [true, false]) {
  const when = pidNoted ? "after" : "before";
  Deno.test(`a script that outlives an exec killed ${when} noting its pid is not run again`, async () => {
    using project = projectWith([script("a", HELD, { timeout: 60 })]);
    const action = await served(project);
    const note = `.maestro/local/.git/store/runs/job/attempts/${action.token}.pid`;
    const child = project.spawn(execArgs(action));
    await child.stdin.close();
    await untilExists(project, "ready");
    await until(() => /\n\d+$/.test(project.read(note)));
    child.kill("SIGKILL");
    await child.output();
    const [written, leader] = project.read(note).split("\n");
    if (!pidNoted) project.write(note, `${written}\n`);

    const { code, stderr } = await project.call(execArgs(action));
    project.write("go", "");
    deepEqual([code, project.read("runs")], [4, "x\n"]);
    match(stderr, /still running as process \d+/);
    await until(() => !isRunning(leader));
    match((await project.json(...execArgs(action))).prompt, /killed while it ran/);
    equal(project.read("runs"), "x\n");
  });
}

Deno.test("a noted process id that is now another process's holds nothing up", async () => {
  using project = projectWith([script("a", "touch ran")]);
  const action = await served(project);
  const note = JSON.stringify({ format: 1, mark: "MAESTRO_TREE_gone", until: Date.now() + 600_000 });
  project.write(`.maestro/local/.git/store/runs/job/attempts/${action.token}.pid`, `${note}\n${Deno.pid}`);
  match((await project.json(...execArgs(action))).prompt, /killed while it ran/);
});

Deno.test("a result that a pause keeps out is recorded afterwards, without a second run", async () => {
  using project = projectWith([script("a", HELD)]);
  const args = execArgs(await served(project));
  const running = project.json(...args);
  await untilExists(project, "ready");
  await project.text("pause", "--at", "a");
  project.write("go", "");
  equal((await running).paused, true);
  await project.text("resume");
  deepEqual([(await project.json(...args)).action, project.read("runs")], ["done", "x\n"]);
});

Deno.test("a server that one exec starts still runs, and logs, after that call has ended", async () => {
  const server = "(until [ -e go ]; do sleep 0.05; done; echo out; echo err >&2; touch lived) &";
  using project = projectWith([script("a", server)]);
  await project.json(...execArgs(await served(project)));
  project.write("go", "");
  await untilExists(project, "lived");
  await until(() => project.read(stateOf(project).steps.a.outputs.log).length === "out\nerr\n".length);
});

Deno.test("a timeout records 124, and a launch failure 127", async () => {
  const cases = [
    [script("a", "sleep 600", { timeout: 1 }), 124, /Timed out/],
    [{ id: "a", type: "script", run: ["no-such-program-here"] }, 127, /no such program/],
    [script("a", "true", { cwd: "nowhere" }), 127, /Cannot start in "nowhere"/],
  ];
  for (const [node, code, words] of cases) {
    using project = projectWith([node]);
    const gate = await project.json(...execArgs(await served(project)));
    equal(stateOf(project).steps.a.outputs.exit_code, code);
    match(gate.prompt, words);
  }
});

Deno.test("a variable is expanded only at launch, and stays out of the ledger", async () => {
  using project = projectWith([script("a", "echo ${env.API_KEY} | tee got", { outputs: ["stdout"] })]);
  const action = await served(project);
  const { code } = await project.call(execArgs(action), { env: { API_KEY: "s3cret  $(id)" } });
  deepEqual([code, project.read("got")], [0, "s3cret  $(id)\n"]);
  project.commit();
  ok(!project.git("log", "-p", "--", ".maestro/runs").includes("s3cret"));
});

Deno.test("a skill's script gets its inputs, and a reduced environment", async () => {
  using project = projectWith([{ id: "a", type: "script", skill: "probe", stdin: { n: 1 } }], {
    ".claude/skills/probe/SKILL.md": "---\nname: probe\ndescription: Prints.\nentry_script: run.sh\n---\n",
    ".claude/skills/probe/run.sh": 'echo "$(cat) $MAESTRO_SKILL [$API_KEY]"',
  });
  await project.call(execArgs(await served(project)), { env: { API_KEY: "s3cret" } });
  equal(stateOf(project).steps.a.outputs.stdout, '{"n":1} probe []');
});

async function execConfined(project, action) {
  const git = project.path(".git");
  const args = ["--dev-bind", "/", "/", "--ro-bind", git, git, "--", ...MAESTRO, ...execArgs(action)];
  const { code, stdout, stderr } = await new Deno.Command("bwrap", { args, cwd: project.root }).output();
  return [code, new TextDecoder().decode(code ? stderr : stdout)];
}

testNeeding(
  "bubblewrap",
  findProgram("bwrap"),
  "a harness's sandbox runs no setup, and a command that fails there has not failed yet",
  async () => {
    const lines = (id, more) => ({ id, type: "script", ...more });
    using project = projectWith([
      lines("setup", { setup: "true", next: "passes" }),
      lines("passes", { setup: "${config.setup}", command: "true", next: "hindered" }),
      lines("hindered", { command: "git tag made", next: "isolated" }),
      script("isolated", "true", { isolate: "worktree" }),
    ]);
    project.write("maestro.config.yaml", 'setup: ""');
    project.commit();
    const setup = await served(project);
    const isOutside = async () => (await project.json("next", "--brief")).outside_sandbox;
    equal(await isOutside(), true);
    match((await execConfined(project, setup))[1], /Nothing was run.*outside that sandbox/);
    const passes = await project.json(...execArgs(setup));
    equal(await isOutside(), undefined);
    equal((await execConfined(project, passes))[0], 0);
    for (const step of ["hindered", "isolated"]) {
      const action = await project.json("next");
      match((await execConfined(project, action))[1], /failed inside the harness's sandbox/);
      await project.json(...execArgs(action));
      equal(stateOf(project).steps[step].status, "done");
    }
  },
);

testNeeding(
  "bubblewrap",
  findProgram("bwrap"),
  "where .git is read-only, exec leaves Maestro's own work to the next call",
  async () => {
    const build = { id: "build", instruction: "Build", isolate: "worktree", next: "check" };
    using project = projectWith([
      script("a", "true", { next: "build" }),
      build,
      script("check", "true", { sandbox: true }),
    ]).commit();
    const confined = (action) => execConfined(project, action);
    match(JSON.parse((await confined(await served(project)))[1]).hint, /maestro next/);
    equal((await project.json("next")).action, "run_agent");
    const check = await project.json("complete", "--step", "build");
    const [code, said] = await confined(check);
    equal(code, 3);
    match(said, /outside that sandbox/);
    equal((await project.json(...execArgs(check))).action, "done");
  },
);

Deno.test("clean removes the logs of a run once it has ended", async () => {
  using project = projectWith([script("a", "echo said", { next: "b" }), { id: "b", instruction: "Read" }]);
  await project.json(...execArgs(await served(project)));
  const { log } = stateOf(project).steps.a.outputs;
  await project.text("clean");
  await project.json("complete", "--step", "b");
  await project.text("clean", "--dry-run");
  ok(project.exists(log));
  match(await project.text("clean"), /Removed the logs of 1 ended run/);
  ok(!project.exists(log));
});
