// The simulator against the real thing: a ledger on disk, processes for scripts and checks, and the runner.
import { deepEqual, equal, ok } from "node:assert/strict";
import { BUILTINS as builtins } from "../../mod.ts";
import { runAttempt } from "../../engine/runtime/exec.ts";
import { driveRun } from "../../engine/runtime/runner/runner.ts";
import { Tracking } from "../../engine/simulation/analysis/tracking.ts";
import { retrace, search } from "../../engine/simulation/search/search.ts";
import { Simulation } from "../../engine/simulation/simulation.ts";
import { compile } from "../../engine/workflow/compile.ts";
import { started } from "../support/driver.ts";
import { forRandomPlans } from "./random_walk.ts";
import { Random, sourcesOf } from "./random_workflow.ts";

/** Every script and check is this program. It runs the first line of a queue, and takes it off. */
const NEXT = 'line=$(head -n 1 queue); tail -n +2 queue > rest; mv rest queue; eval "$line"\n';

function withProcesses(text) {
  return JSON.stringify(JSON.parse(text), (key, value) => {
    if (key === "run") return ["sh", "next.sh"];
    return key === "checks" ? [...value, { run: [] }] : key === "timeout" ? undefined : value;
  });
}

/** The walks that `choose` picks from those of a search, which are the ones that end if any does. */
async function walksOf(plan, choose) {
  const tracking = new Tracking(plan);
  const [ended, open] = [[], []];
  await search(tracking, { builtins, setup: {}, bound: 150 }, ({ simulation, trail }) => {
    (simulation.status === "waiting" ? open : ended).push(trail);
  });
  return await Promise.all(
    choose(ended.length ? ended : open).map((trail) => retrace(tracking, builtins, trail)),
  );
}

/** What each reply came to once its gaps were made up, and whether two steps were ever open at once. */
async function eventsOf({ run: { plan }, world, moves }) {
  const again = Simulation.start(plan, world.setup, builtins);
  const events = [];
  let races = again.open().length > 1;
  for (const { step, reply } of moves) {
    const [need, { artifact = [] }] = [again.needOf(step), again.run.entry(step)];
    let first;
    again.listener = (event) => first ??= event.type === "refresh" ? undefined : event;
    await again.give(step, reply);
    events.push({ need, artifact: need === "agent" ? artifact : [], event: first });
    races ||= again.open().length > 1;
  }
  return { events, races };
}

/** A program prints what its step declares, and gives its exit code in the usual way. */
function linesFor({ need, artifact, event }) {
  if (need === "agent" && artifact.length && event.type === "complete") {
    return [`exit ${event.complaints?.length ?? 0}`];
  }
  if (need !== "script") return [];
  const { exit_code: _, ...printed } = JSON.parse(event.stdout || "{}");
  return [`echo '${JSON.stringify(printed)}'; exit ${event.exitCode}`];
}

const pathOf = (traces) =>
  traces.filter(({ kind }) => kind !== "warned").map(({ kind, step, to, status }) =>
    [kind, step, to ?? status].join(" ")
  );

async function replay(files, walk) {
  const { events, races } = await eventsOf(walk);
  const queue = `${events.flatMap(linesFor).join("\n")}\n`;
  using real = await started(
    files["main.yaml"],
    { ...files, "next.sh": NEXT, queue },
    walk.world.setup.inputs,
  );
  const { driver } = real;
  let serial = 0;
  const write = ({ artifact }) => artifact.forEach((path) => real.write(path, `Version ${serial++}.`));
  const attemptAt = (step) =>
    driver.read((run) => ({ step, token: run.entry(step).token, ...run.entry(step) }));

  // The runner picks its own order, and cannot be made to fail a built-in or to stop half way.
  const byRunner = !races && walk.status !== "waiting" &&
    events.every(({ need, event }) => need !== "builtin" || event.type !== "fail");
  if (byRunner) {
    const answers = events.filter(({ need }) => need !== "script" && need !== "builtin");
    const answerTo = (
      { step },
    ) => (equal(answers[0]?.event.step, step), write(answers[0]), answers.shift().event);
    await driveRun(driver, {
      ask: answerTo,
      agent(action) {
        const { type, outputs, reason, final } = answerTo(action);
        return type === "fail" ? { fail: reason, final } : { outputs };
      },
    });
  }
  for (const move of byRunner ? [] : events) {
    const { need, event: { complaints: _, ...event } } = move;
    write(move);
    if (need === "script" || (need === "builtin" && event.type !== "fail")) {
      await runAttempt(driver, await attemptAt(event.step));
    } else await driver.send(event);
    const now = await driver.read((run) => run.entry(event.step)?.checking);
    if (now !== undefined) await runAttempt(driver, await attemptAt(event.step));
  }
  deepEqual(pathOf((await driver.journal()).flatMap(({ trace = [] }) => trace)), pathOf(walk.traces));
  deepEqual((await real.state()).run.outputs, walk.run.state.run.outputs);
  return byRunner;
}

Deno.test("a real run takes every walk of the simulator, given the same replies", async () => {
  const ways = [];
  await forRandomPlans(30, async ({ seed, files: plain }) => {
    const files = Object.fromEntries(
      Object.entries(plain).map(([path, text]) => [path, withProcesses(text)]),
    );
    const { plan } = compile("main.yaml", sourcesOf(files));
    const random = new Random(seed);
    const walks = await walksOf(plan, (trails) => [random.pick(trails), random.pick(trails)]);
    for (const walk of walks) ways.push(await replay(files, walk));
  });
  ok(
    ways.filter(Boolean).length >= 10 && ways.includes(false),
    `${ways.filter(Boolean).length} by the runner`,
  );
});

Deno.test("a real run takes every walk past a route on an exit code, whatever on_fail says", async () => {
  for (const policy of ["ask", "continue", "fix"]) {
    const files = {
      "main.yaml": `
nodes:
  - id: test
    type: script
    run: [sh, next.sh]
    on_fail: ${policy}
    routes: [{ when: "\${steps.test.outputs.exit_code} > 0", to: fix }, { to: end }]
  - { id: fix, instruction: Fix., retries: 0, on_fail: abort }`,
    };
    const walks = await walksOf(compile("main.yaml", sourcesOf(files)).plan, (trails) => trails);
    ok(walks.length > 2);
    for (const walk of walks) await replay(files, walk);
  }
});
