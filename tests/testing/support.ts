// Scenarios and simulations in this process, on files in memory.
import { deepEqual } from "node:assert/strict";
import { BUILTINS as builtins } from "../../mod.ts";
import { playScenario } from "../../engine/simulation/play.ts";
import { readScenarioFile } from "../../engine/simulation/scenario_file.ts";
import { compile } from "../../engine/workflow/compile.ts";

type Texts = Record<string, string>;

export const OPTIONS = { builtins, setup: {} };

function sourcesOf(files: Texts) {
  const list = (
    folder: string,
  ) => [
    ...new Set(
      Object.keys(files).filter((path) => path.startsWith(`${folder}/`)).map((path) =>
        path.slice(folder.length + 1).split("/")[0]
      ),
    ),
  ];
  return { read: (path: string) => files[path], list, builtins: builtins };
}

export function planOf(main: string, others: Texts = {}) {
  const { plan, problems } = compile("main.yaml", sourcesOf({ "main.yaml": main, ...others }));
  deepEqual(problems.filter(({ level }) => level === "error").map(({ message }) => message), []);
  return plan!;
}

export function read(main: string, scenarios: string, others: Texts = {}) {
  const sources = sourcesOf({ "main.yaml": main, ...others });
  return readScenarioFile("main.test.yaml", scenarios, sources, (file) => compile(file, sources));
}

/** Every line of every failure, in order. */
export async function failuresOf(main: string, text: string, others: Texts = {}) {
  const { plan, scenarios, problems } = read(main, text, others);
  deepEqual(problems.map(({ message }) => message), []);
  const lines = [];
  for (const scenario of scenarios) {
    const { failures } = await playScenario(plan!, scenario, builtins);
    lines.push(...failures.flatMap(({ message, details = [] }) => [message, ...details]));
  }
  return lines;
}

export async function passes(main: string, text: string, others: Texts = {}) {
  deepEqual(await failuresOf(main, text, others), []);
}

export const REVIEW = `
inputs: { topic: { default: cats } }
outputs: { words: "\${steps.write.outputs.words}" }
nodes:
  - id: write
    instruction: Write on \${inputs.topic}. \${steps.approve.outputs.feedback}
    artifact: \${run.dir}/page.md
    outputs: { words: number }
    next: check
  - id: check
    instruction: Check it.
    model: opus
    outputs: { verdict: [fail, pass] }
    routes:
      - { when: "\${steps.check.outputs.verdict} == fail", to: write }
      - { to: approve }
  - id: approve
    type: gate
    prompt: Publish \${steps.write.outputs.words} words?
    options:
      - { id: revise, label: Revise, to: write, input: feedback }
      - { id: publish, label: Publish, to: publish }
      - { id: drop, label: Drop, to: abort }
  - { id: publish, type: script, run: [publish, "\${inputs.topic}"] }
`;

/** A child whose decision reaches its caller only through its outputs. */
export const SIGN_OFF = `
outputs: { decision: "\${steps.ask.outputs.choice}" }
nodes:
  - { id: draft, instruction: Draft., on_fail: abort, next: ask }
  - id: ask
    type: gate
    prompt: Well?
    options: [{ id: approve, label: Yes, to: end }, { id: reject, label: No, to: end }]
`;
