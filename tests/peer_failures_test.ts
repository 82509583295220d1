// Ways in which workflow tools have failed their users, each shown not to happen here.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { editText } from "../ui/edit/edit.ts";
import { led } from "./harness/hook_rig.ts";
import { snapshot } from "./install/support.ts";
import { TestProject } from "./support/cli.ts";
import { refused, started } from "./support/driver.ts";

/** A gate "approve" before a step "ship". */
const gated = (more = "") => `
  - id: approve
    type: gate
    prompt: Ship it?
    options: [{ id: ship, label: Ship, to: ship }, { id: reject, label: Reject, to: abort }]
    ${more}
  - { id: ship, instruction: Ship it }
`;

Deno.test("a lead cannot invent an approval", async () => {
  using run = await started(`nodes:${gated("confirm: direct")}`);
  for (const option of ["ship", ""]) {
    ok((await run.call(["gate-record", "--step", "approve", "--option", option])).code);
  }
  equal((await run.call(["gate-record", "--step", "approve", "--option", "ship", "--via", "ui"])).code, 2);
  await refused(run.complete("approve", { choice: "ship" }), /gate/);
  deepEqual((await run.state()).gates, []);

  using relayed = await started(`nodes:${gated()}`);
  await relayed.json("gate-record", "--step", "approve", "--option", "ship");
  match(await relayed.text("log"), /the lead reported "ship"/);
});

Deno.test("a lead cannot skip a step, or finish it without proof", async () => {
  using run = await started(
    "nodes: [{ id: review, instruction: Review, artifact: review.md, next: merge }, { id: merge, instruction: Merge }]",
    { "review.md": "From last week" },
  );
  ok(!/merge/i.test(JSON.stringify(await run.next())));
  await refused(run.complete("merge"), /not active/);
  await refused(run.complete("review"), /review\.md has not changed/);
  run.write("review.md", "Fresh");
  await refused(run.complete("review", {}, { token: "t9old" }), /Token/);
  equal((await run.complete("review")).step, "merge");
});

Deno.test("the stop hook never forces a lead on while a person is awaited", async () => {
  using run = await led(`nodes:${gated()}`);
  equal(await run.fire("Stop"), undefined);
  await run.fire("UserPromptSubmit", { prompt: "Ship it" });
  await run.shell("maestro gate-record --step approve --option ship");
  await run.json("gate-record", "--step", "approve", "--option", "ship");
  equal((await run.fire("Stop")).decision, "block");
  await run.text("pause");
  equal(await run.fire("Stop"), undefined);
});

Deno.test("a run with nobody watching parks at a gate", async () => {
  using run = await started(`nodes:${gated()}`);
  ok(
    (await run.call(["run", "main.yaml", "--slug", "demo"], { stdin: "ship\ny\n1\n", env: { CI: "1" } }))
      .code,
  );
  const { gates, run: { status, cursors } } = await run.state();
  deepEqual([gates, status, cursors], [[], "running", ["approve"]]);
});

Deno.test("neither resuming nor starting again counts an old decision", async () => {
  using run = await started(`nodes:${gated()}`);
  const { token } = await run.next();
  await run.decide("approve", "reject");
  await run.json("init", "--slug", "demo", "--workflow", "main.yaml");
  equal((await run.next()).action, "failed");

  await run.json("init", "--slug", "demo", "--workflow", "main.yaml", "--force");
  await refused(run.decide("approve", "ship", { token }), /Token/);
  equal((await run.next()).action, "ask_gate");
});

Deno.test("reworked code does not come back to its gate with the old checks", async () => {
  using run = await started(`
nodes:
  - { id: code, instruction: Code, artifact: code.txt, next: verify }
  - { id: verify, instruction: Verify, outputs: [result], next: approve }
  - id: approve
    type: gate
    prompt: Checks say \${steps.verify.outputs.result}
    show: code.txt
    options: [{ id: ship, label: Ship, to: end }, { id: rework, label: Rework, to: code }]`);
  run.write("code.txt", "one");
  await run.complete("code");
  await run.complete("verify", { result: "green" });
  await run.decide("approve", "rework");
  run.write("code.txt", "two");
  equal((await run.complete("code")).step, "verify");
  await refused(run.decide("approve", "ship"), /not active/);
  match((await run.complete("verify", { result: "red" })).prompt, /^Checks say red/);

  run.write("code.txt", "three");
  await refused(run.decide("approve", "ship"), /code\.txt/);
});

Deno.test("inserting a step in mid-run repeats no finished work", async () => {
  const [first, last] = ["{ id: a, instruction: A, next: b }", "{ id: b, instruction: B }"];
  using run = await started(`nodes: [${first}, ${last}]`);
  await run.complete("a");
  run.write("main.yaml", `nodes: [{ id: new, instruction: N, next: a }, ${first}, ${last}]`);
  await refused(run.complete("b"), /maestro rebase/);
  await run.json("rebase");
  equal((await run.complete("b")).action, "done");
  equal((await run.state()).steps.a.visits, 1);
});

Deno.test("large prompts and results stay out of the lead's context", async () => {
  using run = await started(`
nodes:
  - { id: plan, instruction: ${"Plan. ".repeat(20_000)}, outputs: [text], next: build }
  - { id: build, instruction: "Follow \${steps.plan.outputs.text}" }`);
  run.write("outputs.json", JSON.stringify({ text: "step ".repeat(20_000) }));
  for (const call of [["next"], ["complete", "--step", "plan", "--outputs-file", "outputs.json"]]) {
    const line = await run.text(...call);
    ok(line.length <= 600, line);
    ok(run.read(JSON.parse(line).prompt_file).length > 99_000);
  }
});

Deno.test("data reaches a shell as it is, and is never run", async () => {
  using run = await started(`
nodes:
  - { id: write, instruction: Write, outputs: { text: string }, next: save }
  - id: save
    type: script
    run: [sh, -c, "printf %s \${steps.write.outputs.text} > bare; printf %s '\${steps.write.outputs.text}' > quoted"]`);
  const text = `'; touch ran; "$(touch ran)" \`touch ran\` \${inputs.slug} * \\ é\n`.repeat(700) + "end";
  await run.complete("write", { text });
  await run.text("run", "main.yaml", "--slug", "demo");
  deepEqual([run.read("bare"), run.read("quoted"), run.exists("ran")], [text, text, false]);
});

Deno.test("neither a CRLF checkout nor an unreadable ledger opens a gate", async () => {
  using run = await started(`nodes:${gated()}`);
  for (const [path, text] of Object.entries(snapshot(run))) {
    run.write(path, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  }
  equal((await run.json("next")).action, "ask_gate");

  const journal = ".maestro/local/.git/store/runs/demo/journal.jsonl";
  run.write(journal, `garbled\r\n${run.read(journal)}`);
  for (const call of [["next"], ["init", "--slug", "demo", "--workflow", "main.yaml"]]) {
    const { code, stdout, stderr } = await run.call(call);
    deepEqual([code, stdout], [3, ""]);
    match(stderr, /journal\.jsonl:1 is damaged/);
  }
});

Deno.test("a misplaced key or an unreadable condition is an error, and starts no run", async () => {
  for (const [slip, message] of [["confirm: direct", /"confirm"/], ["when: a >= b && c", /condition/i]]) {
    using project = new TestProject({
      "main.yaml": `nodes:\n  - id: ship\n    instruction: Ship\n    ${slip}\n`,
    });
    const { code, stdout, stderr } = await project.call([
      "init",
      "--slug",
      "demo",
      "--workflow",
      "main.yaml",
    ]);
    equal(code, 1);
    match(stdout + stderr, message);
    match(stdout + stderr, /main\.yaml:4:/);
    ok(!project.exists(".maestro/runs/demo"));
  }
});

Deno.test("an old lock is not stolen, and racing writers lose nothing", async () => {
  using run = await started(`nodes:${gated()}`);
  await run.driver.ledger.locked(async () => {
    Deno.utimeSync(run.path(".maestro/local/.git/store/runs/demo/lock"), 0, 0);
    const { stderr } = await run.call(["note", "--text", "Thief"], { env: { MAESTRO_LOCK_TIMEOUT: "0.1" } });
    match(stderr, /Another process has held/);
  });
  const notes = ["a", "b", "c", "d", "e", "f"];
  await Promise.all(notes.map((text) => run.json("note", "--text", text)));
  deepEqual((await run.state()).notes.map(({ text }) => text).sort(), notes);
});

Deno.test("a worktree starts from the checked-out branch, and its unmerged work is kept", async () => {
  using run = await started("nodes: [{ id: build, instruction: Build, isolate: worktree }]");
  run.commit().git("checkout", "-q", "-b", "feature");
  run.write("earlier.txt", "Only on the feature branch");
  run.commit();
  await run.next();
  const { path, base } = (await run.state()).steps.build.worktree;
  deepEqual([base, run.exists(`${path}/earlier.txt`)], [run.git("rev-parse", "feature"), true]);

  run.write(`${path}/work.txt`, "Unmerged");
  run.commit(path);
  await run.complete("build");
  match(await run.text("clean"), /Kept .*not merged into feature/);
  equal(run.read(`${path}/work.txt`), "Unmerged");
});

Deno.test("neither installing again nor saving in the builder overwrites an edit", async () => {
  using project = new TestProject().commit();
  const install = () => project.text("install", "claude-code");
  await install();
  const file = ".maestro/workflows/quick-change.yaml";
  const edited = `# Ours.\n${project.read(file)}ui:   {owner: 007}   # Odd, and meant.\n`;
  project.write(file, edited);
  await install();
  equal(project.read(file), edited);
  equal(
    editText(edited, (workflow) => workflow.name = "ours"),
    edited.replace("name: quick-change", "name: ours"),
  );
});

Deno.test("a failing script leaves no secret in a tracked file", async () => {
  const TOKEN = "made-up-token-0123456789";
  using run = await started(`
nodes:
  - id: push
    type: script
    run: [sh, -c, 'echo "denied for $TOKEN" >&2; echo "{\\"sent\\": \\"$TOKEN\\"}"; exit 1']
    env: { TOKEN: "\${env.TOKEN}" }
    on_fail: abort`);
  ok((await run.call(["run", "main.yaml", "--slug", "demo"], { env: { TOKEN } })).code);
  const committed = run.commit().git("show", "HEAD");
  match(committed, /"sent":"\$\{steps\.push\.outputs\.sent\}/);
  ok(!committed.includes(TOKEN));
});
