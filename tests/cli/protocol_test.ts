import { deepEqual, equal, match, ok } from "node:assert/strict";
import { COMMANDS } from "../../cli/commands.ts";
import { takesAction } from "../../cli/serving.ts";
import { PROTOCOL_COMMANDS } from "../../cli/table/protocol.ts";
import { helpOf } from "../../cli/help.ts";
import { Project } from "../../mod.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { REPO, TestProject } from "../support/cli.ts";

const REVIEW = `
inputs:
  topic: { required: true }
  rounds: { type: number, default: 1 }
  strict: { type: boolean, default: false }
  tags: { type: list }
nodes:
  - id: write
    instruction: Write about \${inputs.topic}
    outputs: { words: number, code: string }
    next: approve
  - id: approve
    type: gate
    prompt: Publish?
    options: [{ id: ok, label: OK, to: end }, { id: revise, label: Revise, to: write, input: feedback }]
outputs: { words: "\${steps.write.outputs.words}", code: "\${steps.write.outputs.code}", tags: "\${inputs.tags}" }
`;
const INIT = ["init", "--slug", "demo", "--workflow", "main.yaml", "--input", "topic=owls"];
const WRITTEN = ["complete", "--step", "write", "--output", "words=12", "--output", "code=007"];

async function fails(project, args, code, pattern) {
  const result = await project.call(args);
  match(result.stderr, pattern);
  equal(result.code, code);
  ok(!/\n\s+at /.test(result.stderr), "a stack trace was shown");
}

Deno.test("a run is driven to its end, one line of JSON a call", async () => {
  using project = new TestProject({ "main.yaml": REVIEW });
  deepEqual(await project.json(...INIT, "--input", "tags=a, b"), {
    ok: true,
    created: true,
    slug: "demo",
    workflow: "main.yaml",
    cursors: ["write"],
    status: "running",
    todo: [],
  });
  const line = await project.text("next");
  equal(line.trim().split("\n").length, 1);
  match(project.read(JSON.parse(line).prompt_file), /^Write about owls/);
  await project.json(...WRITTEN);
  equal((await project.json("gate-record", "--step", "approve", "--option", "revise")).action, "ask_input");
  equal((await project.json("gate-input-record", "--step", "approve", "--input", "- shorter")).step, "write");
  await project.json(...WRITTEN);
  deepEqual(await project.json("note", "--text", "Fine"), { ok: true, notes: 1 });
  const done = await project.json("gate-record", "--step", "approve", "--option", "ok");
  deepEqual(done.outputs, { words: 12, code: "007", tags: ["a", "b"] });
});

Deno.test("an action stays under 600 bytes, however long the prompt", async () => {
  using project = new TestProject({ "main.yaml": REVIEW.replace("Write about", "word ".repeat(5000)) });
  await project.json(...INIT);
  ok((await project.text("next")).length <= 600);
});

Deno.test("inputs of the wrong type or a near name are errors; other undeclared ones warn", async () => {
  using project = new TestProject({ "main.yaml": REVIEW });
  await fails(project, INIT.slice(0, -2), 3, /needs the input "topic"/);
  await fails(project, [...INIT, "--input", "rounds=many"], 3, /"rounds".*"many"\nIt must be a number/);
  await fails(project, [...INIT, "--input", "strict=maybe"], 3, /true or false/);
  await fails(project, [...INIT, "--input", "round=2"], 3, /did you mean "rounds"/);
  ok(!project.exists(".maestro/runs/demo"));
  await fails(project, [...INIT, "--input", "audience=children"], 0, /warning: .*"audience"/);
});

Deno.test("mistakes get the reference's exit codes, and a way out", async () => {
  using project = new TestProject({
    "main.yaml": REVIEW,
    "other.yaml": REVIEW,
    "bad.yaml": "nodes: [{ id: a }]",
  });
  await fails(project, ["init", "--slug", "x", "--workflow", "bad.yaml"], 1, /bad\.yaml:1/);
  await fails(project, ["nxet"], 2, /did you mean "next"/);
  await fails(project, ["next", "--slgu", "x"], 2, /did you mean "--slug"/);
  await fails(project, ["fail", "--step", "--reason", "x"], 2, /--step needs a value/);
  await fails(project, ["init", "--slug", "../Up", "--workflow", "main.yaml"], 3, /as in "up"/);
  await project.json(...INIT);
  await fails(project, ["next", "--slug", "dmeo"], 3, /no run "dmeo".*did you mean "demo"/);
  await fails(project, ["init", "--slug", "demo", "--workflow", "other.yaml"], 3, /belongs to main\.yaml/);
  await fails(project, ["complete", "--step", "wirte"], 4, /did you mean "write"/);
  await fails(project, ["complete", "--step", "write", "--outputs", "{words:1}"], 4, /--outputs-file/);
  await fails(project, ["gate-record", "--step", "approve", "--option", "ok"], 4, /not active/);
  await project.json("init", "--slug", "second", "--workflow", "main.yaml", "--input", "topic=x");
  await fails(project, ["next"], 3, /2 runs are live/);
});

Deno.test("text comes from a file or stdin, and --check records nothing", async () => {
  using project = new TestProject({
    "main.yaml": REVIEW,
    "sub/reply.txt": '\uFEFFDone.\r\n{"words": 1, "code": "x"}\r\n',
  });
  await project.json(...INIT);
  const check = ["complete", "--check", "--step", "write", "--outputs-file"];
  equal((await project.call([...check, "reply.txt"], { cwd: "sub" })).stdout, '{"ok":true}\n');
  equal((await project.call([...check, "-"], { stdin: "{}" })).code, 4);
  equal((await project.json("next")).step, "write");
});

Deno.test("a batch applies each result on its own, and still serves", async () => {
  using project = new TestProject({
    "main.yaml":
      "nodes: [{ id: m, type: map, over: [1, 2, 3], steps: [{ id: a, instruction: A, outputs: [v] }] }]",
  });
  await project.json("init", "--slug", "demo", "--workflow", "main.yaml");
  await project.json("next");
  const results = [{ step: "m[0]/a", outputs: { v: 1 } }, { step: "m[1]/a", outputs: {} }, {
    step: "m[2]/a",
    fail: "No",
  }];
  const { code, stdout } = await project.call(["complete-batch", "--results", JSON.stringify(results)]);
  const { batch, step } = JSON.parse(stdout);
  deepEqual([code, step, batch.map(({ status }) => status)], [4, "m[2]/a", [
    "done",
    "error",
    "failed-recorded",
  ]]);
});

Deno.test("verbs work from a subdirectory, a linked worktree, and anywhere with --root", async () => {
  using project = new TestProject({ "flows/main.yaml": REVIEW, "src/deep/file": "" }).commit();
  using elsewhere = new TestProject();
  const init = ["init", "--slug", "demo", "--workflow", "../../flows/main.yaml", "--input", "topic=owls"];
  equal(JSON.parse((await project.call(init, { cwd: "src/deep" })).stdout).workflow, "flows/main.yaml");
  const { prompt_file } = JSON.parse((await project.call(["next"], { cwd: "src" })).stdout);
  ok(prompt_file.startsWith(project.root));

  project.commit().git("worktree", "add", "-q", elsewhere.path("tree"));
  equal(JSON.parse((await elsewhere.call(WRITTEN, { cwd: "tree/src" })).stdout).step, "approve");
  equal((await elsewhere.json("--root", project.root, "next")).step, "approve");
});

Deno.test("wait returns when a person answers elsewhere, or at once if they already have", async () => {
  using project = new TestProject({ "main.yaml": REVIEW });
  await project.json(...INIT);
  await project.json(...WRITTEN);
  equal((await project.json("wait", "--timeout", "0.1")).step, "approve");

  const driver = new Driver(new Project(project.root), "demo");
  const waiting = project.json("wait");
  await driver.send({ type: "decide", step: "approve", option: "revise", via: "ui" });
  equal((await waiting).action, "ask_input");
  await driver.send({ type: "gate-input", step: "approve", input: "More", via: "ui" });
  equal((await project.json("wait")).action, "run_agent");
});

Deno.test("every verb has help with an example of itself", async () => {
  for (const command of COMMANDS) match(helpOf(command), new RegExp(`Example\\n.*maestro ${command.name}`));
  using project = new TestProject();
  const overview = await project.text("--help");
  const forAgents = await project.text("help", "agents");
  const lists = (text, name) => text.includes(`\n  ${name} `);
  deepEqual(COMMANDS.filter(({ name }) => lists(overview, name) === lists(forAgents, name)), []);
  deepEqual(["install", "answer", "next", "gate-record"].map((name) => lists(overview, name)), [
    true,
    true,
    false,
    false,
  ]);
  match(await project.text("complete", "--help"), /--outputs-file/);
});

Deno.test("a program that uses the modules ends when its work does", async () => {
  using project = new TestProject({ "main.yaml": REVIEW });
  await project.json(...INIT);
  const program = `import { Driver, Project } from "${REPO}/mod.ts";
    await new Driver(new Project(${JSON.stringify(project.root)}), "demo").next();`;
  // It would otherwise linger for as long as it was prepared to wait for the lock.
  const options = { args: ["eval", program], cwd: REPO, env: { MAESTRO_LOCK_TIMEOUT: "86400" } };
  ok(
    (await new Deno.Command(Deno.execPath(), { ...options, signal: AbortSignal.timeout(120_000) }).output())
      .success,
  );
});

Deno.test("a safe verb, which a harness allows with any flags, cannot be pointed at another folder", async () => {
  using project = new TestProject();
  using other = new TestProject({ "secret.yaml": "token: hunter2" });
  await fails(project, ["validate", "--root", other.root, "secret.yaml"], 2, /Put it first/);
  await fails(project, ["--root", ".", "validate", "--root", other.root, "secret.yaml"], 2, /Put it first/);
});

Deno.test("an alias to another maker's model leaves Claude Code the name that was written", async () => {
  using project = new TestProject({
    "main.yaml": REVIEW,
    "maestro.config.yaml": "models: { aliases: { haiku: gpt-5-mini } }",
  });
  await project.json(...INIT);
  const { model, claude_model } = await project.json("next");
  deepEqual([model, claude_model], ["gpt-5-mini", "haiku"]);
});

Deno.test("every verb that serves an action is in the part of the table that hooks know", () => {
  const serving = COMMANDS.filter((command) => takesAction(command, new Map()));
  ok(serving.some(({ name }) => name === "exec"));
  deepEqual(serving.filter((command) => !PROTOCOL_COMMANDS.includes(command)), []);
});
