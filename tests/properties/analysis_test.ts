import { deepEqual, equal, ok } from "node:assert/strict";
import { SIMULATED_BUILTINS as builtins } from "../../engine/builtins/simulated.ts";
import { Interpreter } from "../../engine/run/simulation/analysis/interpreter.ts";
import { ApprovalWatcher } from "../../engine/run/simulation/approval_watcher.ts";
import { Coverage } from "../../engine/run/simulation/coverage.ts";
import { playScenario } from "../../engine/run/simulation/play.ts";
import { requireGate } from "../../engine/run/simulation/require_gate.ts";
import { readScenarioFile } from "../../engine/run/simulation/scenario_file.ts";
import { layoutOf } from "../../engine/run/simulation/sites.ts";
import { scenarioOf, scenarioText } from "../../engine/run/simulation/writer.ts";
import type { Plan } from "../../engine/workflow/plan.ts";
import { forRandomPlans, randomWalk } from "./random_walk.ts";
import { Random, sourcesOf } from "./random_workflow.ts";

async function walksOf(plan: Plan, random: Random, count: number) {
  const walks = [];
  while (walks.length < count) walks.push(await randomWalk(plan, random));
  return walks;
}

Deno.test("no walk goes round a gate that is proved, or takes a route that is ruled out", async () => {
  let [proofs, ruledOut] = [0, 0];
  await forRandomPlans(60, async ({ seed, plan }) => {
    const walks = await walksOf(plan, new Random(seed), 25);
    const { sites } = layoutOf(plan);
    const coverage = new Coverage();
    coverage.include(plan);
    for (const { traces } of walks) coverage.add(plan, traces);
    const plain = new Interpreter(plan, builtins.specs);
    ok(plain.run());
    deepEqual([...coverage.taken].filter((key) => coverage.ways.has(key) && !plain.takeable.has(key)), []);
    ruledOut += [...coverage.ways.keys()].filter((key) => !plain.takeable.has(key)).length;

    for (const gate of sites.filter(({ node }) => node.type === "gate")) {
      const approvals = new Map([[gate, ["a"]]]);
      const interpreter = new Interpreter(plan, builtins.specs, approvals);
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

Deno.test("any walk can be saved as a scenario that passes", () =>
  forRandomPlans(40, async ({ seed, files, plan }) => {
    const random = new Random(seed);
    let text = "";
    for (const moves of [3, 10, 40]) {
      text = scenarioText(await scenarioOf(await randomWalk(plan, random, moves), "a walk"), {
        existing: text,
      });
    }
    const { problems, scenarios } = readScenarioFile(
      "main.test.yaml",
      text,
      sourcesOf(files),
      () => ({ plan, problems: [] }),
    );
    deepEqual(problems, []);
    equal(scenarios.length, 3);
    for (const scenario of scenarios) {
      const { failures } = await playScenario(plan, scenario, builtins);
      ok(!failures.length, text + JSON.stringify(failures));
    }
  }));
