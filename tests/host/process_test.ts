import { deepEqual, equal, ok, rejects } from "node:assert/strict";
import { behindRelay } from "../../engine/host/background_output.ts";
import { KEPT_LOG_BYTES, MAX_LOG_BYTES } from "../../engine/host/log_file.ts";
import { runProcess } from "../../engine/host/process.ts";
import { TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { isRunning, SPAWN_FAMILY, until, untilExists } from "./support.ts";

function run(project, script, more = {}) {
  const { root } = project;
  return runProcess({
    root,
    cwd: root,
    log: project.path("logs/step.log"),
    argv: ["sh", "-c", script],
    ...more,
  });
}

Deno.test("both streams reach the log, and the exit code is the program's", async () => {
  using project = new TestProject();
  const result = await run(project, 'cat; echo "$A" >&2; exit 3', { stdin: "é\n", env: { A: "warned" } });
  deepEqual(result, { exitCode: 3, stdout: "é\n", stderr: "warned\n", reason: undefined });
  deepEqual(project.read("logs/step.log").split("\n").sort(), ["", "warned", "é"]);
});

Deno.test("a program that cannot start records 127", async () => {
  using project = new TestProject({ "plain.txt": "" });
  const missing = await run(project, "", { argv: ["no-such-program-here"] });
  deepEqual([missing.exitCode, missing.reason], [
    127,
    'Cannot start "no-such-program-here": no such program',
  ]);
  const denied = await run(project, "", { argv: ["./plain.txt"] });
  equal(denied.exitCode, 127);
  ok(!denied.reason.includes(project.root));
});

Deno.test("a timeout records 124 and ends every descendant", async () => {
  using project = new TestProject();
  const result = await run(project, SPAWN_FAMILY, { timeout: 1.5 });
  deepEqual([result.exitCode, result.reason], [124, "Timed out after 1.5 s"]);
  const pids = project.read("pids").trim().split("\n");
  deepEqual(pids.map(isRunning), [false, false, false]);
});

testNeeding(
  "setsid",
  findProgram("setsid"),
  "a timeout ends a daemon too, and no other script's",
  async () => {
    using project = new TestProject();
    const daemon = "(setsid sleep 600 & echo $!)";
    const other = (await run(project, daemon)).stdout.trim();
    const own = (await run(project, `${daemon}; sleep 600`, { timeout: 1 })).stdout.trim();
    const running = [own, other].map(isRunning);
    Deno.kill(Number(other));
    ok(own);
    deepEqual(running, [false, true]);
  },
);

Deno.test("an abort ends even a program that ignores SIGTERM, and gives no result", async () => {
  using project = new TestProject();
  const controller = new AbortController();
  const running = run(project, `trap '' TERM; ${SPAWN_FAMILY}`, { signal: controller.signal });
  await untilExists(project, "ready");
  controller.abort();
  await rejects(running, { name: "AbortError" });
  deepEqual(project.read("pids").trim().split("\n").map(isRunning), [false, false, false]);
});

Deno.test("a log has a cap and keeps its end, and stdout says that it is cut", async () => {
  using project = new TestProject();
  const { stdout, stdoutFlaw } = await run(project, "yes 0123456789 | head -c 40000000; printf END");
  const log = project.read("logs/step.log");
  ok(log.length > KEPT_LOG_BYTES && log.length <= MAX_LOG_BYTES);
  ok(log.startsWith("[Earlier output was dropped"));
  equal(stdoutFlaw, "cut");
  for (const text of [log, stdout]) ok(/^\d*\n(?:0123456789\n)+\d*END$/.test(text.slice(-100_000)));
});

/** Waits for `go`, floods both streams, and says in `lived` that it got to its end. */
const SERVER =
  "(until [ -e go ]; do sleep 0.05; done; yes | head -c 40000000 && echo last >&2 && touch lived) &";

for (const relayed of [false, true]) {
  testNeeding(
    "bash",
    findProgram("bash"),
    `what a script leaves running can go on printing, into a capped log${relayed ? ", behind a relay" : ""}`,
    async () => {
      using project = new TestProject();
      const argv = ["sh", "-c", SERVER];
      await run(project, "", { argv: relayed ? behindRelay(argv, project.path("logs/step.log")) : argv });
      project.write("go", "");
      await untilExists(project, "lived");
      await until(() =>
        !project.exists("logs/step.log.end") && /^\[Earlier/.test(project.read("logs/step.log"))
      );
      ok(Deno.statSync(project.path("logs/step.log")).size <= MAX_LOG_BYTES);
    },
  );
}

Deno.test("neither unread input nor a process left in the background holds a step up", async () => {
  using project = new TestProject();
  const { exitCode, stdout } = await run(project, "sleep 600 & echo $!", { stdin: "x".repeat(1_000_000) });
  equal(exitCode, 0);
  ok(isRunning(stdout.trim()));
  Deno.kill(Number(stdout));
});

Deno.test("a script whose log cannot be opened is refused, and never starts", async () => {
  using project = new TestProject({ file: "" });
  await rejects(run(project, "touch ran", { log: project.path("file/log") }), { name: "MaestroError" });
  ok(!project.exists("ran"));
});
