import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { initRun } from "../../engine/operations/init.ts";
import { driveRun } from "../../engine/runtime/runner/runner.ts";
import { Project } from "../../mod.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { projectWith, script, stateOf } from "./support.ts";

const GATE = {
  id: "approve",
  type: "gate",
  prompt: "Ship it?",
  options: [{ id: "yes", label: "Yes", to: "end" }],
};

async function started(project) {
  return (await initRun(new Project(project.root), { slug: "job", workflow: "flow.json" })).driver;
}

const untilAborted = (signal) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
const decide = ({ step }, option) => ({ type: "decide", step, option, via: "tty" });

Deno.test("a refused result or a thrown error fails the attempt, and the retry is told why", async () => {
  using project = projectWith([{ id: "count", instruction: "Count", outputs: { n: "number" }, retries: 2 }]);
  const prompts = [];
  const agent = ({ prompt }) => {
    if (prompts.push(prompt) === 1) throw new Error("lost the connection");
    return { outputs: { n: prompts.length === 2 ? "many" : 3 } };
  };
  equal((await driveRun(await started(project), { agent })).status, "done");
  match(prompts[1], /lost the connection/);
  match(prompts[2], /"n" must be a number/);
});

Deno.test("no more agents work at once than allowed, across child runs too", async () => {
  const steps = [{ id: "work", instruction: "Work" }];
  using project = projectWith([{
    id: "each",
    type: "map",
    over: [1, 2, 3, 4, 5],
    separate_runs: true,
    steps,
  }]);
  const seen = { now: 0, most: 0, all: 0 };
  const second = Promise.withResolvers();
  const agent = async () => {
    seen.most = Math.max(seen.most, ++seen.now);
    if (++seen.all === 2) setTimeout(second.resolve, 50);
    await second.promise;
    seen.now--;
    return { outputs: {} };
  };
  equal((await driveRun(await started(project), { agent, agentsAtOnce: 2 })).status, "done");
  deepEqual(seen, { now: 0, most: 2, all: 5 });
});

Deno.test("an agent is stopped at its step's timeout", async () => {
  using project = projectWith([{ id: "slow", instruction: "Wait", timeout: 1, on_fail: "abort" }]);
  const ending = await driveRun(await started(project), { agent: (_, { signal }) => untilAborted(signal) });
  match(ending.reason, /ran out of time/);
});

Deno.test("an interrupted agent step is free for a lead, with no attempt spent", async () => {
  using project = projectWith([{ id: "write", instruction: "Write" }]);
  const controller = new AbortController();
  const agent = (_, { signal }) => {
    controller.abort();
    return untilAborted(signal);
  };
  const driver = await started(project);
  equal((await driveRun(driver, { agent, signal: controller.signal })).status, "interrupted");
  equal((await driver.next()).action, "run_agent");
  equal(stateOf(project).steps.write.attempts, 0);
});

Deno.test("no answer, or one that is refused, parks the run", async () => {
  using project = projectWith([GATE]);
  const driver = await started(project);
  for (const ask of [() => undefined, (question) => decide(question, "")]) {
    const { status, waiting } = await driveRun(driver, { ask });
    deepEqual([status, waiting[0].kind, stateOf(project).gates], ["parked", "question", []]);
  }
  equal((await driveRun(driver, { ask: (question) => decide(question, "yes") })).status, "done");
});

Deno.test("a question that is answered elsewhere is withdrawn", async () => {
  using project = projectWith([GATE]);
  const ask = async (question, { signal }) => {
    const withdrawn = untilAborted(signal);
    const elsewhere = new Driver(new Project(project.root), "job");
    await Promise.all([elsewhere.send({ ...decide(question, "yes"), via: "ui" }), withdrawn]);
  };
  equal((await driveRun(await started(project), { ask })).status, "done");
  equal(stateOf(project).gates[0].via, "ui");
});

Deno.test("two runners on one run do each script once", async () => {
  const over = Array.from({ length: 20 }, (_, index) => index);
  using project = projectWith([{
    id: "each",
    type: "map",
    over,
    steps: [script("a", "echo ${loop.item} >> ran")],
  }]);
  await started(project);
  await Promise.all([1, 2].map(() => project.text("run", "--slug", "job")));
  deepEqual(project.read("ran").trim().split("\n").map(Number).sort((a, b) => a - b), over);
});

Deno.test("a step that cannot be served parks the run, and an edited workflow is refused", async () => {
  using project = projectWith([{
    id: "talk",
    type: "interview",
    artifact: "d.json",
    questions_artifact: "q.json",
  }]);
  const driver = await started(project);
  match((await driveRun(driver)).waiting[0].reason, /q\.json/);
  project.write("flow.json", "{}");
  await rejects(driveRun(driver), /flow\.json changed/);
});
