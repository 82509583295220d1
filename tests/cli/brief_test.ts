// The short form of the protocol, which the lead's skill takes.
import { deepStrictEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";

const FLOW = `inputs: { wish: {} }
phases: [{ id: make, title: Make }, { id: ship, title: Ship }]
nodes:
  - { id: write, phase: make, instruction: Write., artifact: NOTE.md, outputs: { words: number }, next: count }
  - { id: count, phase: make, type: script, run: [git, --version], next: approve }
  - id: approve
    phase: ship
    type: gate
    prompt: Publish \${steps.write.outputs.words} words?
    options: [{ id: publish, label: Publish, to: end }]
`;
const INIT = ["init", "--slug", "note", "--brief", "--workflow", "flow.yaml"];

async function started() {
  const project = new TestProject({ "flow.yaml": FLOW, ".maestro/.keep": "" });
  const action = await project.json(...INIT, "--input", "wish=A note");
  return Object.assign(project, { action, byToken: ["--token", action.token] });
}

Deno.test("a run is led from one call, by tokens alone, with nothing that a lead does not use", async () => {
  using project = await started();
  const { action, byToken } = project;
  deepStrictEqual(Object.keys(action), [
    "action",
    "step",
    "token",
    "agent_type",
    "model",
    "prompt",
    "stage",
    "stages",
  ]);
  deepStrictEqual([action.stage, action.stages], ["Make", ["Make", "Ship"]]);
  project.write("NOTE.md", "Two words\n");
  const report = ["complete", ...byToken, "--outputs", '{"words":2}'];
  const script = await project.json(...report);
  const command = `maestro exec --slug note --token ${script.token} -- git --version`;
  deepStrictEqual(script, {
    action: "run_script",
    step: "count",
    token: script.token,
    timeout: 300,
    command,
  });
  deepStrictEqual(await project.json(...report), { ...script, repeat: true });

  const gate = await project.json(...command.split(" ").slice(1));
  deepStrictEqual([gate.prompt, gate.stage, gate.todo], ["Publish 2 words?", "Ship", undefined]);
  equal((await project.json("gate-record", "--token", gate.token, "--option", "publish")).action, "done");
});

Deno.test("a report needs a step or a token that is current", async () => {
  using project = await started();
  const old = await project.call(["fail", "--token", "t9abc", "--reason", "No"]);
  deepStrictEqual([old.code, /is not that of a current attempt/.test(old.stderr)], [4, true]);
  match((await project.call(["complete"])).stderr, /"complete" needs --step/);
});

Deno.test("a result that its worker had checked is not typed again, unless a later check failed", async () => {
  using project = await started();
  const { action, byToken } = project;
  const prompt = Deno.readTextFileSync(/^Read (.+) and do/.exec(action.prompt)[1]);
  const check = /run: maestro (.+ --outputs) /.exec(prompt)[1].split(" ");
  project.write("NOTE.md", "Two words\n");
  const kept = (await project.text(...check, '{"words":2}')).trim();
  match(prompt, new RegExp(`If that prints ${kept},`));

  equal((await project.call([...check, '{"words":"many"}'])).code, 4);
  equal((await project.call(["complete", ...byToken, "--outputs", kept])).code, 4);
  await project.text(...check, '{"words":3}');
  const results = `[{"step":"write","token":"${action.token}","outputs":${kept}}]`;
  const served = await project.json("complete-batch", "--brief", "--results", results);
  deepStrictEqual([served.step, served.batch], ["count", undefined]);
  equal((await project.json("status", "--json")).steps.write.outputs.words, 3);
});

Deno.test("a report by token with no outputs takes the kept ones, and one by step does not", async () => {
  using project = await started();
  project.write("NOTE.md", "Two words\n");
  equal((await project.call(["complete", ...project.byToken])).code, 4);
  await project.text("complete", "--check", ...project.byToken, "--output", "words=2");
  equal((await project.call(["complete", "--step", "write", ...project.byToken])).code, 4);
  equal((await project.json("complete", ...project.byToken)).step, "count");
});

Deno.test("a worker whose lead takes the whole form is never told to keep its result", async () => {
  using project = await started();
  doesNotMatch(project.read((await project.json("next", "--peek")).prompt_file), /"kept"/);
  project.write("NOTE.md", "Two words\n");
  deepStrictEqual(await project.json("complete", "--check", "--step", "write", "--output", "words=2"), {
    ok: true,
  });
});

Deno.test("new work never goes on with another run that has its name", async () => {
  using project = await started();
  const { code, stdout, stderr } = await project.call([...INIT, "--input", "wish=Another"]);
  deepStrictEqual([code > 0, stdout], [true, ""]);
  match(stderr, /already a run "note", with another wish/);
  equal((await project.json("next", "--peek")).token, project.action.token);
  equal((await project.json("init", "--slug", "note", "--brief")).step, "write");
});
