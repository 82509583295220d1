// The clients' interactive modes, as a new user has them, with a model for a lead.
import { deepStrictEqual, equal } from "node:assert/strict";
import { findClient } from "../support/clients.ts";
import { request } from "../support/mock_lead.ts";
import { shellCall } from "../support/mock_worker.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { callsIn, installed, QUESTIONS, RELEASE } from "./support.ts";
import { inTerminal } from "./terminal.ts";

const test = (name, fn) =>
  testNeeding(
    "claude under $MAESTRO_CLIENTS, and tmux",
    findClient("claude") && findProgram("tmux"),
    name,
    fn,
  );

const start = ({ home }) => inTerminal(home, "claude", request("claude", "main"));

const decisions = (rig) => rig.state().gates.map(({ option, via, input }) => [option, via, input]);

test("a whole run costs the lead no engine call after the first action", async () => {
  await using rig = await installed("claude", RELEASE, { plugin: false });
  await using terminal = await start(rig);
  await terminal.play(/2\. Publish/, "2", /The run is done/);

  const calls = callsIn(rig.leadItems());
  deepStrictEqual(calls, ["init", "next", "Agent", "Agent", "Agent", "Agent", "exec", "AskUserQuestion"]);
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
    await terminal.play(/2\. Reply in chat/, "3", /❯ 3\./, "teal", /3\. teal/, "Enter");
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
    equal(rig.leadExchanges().length === 2, plugin);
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

const hasCodex = findClient("codex") && findProgram("tmux");

testNeeding(
  "codex under $MAESTRO_CLIENTS, and tmux",
  hasCodex,
  "Codex puts a gate in its own form",
  async () => {
    await using rig = await installed("codex", QUESTIONS, { mcp: true });
    await using terminal = await inTerminal(
      rig.home,
      "codex",
      "--dangerously-bypass-hook-trust",
      // Otherwise an Enter soon after quick typing counts as part of a paste.
      "--config=disable_paste_burst=true",
      request("codex", "main"),
    );
    await terminal.play(/6\. Another/, "6", /Field 2\/2/, "teal", /› teal/, "Enter");
    await terminal.play(/What should "Size" say/, "Escape", /Waiting for you|interrupted/i);
    deepStrictEqual(decisions(rig), [["other", "mcp", "teal"]]);
    deepStrictEqual(rig.state().steps.talk.interview.turns, []);
  },
);

testNeeding(
  "codex under $MAESTRO_CLIENTS, and tmux",
  hasCodex,
  "when Codex's hook server dies, the person is told before each call that goes unguarded",
  async () => {
    const intercept = ({ items }) => {
      const made = items.filter(({ kind }) => kind === "call").length;
      if (made === 1) rig.home.killHookServer();
      return made < 3 ? [shellCall("codex", `echo call${made}`)] : "All said";
    };
    await using rig = await installed("codex", RELEASE, { intercept });
    await using terminal = await inTerminal(rig.home, "codex", "--dangerously-bypass-hook-trust", "Hello");
    await terminal.play(/All said/);
    const [duringCalls] = (await terminal.screen()).split("All said");
    equal(duringCalls.match(/Hook failed/g)?.length, 2, duringCalls);
  },
);
