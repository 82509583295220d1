// Replays runs that the Python reference made of generated workflows.
import { deepEqual, ok } from "node:assert/strict";
import { REPO } from "../support/cli.ts";
import { started } from "../support/driver.ts";

const cases = Deno.readTextFileSync(
  Deno.env.get("MAESTRO_CASES") ?? `${REPO}/tests/fixtures/conformance.jsonl`,
)
  .trim().split("\n").map((line) => JSON.parse(line));

/** The parts of an action that the workflow decides. */
function observe({ action, argv, options, synthesized, prompt, model, artifacts }) {
  if (action === "run_script") return { action, argv };
  if (action === "ask_gate") {
    return { action, options: options.map(({ id }) => id), ...(synthesized ? { synthesized } : { prompt }) };
  }
  return action === "run_agent"
    ? { action, model, artifacts, instruction: prompt.match(/<<.*>>/)?.[0] }
    : { action };
}

function eventOf([verb, ...words]) {
  const flag = (name) => words.includes(name) ? words[words.indexOf(name) + 1] : undefined;
  if (verb === "fail") return { type: "fail", reason: flag("--reason") };
  if (verb === "gate-record") return { type: "decide", option: flag("--option"), input: flag("--input") };
  if (flag("--outputs")) return { type: "complete", outputs: JSON.parse(flag("--outputs")) };
  return { type: "exit", exitCode: Number(flag("--exit-code")), stdout: flag("--stdout") };
}

for (const { name, files, inputs, visits, result } of cases) {
  Deno.test(`conformance ${name}`, async () => {
    const given = Object.fromEntries(inputs.map((pair) => pair.split(/=(.*)/s, 2)));
    using run = await started(files["main.yaml"], files, given, "case");
    const options = { serial: true, inlinePrompts: true };
    let action = await run.driver.next(options);
    for (let turn = 0; action.action !== "done" && action.action !== "failed"; turn++) {
      const { step } = action;
      const visit = visits[step]?.shift();
      ok(visit, `unexpected ${action.action} for ${step}`);
      deepEqual({ step, ...observe(action) }, { step, ...visit.seen });
      if (visit.reply[0] === "complete") {
        for (const path of action.artifacts ?? []) run.write(path, `turn ${turn}\n`);
      }
      action = await run.driver.report({ ...eventOf(visit.reply), step, via: "lead" }, options);
    }
    deepEqual(
      Object.keys(visits).filter((step) => visits[step].length),
      [],
      "steps that were never served again",
    );
    deepEqual({ action: action.action, ...(action.outputs && { outputs: action.outputs }) }, result);
  });
}
