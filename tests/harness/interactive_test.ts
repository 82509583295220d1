// The clients' interactive modes, as a new user has them, with a model for a lead.
import { deepStrictEqual, equal, match } from "node:assert/strict";
import { request } from "../support/mock_lead.ts";
import { shellCall } from "../support/mock_worker.ts";
import { clientTests } from "./real_client.ts";
import { callsIn, installed, QUESTIONS, RELEASE } from "./support.ts";
import { inCodex, inTerminal } from "./terminal.ts";

const testOn = clientTests(import.meta.url);
const test = (name, fn) => testOn("claude", name, fn);

const start = ({ home }) => inTerminal(home, "claude", request("claude", "main"));

const decisions = (rig) => rig.state().gates.map(({ option, via, input }) => [option, via, input]);

test("a whole run costs the lead no engine call after the first action", async () => {
  await using rig = await installed("claude", RELEASE, { plugin: false });
  await using terminal = await start(rig);
  await terminal.play(/2\. Publish/, "2", /The run is done/);

  const calls = callsIn(rig.leadItems());
  deepStrictEqual(calls, ["init", "Agent", "Agent", "Agent", "Agent", "exec", "AskUserQuestion"]);
  deepStrictEqual(decisions(rig), [["publish", "hook", undefined]]);
  const { judge } = rig.state().steps;
  deepStrictEqual([judge.via, judge.attempts], ["hook", 0]);
  const { billed, reported } = await rig.workerTokens();
  deepStrictEqual(reported, billed);
});

for (const plugin of [true, false]) {
  const led = plugin ? "led by the plugin" : "led by the model";

  test(`${led}, a person turns a gate's pages, gives its text and answers an interview`, async () => {
    await using rig = await installed("claude", QUESTIONS, { plugin });
    await using terminal = await start(rig);
    await terminal.play(/4\. More options/, "4", /2\. Another/, "2");
    await terminal.play(/2\. Not now/, "3", /❯ 3\./, "teal", /3\. teal/, "Enter");
    await terminal.play(/1\. Accept the proposal/, "1");
    await terminal.play(/What should "Name" say/, "3", /❯ 3\./, "Zed", /3\. Zed/, "Enter");
    await terminal.play(/Submit answers/, "Enter", /The run is done/);

    deepStrictEqual(decisions(rig), [["other", "hook", "teal"]]);
    const stored = JSON.parse(rig.project.read("decisions.json")).decisions;
    deepStrictEqual(stored.map(({ source, via }) => [source, via]), [["accepted-proposal", "hook"], [
      "user-answer",
      "hook",
    ]]);
    equal(stored[1].answer, "Zed");
    equal(rig.leadExchanges().length === 1, plugin);
  });

  test(`${led}, a cancelled dialog decides nothing`, async () => {
    await using rig = await installed("claude", QUESTIONS, { plugin });
    await using terminal = await start(rig);
    await terminal.play(/4\. More options/, "Escape", /declined|Interrupted|cancel+ed|Waiting for you/i);
    deepStrictEqual([decisions(rig), rig.state().run.cursors], [[], ["pick"]]);
  });
}

test("over MCP a gate is a form, unless the form would cut the question short", async () => {
  await using rig = await installed("claude", QUESTIONS, { mcp: true });
  await using terminal = await start(rig);
  await terminal.play(/requests your input/, "Right", /❯ ◯ \(not now\)/);
  for (const label of ["Red", "Green", "Blue", "Grey", "Another"]) {
    await terminal.play("Down", new RegExp(`❯ ◯ ${label}`));
  }
  await terminal.play("Space", /▸ Another/, "Enter", /❯ colour/, "teal", /: +teal/, "Enter");
  await terminal.play(/❯ Accept/, "Enter", /Waiting for you/);
  deepStrictEqual(decisions(rig), [["other", "mcp", "teal"]]);
  equal(JSON.stringify(rig.leadItems()).includes("too long for the client's form"), true);
});

testOn("codex", "a gate is put in its own form", async () => {
  await using rig = await installed("codex", QUESTIONS, { mcp: true });
  await using terminal = await inCodex(rig.home, request("codex", "main"));
  await terminal.play(/6\. Another/, "6", /Field 2\/2/, "teal", /› teal/, "Enter");
  await terminal.play(/What should "Size" say/, "Escape", /Waiting for you|interrupted/i);
  deepStrictEqual(decisions(rig), [["other", "mcp", "teal"]]);
  deepStrictEqual(rig.state().steps.talk.interview.turns, []);
});

testOn("codex", "a teammate who has no Maestro sees nothing of it", async () => {
  const intercept = ({ items }) =>
    items.some(({ kind }) => kind === "result") ? "All listed" : [shellCall("codex", "ls")];
  await using rig = await installed("codex", RELEASE, { intercept });
  Deno.removeSync(`${rig.home.path}/bin/maestro`);
  await using terminal = await inCodex(rig.home, "What is here?");
  await terminal.play(/All listed/);
  equal(/.*(?:not found|hook|fail).*/i.exec(await terminal.screen())?.[0], undefined);
  // The terminal folds warnings away, and this prints them.
  const { stderr } = await rig.home.run("codex", "exec", "--dangerously-bypass-hook-trust", "What is here?");
  match(stderr, /PreToolUse Completed/);
  equal(/.*(?:not found|MCP|fail).*/i.exec(stderr)?.[0], undefined);
});

test("the manual's status line shows where a run stands", async () => {
  await using rig = await installed("claude", QUESTIONS, { plugin: false });
  const manual = Deno.readTextFileSync(new URL("../../docs/reference/harnesses.md", import.meta.url));
  const settings = JSON.parse(rig.project.read(".claude/settings.local.json"));
  const offered = JSON.parse(/^\{ "statusLine".*/m.exec(manual)[0]);
  rig.project.write(".claude/settings.local.json", JSON.stringify({ ...settings, ...offered }));
  await rig.project.text("init", "--slug", "demo", "--workflow", "main");
  await using terminal = await inTerminal(rig.home, "claude");
  await terminal.play(/demo: running.*\n.*pick/);
});
