import { deepEqual, equal, ok } from "node:assert/strict";
import { BUILTINS as builtins } from "../../mod.ts";
import { Interpreter } from "../../engine/simulation/analysis/interpreter.ts";
import { ApprovalWatcher } from "../../engine/simulation/approval_watcher.ts";
import { Coverage } from "../../engine/simulation/coverage.ts";
import { playScenario } from "../../engine/simulation/play.ts";
import { requireGate } from "../../engine/simulation/require_gate.ts";
import { readScenarioFile } from "../../engine/simulation/scenario_file.ts";
import { layoutOf } from "../../engine/simulation/sites.ts";
import { scenarioOf, scenarioText } from "../../engine/simulation/writer.ts";
import type { Plan } from "../../engine/workflow/plan.ts";
import { forRandomPlans, randomWalk } from "./random_walk.ts";
import { Random, sourcesOf } from "./random_workflow.ts";

async function walksOf(plan: Plan, random: Random, count: number) {
  const walks = [];
  while (walks.length < count) walks.push(await randomWalk(plan, random));
  // The step that meets the run's limit is entered, but neither skipped nor started.
  return walks.filter(({ run }) => !run.state.run.reason?.includes("reached its limit"));
}

Deno.test("no walk goes round a gate that is proved, or takes a route that is ruled out", async () => {
  let [proofs, ruledOut] = [0, 0];
  await forRandomPlans(60, async ({ seed, plan }) => {
    const walks = await walksOf(plan, new Random(seed), 25);
    const { sites } = layoutOf(plan);
    const coverage = new Coverage();
    coverage.include(plan);
    for (const { traces } of walks) coverage.add(plan, traces);
    const plain = new Interpreter(plan, builtins);
    ok(plain.run());
    deepEqual([...coverage.taken].filter((key) => coverage.ways.has(key) && !plain.takeable.has(key)), []);
    ruledOut += [...coverage.ways.keys()].filter((key) => !plain.takeable.has(key)).length;

    for (const gate of sites.filter(({ node }) => node.type === "gate")) {
      const approvals = new Map([[gate, ["a"]]]);
      const interpreter = new Interpreter(plan, builtins, approvals);
      ok(interpreter.run());
      const steps = sites.filter((site) => !interpreter.unapproved.has(site));
      equal((await requireGate(plan, { approvals, steps }, { builtins, setup: {} })).verdict, "proved");
      proofs += steps.filter((site) => interpreter.reached.has(site)).length;
      for (const { traces, moves } of walks) {
        const { bypassed } = new ApprovalWatcher(plan, { approvals, steps }).after(traces);
        ok(!bypassed, `${bypassed} started without ${gate.path}: ${JSON.stringify(moves)}`);
      }
    }
  });
  ok(proofs > 20 && ruledOut > 20, `${proofs} proofs and ${ruledOut} routes ruled out`);
});

Deno.test("any walk can be saved as a scenario that passes, and ends as the walk did", () =>
  forRandomPlans(40, async ({ seed, files, plan }) => {
    const random = new Random(seed);
    let text = "";
    const walks = [];
    for (const moves of [3, 10, 40]) {
      const walk = await randomWalk(plan, random, moves);
      walks.push(walk);
      text = scenarioText(await scenarioOf(walk, "a walk"), { existing: text });
    }
    const { problems, scenarios } = readScenarioFile(
      "main.test.yaml",
      text,
      sourcesOf(files),
      () => ({ plan, problems: [] }),
    );
    deepEqual(problems, []);
    equal(scenarios.length, 3);
    for (const [index, scenario] of scenarios.entries()) {
      const { failures, log } = await playScenario(plan, scenario, builtins);
      const [again, walk] = [log!.simulation, walks[index]].map((
        { status, run },
      ) => [status, run.state.run.outputs]);
      if (walk[0] !== "waiting") deepEqual(again, walk);
      ok(!failures.length, text + JSON.stringify(failures));
    }
  }));
