/**
 * `maestro test` and `maestro simulate`, which the reference lacks.
 *
 * @module
 */
import { join } from "pathe";
import { REPO } from "../build/paths.ts";
import { compare, type Rig, type Row, Scratch } from "./rig.ts";
import { range } from "./workflows.ts";

const STAGE = `
inputs: { topic: { required: true } }
outputs: { choice: "\${steps.approve.outputs.choice}" }
nodes:
  - id: write
    instruction: Write on \${inputs.topic}. \${steps.approve.outputs.feedback}
    artifact: \${run.dir}/\${inputs.topic}.md
    checks: [{ file_nonempty: { path: "\${run.dir}/\${inputs.topic}.md" } }]
    next: review
  - id: review
    instruction: Review it.
    outputs: { blocking: boolean }
    routes: [{ when: "\${steps.review.outputs.blocking}", to: write }, { to: approve }]
  - id: approve
    type: gate
    prompt: Approve it?
    options: [{ id: approve, label: Approve, to: end }, { id: revise, label: Revise, to: write, input: feedback }]
`;

const MAIN = `
inputs: { topic: { required: true } }
nodes:
  - { id: design, type: subworkflow, workflow: stage, inputs: { topic: "\${inputs.topic}" }, next: build }
  - { id: build, type: map, over: [api, web], steps: [{ id: code, instruction: "Build \${loop.item}." }], next: tests }
  - { id: tests, type: script, run: [make, test], on_fail: build }
`;

/** Scenarios of 10 to 20 replies each, all different, a hundred to a file. */
function suite(count: number): Record<string, string> {
  const scenario = (index: number): string => `
  - name: scenario ${index}
    inputs: { topic: topic-${index} }
    replies:
      design/review: [${range(index % 3).map(() => "{ outputs: { blocking: true } }, ").join("")}ok]
      design/approve: [{ option: revise, input: note ${index} }, approve]
      tests: [{ exit: ${index % 2} }]
    expect:
      path: [design, build, tests${index % 2 ? ", build, tests" : ""}]
      prompts: { design/write: note ${index} }`;
  const files = range(count / 100).map((file) => [
    `.maestro/workflows/part${file}.test.yaml`,
    `workflow: main\nscenarios:${range(100).map((index) => scenario(file * 100 + index)).join("")}\n`,
  ]);
  return {
    ".maestro/workflows/main.yaml": MAIN,
    ".maestro/workflows/stage.yaml": STAGE,
    ...Object.fromEntries(files),
  };
}

/** Each step ends the run or goes on, by a condition that orders, measures and combines. */
function scoredChain(count: number): string {
  const step = (index: number): string => {
    const [score, notes] = ["score", "notes.length"].map((name) => `\${steps.s${index}.outputs.${name}}`);
    const when = `${score} < \${inputs.bar} or (${notes} > 2 and not ${score} >= 9)`;
    const next = index + 1 < count ? `s${index + 1}` : "end";
    return `  - { id: s${index}, instruction: Judge., outputs: { score: number, notes: list }, ` +
      `routes: [{ when: "${when}", to: abort }, { to: ${next} }] }\n`;
  };
  return `inputs: { bar: { type: number, default: 8 } }\nnodes:\n${range(count).map(step).join("")}`;
}

export function* benchScenarios(rig: Rig): Generator<Row> {
  const timed = (ours: Scratch, name: string, args: string[], samples = 5): Row =>
    compare(rig, { ours, name, args: () => args, samples: Math.min(samples, rig.samples) });

  using usual = new Scratch(suite(1_000));
  const row = timed(usual, "`test --coverage`, 1,000 scenarios", ["test", "--coverage"]);
  yield { ...row, target: { text: "under 2 s", met: row.ms < 2_000 } };
  using large = new Scratch(suite(10_000));
  yield timed(large, "`test --coverage`, 10,000 scenarios", ["test", "--coverage"], 1);

  using scored = new Scratch({ "scored.yaml": scoredChain(100) });
  yield timed(scored, "`simulate --explore`, 100 steps that route on numbers", [
    "simulate",
    "scored.yaml",
    "--explore",
  ], 3);

  using pack = new Scratch();
  for (const { name, isFile } of Deno.readDirSync(join(REPO, "workflows"))) {
    if (isFile) {
      pack.write(`.maestro/workflows/${name}`, Deno.readTextFileSync(join(REPO, "workflows", name)));
    }
  }
  const simulate = ["simulate", "sdlc-main"];
  yield timed(pack, "`simulate`, the SDLC pack", simulate);
  yield timed(pack, "`simulate --require-gate`, the SDLC pack", [
    ...simulate,
    "--require-gate",
    "approve_design",
    "--before",
    "implement",
  ]);
  yield timed(pack, "`simulate --explore`, the SDLC pack", [...simulate, "--explore"], 3);
  yield timed(pack, "`validate` with its proofs, the SDLC pack", ["validate"]);
  for (const count of [10, 1_000]) {
    const paths = Array.from(
      { length: count },
      (_, n) => `  /p${n}: { get: { operationId: o${n}, responses: { "200": { description: A } } } }`,
    );
    pack.write("api.yaml", `openapi: 3.1.0\ninfo: { title: A, version: "1" }\npaths:\n${paths.join("\n")}\n`);
    yield timed(pack, `\`validate_openapi\`, ${count} operations`, [
      "builtin",
      "validate_openapi",
      "path=api.yaml",
    ], 3);
  }
  pack.write(
    ".maestro/overlays/security.yaml",
    "extends: verify-change\nedits: [{ before: judge, insert: { id: security, instruction: Review. } }]\n",
  );
  yield timed(pack, "`validate` with its proofs, the SDLC pack with an overlay", ["validate"]);
}
