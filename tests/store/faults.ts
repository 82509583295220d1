// Kills and races against one run. The tests use a few of each; long_faults.ts uses a thousand.
import { deepEqual, equal, ok } from "node:assert/strict";
import { replay } from "../../engine/run/change.ts";
import { Driver, Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";

/** A seeded source of numbers in [0, 1). */
export function seeded(seed: number) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

async function wideRun(items: number, concurrency: number) {
  const over = Array.from({ length: items }, (_, index) => index);
  const steps = [{ id: "work", instruction: "Work", outputs: ["v"] }, {
    id: "tally",
    type: "builtin",
    call: "set",
  }];
  const project = new TestProject({
    "main.yaml": JSON.stringify({ nodes: [{ id: "each", type: "map", over, concurrency, steps }] }),
  });
  await project.json("init", "--slug", "demo", "--workflow", "main.yaml");
  return project;
}

/** The ledger is whole, holds every acknowledged result, and finished no step twice. */
async function audit(project: TestProject, acknowledged: Map<string, string>) {
  await project.json("next", "--peek");
  const records = await new Driver(new Project(project.root), "demo").journal();
  const finished = records.flatMap(({ trace = [] }) => trace).filter(({ kind }) => kind === "finished");
  equal(new Set(finished.map(({ step }) => step)).size, finished.length, "a step finished twice");
  const state = JSON.parse(project.read(".maestro/runs/demo/state.yaml"));
  deepEqual(replay(records), state);
  // The shared ledger alone says the same.
  Deno.removeSync(project.path(".maestro/local"), { recursive: true });
  deepEqual(await project.json("status", "--json"), state);
  for (const [step, value] of acknowledged) {
    equal(state.steps[step].outputs.v, value, `the result of ${step} was lost`);
  }
}

/** Drives a run while killing calls at random moments, until `kills` of them have died. */
export async function killCalls(kills: number, seed: number) {
  using project = await wideRun(kills * 3 + 20, 2);
  const random = seeded(seed);
  const acknowledged = new Map<string, string>();
  const served = new Set<string>();
  const started = performance.now();
  let action = await project.json("next", "--serial");
  let span = performance.now() - started;
  let killed = 0;
  let afterRecording = 0;
  while (killed < kills && action.action !== "done") {
    const { step, token } = action;
    ok(!served.has(token) && !acknowledged.has(step), `${step} was served twice`);
    served.add(token);
    const args = ["complete", "--serial", "--step", step, "--token", token, "--outputs", `{"v":"${token}"}`];
    const child = project.spawn(args);
    await child.stdin.close();
    // Start-up touches no file, so the kills aim at the later part of the call.
    const timer = setTimeout(() => {
      try {
        child.kill("SIGKILL");
      } catch {
        // It has just ended.
      }
    }, span * (0.5 + 0.55 * random()));
    const begun = performance.now();
    const { signal, stdout, code } = await child.output();
    clearTimeout(timer);
    if (signal) {
      killed++;
      span *= 1.02;
      if (project.read(".maestro/local/.git/store/runs/demo/journal.jsonl").includes(`"v":"${token}"`)) {
        afterRecording++;
      }
      // What a lead does when a call dies: repeat it, and resume in case the next step was claimed unseen.
      await project.json(...args);
      await project.json("init", "--slug", "demo");
      action = await project.json("next", "--serial");
    } else {
      equal(code, 0);
      span = performance.now() - begun;
      action = JSON.parse(new TextDecoder().decode(stdout));
    }
    acknowledged.set(step, token);
  }
  await audit(project, acknowledged);
  return { killed, afterRecording, results: acknowledged.size };
}

/** Makes rounds of `width` simultaneous calls: half ask for work, and the rest report it, some of them twice. */
export async function raceCalls(rounds: number, width: number) {
  using project = await wideRun(rounds * width * 2, width * 2);
  const acknowledged = new Map<string, string>();
  const served = new Set<string>();
  const open: { step: string; token: string }[] = [];
  for (let round = 0; round < rounds; round++) {
    const reports = open.splice(0, Math.floor(width * 0.4));
    const calls = [...reports, ...reports.slice(0, width / 10)]
      .map((
        { step, token },
      ) => ["complete", "--step", step, "--token", token, "--outputs", `{"v":"${token}"}`]);
    while (calls.length < width) calls.push(["next"]);
    for (const action of await Promise.all(calls.map((args) => project.json(...args, "--serial")))) {
      if (action.action !== "run_agent") continue;
      ok(!served.has(action.step), `${action.step} was served twice`);
      served.add(action.step);
      open.push(action);
    }
    for (const { step, token } of reports) acknowledged.set(step, token);
  }
  await audit(project, acknowledged);
  return { calls: rounds * width, served: served.size, results: acknowledged.size };
}
