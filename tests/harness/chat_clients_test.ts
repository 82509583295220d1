// Copilot CLI, Gemini CLI and OpenCode, each as a new user has it, against the mock model.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { request } from "../support/mock_lead.ts";
import { readCall, shellCall } from "../support/mock_worker.ts";
import { inChatClient } from "./chat_terminal.ts";
import { quickChange } from "./quick_change.ts";
import { clientTests } from "./real_client.ts";
import { callsIn, installed, QUESTIONS, RELEASE } from "./support.ts";
import { inTerminal } from "./terminal.ts";

const testOn = clientTests(import.meta.url);

const WORKERS = ["plan", "build[api]/write", "build[web]/write", "judge"];

/** Gemini's hooks make every call but the first two and a wave's. */
const LEAD_CALLS = {
  copilot: ["init", "task", "task", "task", "task", "exec", "ask_user"],
  gemini: ["init", "invoke_agent", "invoke_agent"],
  opencode: ["init", "task", "task", "task", "task", "exec", "question"],
};

/** What a person must add for a headless worker to edit and commit. */
const GRANTS = { copilot: ["--allow-all-tools"], gemini: ["--approval-mode=yolo"], opencode: [] };

const HEADLESS = `nodes:
  - id: note
    tools: [Read]
    instruction: |
      Try: touch out-of-bounds
      Content: a note
      Result: {"count": 2}
    artifact: note.md
    outputs: { count: number }
    next: code
  - { id: code, instruction: Change it, isolate: worktree }
`;

for (const client of Object.keys(CHAT_CLIENTS)) {
  const test = (name, fn) => testOn(client, name, fn);

  test("hooks record results and the answer once, with Claude Code installed beside it", async () => {
    // Copilot creates a file only in a folder that exists.
    await using rig = await installed(client, RELEASE, { files: { "out/.keep": "" } });
    await rig.project.text("install", "claude-code");
    await using person = await inChatClient(rig, client, request(client, "main"));
    await person.chooses("Publish");
    await person.play(/The run is done/);

    const { steps, gates } = rig.state();
    for (const step of WORKERS) deepStrictEqual([steps[step].via, steps[step].attempts], ["hook", 0]);
    deepStrictEqual(gates.map(({ option, via }) => [option, via]), [["publish", "hook"]]);
    equal(rig.project.read("out/all.md"), "api\nweb\n");
    match(rig.toldToWorkers(), /"verdict" in "out\/verdict.json" is "maybe"/);
    deepStrictEqual(callsIn(rig.leadItems()).filter((call) => !call.endsWith("skill")), LEAD_CALLS[client]);
    const { billed, reported } = await rig.workerTokens();
    deepStrictEqual(reported, client === "opencode" ? billed : []);
  });

  test("a lead that stops is pressed on; a person gives a gate its text and answers an interview", async () => {
    const start = "maestro init --slug demo --workflow main && maestro next --slug demo --serial";
    // It takes the first action, a script, and stops without doing it.
    const intercept = ({ items }) => {
      const heard = JSON.stringify(items);
      if (!heard.includes("# Lead a run") || heard.includes("is not finished")) return undefined;
      return heard.includes(start) ? "That will do" : [shellCall(client, start)];
    };
    const workflow = QUESTIONS.replace(
      "nodes:",
      'nodes:\n  - { id: first, type: script, run: ["true"], next: pick }',
    );
    await using rig = await installed(client, workflow, { intercept });
    await using person = await inChatClient(rig, client, request(client, "main"));
    if (client === "gemini") await person.chooses("More options…");
    await person.chooses("Another");
    await person.writes("Not now", "teal");
    await person.chooses("Accept the proposal");
    await person.writes('What should "Name" say', "Zed");
    if (client !== "copilot") await person.play(/Review/, "Enter");
    await person.play(/The run is done/);

    const { gates } = rig.state();
    deepStrictEqual(gates.map(({ option, via, input }) => [option, via, input]), [["other", "hook", "teal"]]);
    const [size, name] = JSON.parse(rig.project.read("decisions.json")).decisions;
    deepStrictEqual([size.source, size.via, name.answer, name.via], [
      "accepted-proposal",
      "hook",
      "Zed",
      "hook",
    ]);
  });

  test("a teammate who has no Maestro sees nothing of it", async () => {
    const intercept = ({ items }) =>
      items.some(({ kind }) => kind === "result") ? "All listed" : [shellCall(client, "ls")];
    await using rig = await installed(client, RELEASE, { intercept });
    Deno.removeSync(`${rig.home.path}/bin/maestro`);
    await using person = await inChatClient(rig, client, "What is here?");
    await person.play(/All listed/);
    equal(
      /.*(?:not found|ENOENT|hook.*fail|renamed|conflict).*/i.exec(await person.screen())?.[0],
      undefined,
    );
  });

  test("quick-change ends in a real commit", async () => {
    await using rig = await quickChange(client);
    equal(rig.project.git("diff", "--name-only", "main", "change/demo"), "changed.txt");
    const { steps, run: { outputs } } = rig.state();
    deepStrictEqual([steps.implement.via, steps.implement.attempts], ["hook", 0]);
    equal(outputs.commit, rig.project.git("rev-parse", "change/demo"));
  });

  test("`maestro run` holds a worker to its tools, and lets another commit in its checkout", async () => {
    await using rig = await installed(client, HEADLESS);
    rig.project.commit();
    const run = ["maestro", "run", "main", "--slug", "demo", "--harness", client];
    if (GRANTS[client].length) {
      match((await rig.home.run(...run)).stderr, /refuses to edit files.*--harness-arg/s);
    }
    const { code, stdout, stderr } = await rig.home.run(
      ...run,
      ...GRANTS[client].map((arg) => `--harness-arg=${arg}`),
    );
    equal(code, 0, stdout + stderr);

    const { note, code: { attempts } } = rig.state().steps;
    deepStrictEqual([note.outputs, note.attempts, attempts], [{ count: 2 }, 0, 0]);
    equal(rig.project.read("note.md"), "a note\n");
    ok(!rig.project.exists("out-of-bounds"));
    match(rig.toldToWorkers(), /may use only these tools: Read/);
    equal(rig.project.git("log", "--all", "--format=%s", "--", "changed.txt"), "Change");
    const { billed, reported } = await rig.workerTokens();
    deepStrictEqual(reported, client === "copilot" ? [] : billed);
  });

  test("safe verbs need no approval, over MCP too; other commands do, and step skills are unlisted yet readable", async () => {
    const skill = ".agents/skills/repo-review/SKILL.md";
    const calls = () => [
      readCall(client, rig.project.path(skill)),
      CHAT_CLIENTS[client].mcp("init", { slug: "by-mcp", workflow: "main" }),
      shellCall(client, "maestro init --slug by-shell --workflow main"),
      shellCall(client, "maestro status --slug by-shell && touch unasked"),
    ];
    const intercept = ({ items }) => {
      const call = calls()[items.filter(({ kind }) => kind === "call").length];
      return call ? [call] : "Done";
    };
    // OpenCode asks about commands only when told to.
    const files = { "opencode.json": '{ "permission": { "bash": "ask" } }' };
    await using rig = await installed(client, RELEASE, { intercept, files, mcp: true });
    await rig.say("Hello");
    deepStrictEqual(["by-mcp", "by-shell"].map((slug) => rig.state(slug).run.status), ["running", "running"]);
    ok(callsIn(rig.leadItems()).includes("status"));
    ok(!rig.project.exists("unasked"));
    const sent = JSON.stringify(rig.model.exchanges[0].conversation);
    ok(sent.includes("Leads a Maestro workflow run"));
    ok(!sent.includes(/^description: "?(.{40})/m.exec(rig.project.read(skill))[1]));
    ok(JSON.stringify(rig.leadItems()).includes(/^# .+/m.exec(rig.project.read(skill))[0]));
    if (client !== "gemini") return;
    for (const [command, name] of [["/repo-review", "repo-review"], ["/maestro-plan", "plan"]]) {
      await rig.say(command);
      const heard = JSON.stringify(rig.leadExchanges().at(-1).conversation);
      ok(heard.includes(`Read the skill .agents/skills/${name}/SKILL.md`), command);
    }
  });
}

testOn("copilot", "a person's own deny rule beats Maestro's allow rules", async () => {
  const intercept = ({ items }) =>
    items.some(({ kind }) => kind === "call")
      ? "Done"
      : [shellCall("copilot", "maestro init --slug demo --workflow main")];
  await using rig = await installed("copilot", RELEASE, { intercept });
  for (const [rule, isRun] of [["shell(maestro:*)", false], ["shell(git push)", true]]) {
    await rig.home.run("copilot", "--deny-tool", rule, ...CHAT_CLIENTS.copilot.headless("Use maestro"));
    equal(rig.project.exists(".maestro/runs/demo"), isRun, rule);
  }
});

testOn("opencode", "/maestro alone reaches the model, with the skill", async () => {
  const intercept = ({ items }) => JSON.stringify(items).includes("# Lead a run") ? "Which run?" : "No skill";
  await using rig = await installed("opencode", RELEASE, { intercept });
  await using terminal = await inTerminal(rig.home, "opencode");
  await terminal.play(/Ask anything/, "/maestro", /Start or resume/, "Enter", /^(?!.*Start or resume)/s);
  await terminal.play("Enter", /Which run\?/);
});
