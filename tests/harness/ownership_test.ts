// Hooks act for the run that a conversation leads, wherever it stands, and for no other.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { readdirSync } from "node:fs";
import { finished, testConfined } from "../binary/forms.ts";
import { TestProject } from "../support/cli.ts";
import { actionIn, led } from "./hook_rig.ts";

const FLOW = `nodes:
  - { id: write, instruction: Write, outputs: [title], next: ship }
  - { id: ship, type: gate, prompt: Ship?, confirm: direct, options: [{ id: go, label: Go, to: end }] }
`;
const RESULT = '{"title": "T"}';

const shell = (command) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });
const returned = (prompt) => ({
  hook_event_name: "PostToolUse",
  tool_name: "Agent",
  tool_response: { status: "completed", agentId: "a", prompt, content: [{ text: RESULT }] },
});

async function checkWorktree(call) {
  using project = new TestProject({ "flow.yaml": FLOW });
  using outside = new TestProject();
  const linked = outside.path("linked");
  const json = async (cwd, ...args) => JSON.parse(await call(cwd, args));
  const fire = async (event) => {
    const said = await call(linked, ["hook", "claude-code"], JSON.stringify({ session_id: "s", ...event }));
    const answer = said ? JSON.parse(said) : undefined;
    return answer?.hookSpecificOutput ?? answer;
  };
  await json(project.root, "init", "--slug", "main", "--workflow", "flow.yaml");
  project.commit().git("worktree", "add", "-q", linked);
  const copy = readdirSync(outside.path("linked/.maestro/runs/main/ledger"));

  // The worktree's own run first, then the main checkout's, in one conversation.
  await fire(shell("maestro init --slug own --workflow flow.yaml && maestro next --slug own"));
  await json(linked, "init", "--slug", "own", "--workflow", "flow.yaml");
  match((await fire({ hook_event_name: "Stop" })).reason, /"own" is not finished/);
  for (const slug of ["own", "main"]) {
    await fire(shell(`maestro next --slug ${slug}`));
    const { prompt } = await json(linked, "next", "--slug", slug);
    equal(actionIn(await fire(returned(prompt))).action, "ask_gate");
    const asking = { tool_name: "AskUserQuestion", tool_use_id: slug };
    const tool_input = { questions: [{ question: "Ship?" }] };
    const { updatedInput } = await fire({ hook_event_name: "PreToolUse", ...asking, tool_input });
    const tool_response = { ...updatedInput, answers: { "Ship?": "Go" } };
    equal(actionIn(await fire({ hook_event_name: "PostToolUse", ...asking, tool_response })).action, "done");
  }
  equal(JSON.parse(project.read(".maestro/runs/main/state.yaml")).gates[0].via, "hook");
  equal(readdirSync(outside.path("linked/.maestro/runs/main/ledger")).length, copy.length);
  ok(!project.exists(".maestro/runs/own") && !outside.exists("linked/.maestro/local/.git/store/runs/main"));
}

const NAME = "in a linked worktree, hooks move a run in the checkout that drives it";

Deno.test(NAME, async () => {
  using anywhere = new TestProject();
  await checkWorktree(async (cwd, args, stdin = "") =>
    stdoutOf(await anywhere.call(args, { cwd: `${"../".repeat(20)}${cwd}`, stdin }))
  );
});

testConfined(
  NAME,
  (maestro) =>
    checkWorktree(async (cwd, args, stdin) => stdoutOf(await finished(maestro.spawn(cwd, ...args), stdin))),
);

testConfined("a lead that has gone to another folder still has its results recorded", async (maestro) => {
  using project = new TestProject({ "flow.yaml": FLOW }).commit();
  using added = new TestProject().commit();
  const fire = async (cwd, event) => {
    const env = { ...maestro.env, CLAUDE_PROJECT_DIR: project.root };
    const options = { args: ["maestro", "hook", "claude-code"], cwd, env, clearEnv: true };
    const child = new Deno.Command("/usr/bin/env", {
      ...options,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    });
    return stdoutOf(await finished(child.spawn(), JSON.stringify({ session_id: "s", cwd, ...event })));
  };
  await maestro.json(project.root, "init", "--slug", "demo", "--workflow", "flow.yaml");
  await fire(project.root, shell("maestro next --slug demo"));
  const { prompt } = await maestro.json(project.root, "next", "--slug", "demo");
  await fire(added.root, { hook_event_name: "PreToolUse", tool_name: "Agent", tool_input: { prompt } });
  equal(actionIn(JSON.parse(await fire(added.root, returned(prompt))).hookSpecificOutput).action, "ask_gate");
  ok(!added.exists(".maestro"));
});

function stdoutOf({ code, stdout, stderr }) {
  deepStrictEqual([code, stderr], [0, ""]);
  return stdout;
}

Deno.test("a call about another project's run of the same name takes nothing over", async () => {
  using run = await led(FLOW);
  using other = new TestProject();
  for (const start of [`maestro --root ${other.root}`, `cd ${other.root} && maestro`]) {
    await run.shell(`${start} next --slug demo`, { session_id: "other" });
    equal(await run.fire("Stop", { session_id: "other" }), undefined, start);
  }
  match((await run.fire("Stop")).reason, /not finished/);
  await run.shell(`cd ${other.root} && maestro --root ${run.root} next --slug demo`, { session_id: "other" });
  match((await run.fire("Stop", { session_id: "other" })).reason, /not finished/);
});

Deno.test("a subagent that looks at the prompt of another conversation's run is not its worker", async () => {
  using run = await led(FLOW);
  await run.text("init", "--slug", "second", "--workflow", "main.yaml");
  const other = { session_id: "other" };
  await run.shell("maestro next --slug second", other);
  await run.shell(`cat ${run.first.prompt_file}`, { ...other, agent_id: "x" });
  const ending = { ...other, agent_id: "x", last_assistant_message: "It asks for a title." };
  equal(await run.fire("SubagentStop", ending), undefined);
});

Deno.test("taking a run over leaves the other conversation its workers of other runs", async () => {
  using run = await led(FLOW);
  await run.takeUp(run.first);
  await run.text("init", "--slug", "second", "--workflow", "main.yaml");
  await run.shell("maestro next --slug second");
  await run.shell("maestro next --slug second", { session_id: "other" });
  equal((await run.shell("maestro next --slug demo", { agent_id: "w1" }))?.permissionDecision, "deny");
});

Deno.test("no agent of a run may stand in for its person", async () => {
  using run = await led(FLOW, "codex");
  await run.takeUp(run.first);
  const standIns = ["maestro answer", "maestro run --slug demo", "cat replies | maestro mcp"];
  for (const fields of [{}, { agent_id: "w1" }]) {
    for (const command of standIns) {
      equal((await run.shell(command, fields))?.permissionDecision, "deny", command);
    }
  }
  for (const command of ["maestro answer --help", "maestro run checks.yaml"]) {
    equal(await run.shell(command), undefined, command);
  }
  equal(await run.shell("maestro answer", { session_id: "bystander" }), undefined);
});

Deno.test("a worker cannot start its run over", async () => {
  using run = await led(FLOW);
  await run.takeUp(run.first);
  const denial = await run.shell("maestro init --slug demo --force", { agent_id: "w1" });
  match(denial.permissionDecisionReason, /does not move the run/);
});
