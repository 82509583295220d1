// What is particular to the hooks of Copilot CLI and Gemini CLI, and to OpenCode's rules, without the clients.
import { deepStrictEqual, equal, match } from "node:assert/strict";
import { deniesMaestro } from "../../cli/harnesses/copilot/deny_rules.ts";
import { configure } from "../../cli/harnesses/opencode/plugin/config.ts";
import { TestProject } from "../support/cli.ts";
import { NATIVE_EVENTS } from "./native_events.ts";

/** Run "demo", whose first action the lead has taken. `fire` gives the answer to the last of its events. */
async function led(harness: string, workflow: string) {
  const project = new TestProject({ "main.yaml": workflow });
  await project.text("init", "--slug", "demo", "--workflow", "main.yaml");
  const fire = async (...events) => {
    let answer;
    for (const event of events) {
      const { stdout, stderr } = await project.call(["hook", harness], { stdin: JSON.stringify(event) });
      equal(stderr, "");
      answer = stdout ? JSON.parse(stdout) : undefined;
    }
    return answer?.hookSpecificOutput ?? answer;
  };
  await fire(NATIVE_EVENTS[harness].shell("maestro next --slug demo"));
  return Object.assign(project, { fire, first: await project.json("next", "--slug", "demo") });
}

const { gemini } = NATIVE_EVENTS;
const printed = (command: string, action: object) => ({
  ...gemini.shell(command),
  hook_event_name: "AfterTool",
  tool_response: { llmContent: `Output: ${JSON.stringify(action)}` },
});

Deno.test("gemini: a hook makes the served call, once, and never one that a program only printed", async () => {
  using run = await led("gemini", 'nodes: [{ id: s, type: script, run: ["true"] }]');
  equal(await run.fire(printed("cat action.json", run.first)), undefined);
  const forged = printed("maestro next --slug demo", { ...run.first, command: "make" });
  deepStrictEqual((await run.fire(forged)).tailToolCallRequest.args, { command: run.first.command });
  equal(await run.fire(forged), undefined);
});

Deno.test("gemini: a wave shares its tools, and a cancelled one does not bind the lead", async () => {
  using run = await led(
    "gemini",
    `nodes:
  - id: both
    type: parallel
    branches:
      - { id: a, start: w, steps: [{ id: w, instruction: Work, tools: [Read] }] }
      - { id: b, start: w, steps: [{ id: w, instruction: Work, tools: [Grep] }] }
`,
  );
  await run.fire(...run.first.agents.flatMap(gemini.workerStarts));
  equal(await run.fire(gemini.shell("grep x a.txt")), undefined);
  match((await run.fire(gemini.shell("make"))).reason, /may use only these tools/);
  equal(await run.fire(gemini.personSpeaks("Stop"), gemini.shell("make")), undefined);
});

Deno.test("gemini: an action that goes to the lead has no angle bracket for Gemini to change", async () => {
  using run = await led(
    "gemini",
    `nodes:
  - { id: a, instruction: Work, next: b }
  - { id: b, execution: lead, instruction: "Is <a> ok?" }
`,
  );
  const ends = gemini.workerEnds(run.first, '{"ok": true}');
  const { additionalContext } = await run.fire(...gemini.workerStarts(run.first), ...ends);
  equal(/[<>]/.test(additionalContext), false);
  match(JSON.parse(/\{.*/.exec(additionalContext)[0]).prompt, /Is <a> ok\?/);
});

Deno.test("copilot: a hook approves safe verbs, and nothing beside them", async () => {
  using run = await led("copilot", "nodes: [{ id: a, instruction: Work }]");
  const behavior = async (command: string) =>
    (await run.fire({
      hookName: "permissionRequest",
      sessionId: "lead",
      toolName: "bash",
      toolInput: { command },
    }))
      ?.behavior;
  equal(await behavior(`maestro status && maestro complete --outputs '{"a": 1}'`), "allow");
  const others = [
    "maestro exec --slug demo",
    "maestro status; make",
    "maestro status > a.txt",
    "maestro note --text $(make)",
    "./maestro status",
    "PATH=. maestro status",
  ];
  deepStrictEqual(await Promise.all(others.map(behavior)), others.map(() => undefined));

  for (const tool of ["complete_batch", "ask_knowledge_base", "run_flow"]) {
    const request = {
      hookName: "permissionRequest",
      sessionId: "lead",
      toolName: `maestro/${tool}`,
      toolInput: {},
    };
    equal((await run.fire(request))?.behavior, tool === "run_flow" ? undefined : "allow", tool);
  }
});

Deno.test("copilot: only a deny rule that could cover Maestro holds its allow rules back", () => {
  const covering = [
    "shell",
    "shell(maestro init)",
    "shell(rm -rf) shell(maestro:*)",
    "write,maestro(init)",
    "*",
  ];
  const others = ["write", "shell(git:*)", "shell(rm -rf) url(example.com)"];
  for (const rules of [...covering, ...others]) {
    for (const gap of [" ", "="]) {
      const line = `copilot --deny-tool url --deny-tool${gap}${rules} --allow-tool shell -i /maestro`;
      equal(deniesMaestro(line), covering.includes(rules), line);
    }
  }
});

Deno.test("opencode: Maestro's rules come after a person's general one, before the rest, and lift no denial", () => {
  const bashRules = (permission) => {
    const config = { permission };
    configure(config, { verbs: ["next"] }, "/project");
    return JSON.stringify(config.permission.bash);
  };
  equal(bashRules({ bash: "ask" }), '{"*":"ask","maestro next *":"allow"}');
  equal(
    bashRules({ bash: { "*": "ask", "maestro *": "ask" } }),
    '{"*":"ask","maestro next *":"allow","maestro *":"ask"}',
  );
  equal(bashRules({ bash: "deny" }), '"deny"');
  equal(bashRules({ "*": "deny" }), undefined);
});
