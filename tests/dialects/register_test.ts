import { deepEqual, equal, match } from "node:assert/strict";
import { MAESTRO, TestProject } from "../support/cli.ts";
import { BASIC_SKILLS, dag, jsonSteps, skills } from "./support.ts";

const GREET = dag(
  '\n  - {id: say, skill: echo, inputs: {v: "Hello ${inputs.who}", n: "${inputs.times}"}}',
  `description: "Greets: anyone"
inputs: [{name: who, required: true}, {name: times, type: number, default: 1}]
output_mapping: {text: "\${steps.say.outputs.v}", times: "\${steps.say.outputs.n}"}`,
);

/** Runs Maestro with itself on PATH, as the wrapper needs. */
function runWithPath(folder: TestProject, ...args: string[]) {
  folder.write("bin/maestro", `#!/bin/sh\nexec ${MAESTRO.map((word) => `'${word}'`).join(" ")} "$@"\n`);
  Deno.chmodSync(folder.path("bin/maestro"), 0o755);
  return folder.call(["run", ...args, "--outputs-only"], {
    env: { PATH: `${folder.path("bin")}:${Deno.env.get("PATH")}` },
  });
}

Deno.test("a registered workflow is a skill that DAG steps run, and is found by id", async () => {
  using folder = new TestProject({
    ...BASIC_SKILLS,
    "my flows/workflow.yaml": GREET,
    "main.yaml": dag(
      `
  - {id: a, skill: demo, inputs: {who: "Zoë $(x)", times: 2}}
  - {id: b, skill: demo, inputs: {who: Bo}}
  - {id: c, workflow: demo, inputs: {who: Cy}}`,
      'output_mapping: {all: ["${steps.a.outputs.text}", "${steps.a.outputs.times}", "${steps.b.outputs.text}", "${steps.c.outputs.text}"]}',
    ),
  });
  const registered = await folder.json("register", "my flows/workflow.yaml");
  equal(folder.read(registered.workflow), GREET);
  match(
    folder.read(".agents/skills/demo/SKILL.md"),
    /description: "Greets: anyone[^]*`who` \(string, required\)/,
  );
  deepEqual(await folder.json("register", "my flows/workflow.yaml"), registered);
  deepEqual((await folder.json("workflows", "--json")).workflows.map(({ id }) => id), ["demo"]);

  const { stdout, stderr } = await runWithPath(folder, "main.yaml");
  deepEqual(JSON.parse(stdout || "null"), { all: ["Hello Zoë $(x)", 2, "Hello Bo", "Hello Cy"] }, stderr);
});

Deno.test("register leaves another skill alone, and a self-serve workflow in its tier", async () => {
  using folder = new TestProject({
    ...skills({ demo: null }),
    ".claude/skills/other/SKILL.md": "Other",
    ".workflows/mine.json": jsonSteps([{ type: "sandbox", run: "true" }]),
  });
  const { code, stderr } = await folder.call(["register", "mine"]);
  equal(code, 3);
  match(stderr, /\.agents\/skills\/demo is another skill/);
  deepEqual(await folder.json("register", "mine", "--name", "My Flow"), {
    ok: true,
    skill: "my-flow",
    workflow: ".workflows/mine.json",
    folders: [".agents/skills/my-flow", ".claude/skills/my-flow"],
  });
  equal(folder.exists(".agents/skills/my-flow/workflow.json"), false);
});

Deno.test("a workflow that runs its own skill is stopped", async () => {
  using folder = new TestProject({
    ...skills({ demo: "true" }),
    "loop.yaml": dag("\n  - {id: again, skill: demo}"),
  });
  await folder.json("register", "loop.yaml", "--force");
  const { code, stderr } = await runWithPath(folder, "demo");
  equal(code, 1);
  match(stderr, /Skills run each other without end: demo demo/);
});
