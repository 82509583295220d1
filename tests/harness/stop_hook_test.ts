import { deepStrictEqual, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { led } from "./hook_rig.ts";

const SCRIPT = '{ id: s, type: script, run: ["true"] }';
const GATE = "{ id: g, type: gate, prompt: Go?, options: [{ id: go, label: Go, to: end }] }";
const beside = (step) =>
  `nodes: [{ id: p, type: parallel, branches: [{ id: x, start: s, steps: [${SCRIPT}] }, { id: y, start: g, steps: [${step}] }] }]`;

Deno.test("the stop hook presses twice for each state of the run", async () => {
  using run = await led(`nodes: [${SCRIPT}]`);
  const decisions = [];
  for (let stop = 0; stop < 3; stop++) decisions.push((await run.fire("Stop"))?.decision);
  deepStrictEqual(decisions, ["block", "block", undefined]);
  await run.text("note", "--text", "Moved");
  match((await run.fire("Stop")).reason, /maestro next --slug demo/);
});

Deno.test("it lets go for a person, a lead's own step, a pause and the end", async () => {
  for (const step of [GATE, "{ id: g, instruction: Talk, execution: lead }"]) {
    using run = await led(beside(step));
    equal(await run.fire("Stop"), undefined);
  }
  using run = await led(`nodes: [${SCRIPT}]`);
  await run.text("pause");
  equal(await run.fire("Stop"), undefined);
  await run.text("resume");
  equal((await run.fire("Stop")).decision, "block");
  await run.text("complete", "--step", "s", "--exit-code", "0");
  equal(await run.fire("Stop"), undefined);
});

Deno.test("it lets go for workers in flight, but not for one that was never started", async () => {
  using run = await led("nodes: [{ id: a, instruction: Work }]");
  equal(await run.fire("Stop", { background_tasks: [{ type: "subagent", status: "running" }] }), undefined);
  match(
    (await run.fire("Stop", { background_tasks: [{ type: "shell", command: "npm start" }] })).reason,
    /--peek/,
  );
  await run.takeUp(run.first);
  equal(await run.fire("Stop"), undefined);
});

Deno.test("once the person speaks, it lets go until the lead takes the run up again", async () => {
  using run = await led("nodes: [{ id: a, instruction: Work, next: s }, " + SCRIPT + "]");
  await run.fire("UserPromptSubmit", { prompt: "Hold on, explain the parser" });
  await run.returns(run.first, '{"ok": true}');
  await run.shell("maestro status; maestro next --slug demo --peek; echo 'maestro next --slug demo'");
  equal(await run.fire("Stop"), undefined);
  await run.tool("mcp__maestro__next", { slug: "demo" });
  equal((await run.fire("Stop")).decision, "block");
  match((await run.fire("SessionStart", { source: "compact" })).additionalContext, /--slug demo --peek/);
});

Deno.test("other conversations, and Cursor running Claude Code's hooks, are left alone", async () => {
  using run = await led(`nodes: [${SCRIPT}]`);
  equal(await run.fire("Stop", { session_id: "../other" }), undefined);
  equal(await run.fire("Stop", { conversation_id: "lead" }), undefined);
});

Deno.test("bad input or a damaged run lets the harness carry on", async () => {
  using run = await led(`nodes: [${SCRIPT}]`);
  run.write(".maestro/local/.git/store/runs/demo/journal.jsonl", "damaged\n{}\n");
  const events = [{ hook_event_name: "Stop" }, { hook_event_name: "PreToolUse", tool_input: 7 }, {}];
  for (
    const stdin of [
      "",
      "{",
      "null",
      ...events.map((event) => JSON.stringify({ session_id: "lead", ...event })),
    ]
  ) {
    const { code, stdout, stderr } = await run.call(["hook", "claude-code"], { stdin });
    deepStrictEqual([code, stdout, stderr.includes("    at ")], [0, "", false]);
  }
});

Deno.test("a hook with nothing to do writes nothing", async () => {
  using project = new TestProject();
  for (const hook_event_name of ["UserPromptSubmit", "PreToolUse", "Stop"]) {
    const stdin = JSON.stringify({
      hook_event_name,
      session_id: "s",
      tool_name: "Bash",
      tool_input: { command: "ls" },
    });
    deepStrictEqual(await project.call(["hook", "claude-code"], { stdin }), {
      code: 0,
      stdout: "",
      stderr: "",
    });
  }
  deepStrictEqual([...Deno.readDirSync(project.root)], []);
});
