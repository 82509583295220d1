// What a run costs a lead, counted in what the real clients sent. As a program it prints a table for tools/bench/lead.ts.
import { equal, ok } from "node:assert/strict";
import { agentAction } from "../../engine/run/tasks/prompt.ts";
import { Driver } from "../../mod.ts";
import { players, service, SLUG } from "../pack/feature.ts";
import { Lead } from "../pack/lead.ts";
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { findClient } from "../support/clients.ts";
import { request } from "../support/mock_lead.ts";
import { shellCall, taskOf } from "../support/mock_worker.ts";
import { idleBytes, STACKS } from "./idle_cost.ts";
import { quickChange } from "./quick_change.ts";
import { callsIn, installed, type Setup } from "./support.ts";

const INSTRUCTION = `${"Weigh every side of the matter. ".repeat(60)}\nResult: {"verdict": "pass"}`;
const sizeOf = (texts: (string | undefined)[]) => new TextEncoder().encode(texts.join("")).length;

function chain(length: number) {
  const nodes = Array.from({ length }, (_, index) => ({
    id: `review${index}`,
    instruction: INSTRUCTION,
    artifact: `\${run.dir}/review${index}.md`,
    outputs: ["verdict"],
    next: index + 1 < length ? `review${index + 1}` : "end",
  }));
  return JSON.stringify({ nodes });
}

/** Bytes are the lead's tool inputs and all that Maestro sent it, without the client's own framing. */
async function totals(steps: number, setup: Setup) {
  await using rig = await installed("claude", chain(steps), setup);
  await rig.say(request("claude", "main"));
  equal(rig.state().run.status, "done");
  const items = rig.leadItems();
  const texts = items.map((item) =>
    item.kind === "call"
      ? JSON.stringify(item.input)
      : item.text.match(/(?:Maestro recorded|^\{"action":).*/gm)?.join("")
  );
  return {
    turns: rig.leadExchanges().length,
    engineCalls: callsIn(items).filter((call) => call !== "Agent").length,
    bytes: sizeOf(texts),
  };
}

/** The difference between a short chain and a long one, which leaves out the cost of starting and ending. */
export async function leadCost(setup: Setup, [few, many] = [2, 8]) {
  const [short, long] = [await totals(few, setup), await totals(many, setup)];
  const perStep = (measure: string) => (long[measure] - short[measure]) / (many - few);
  return {
    turnsPerStep: perStep("turns"),
    engineCallsPerStep: perStep("engineCalls"),
    bytesPerStep: Math.round(perStep("bytes")),
  };
}

/**
 * The bytes of each worker step on the happy path of sdlc-main: its action, its dispatch, the worker's last line and
 * the report. The pack's scripted players do the workers' work, and answer the questions at a terminal.
 */
export async function sdlcBytes(setup: Setup) {
  const results: string[] = [];
  const answered = new Set<string>();
  const intercept = async (conversation) => {
    const driver = new Driver(cast.project, SLUG);
    const token = /(\w+)\.md and do/.exec(taskOf(conversation) ?? "")?.[1];
    if (token) {
      const action = await driver.read((run) =>
        agentAction(run, [...run.cursors].find((step) => run.entry(step).token === token))
      );
      await cast.carryOut(
        { send: ({ outputs }) => results.push(JSON.stringify(outputs)) },
        action.step,
        action,
      );
      return `Finished.\n${results.at(-1)}`;
    }
    const served = conversation.items.flatMap(({ text }) => text?.match(/\{"action":.*\}/g) ?? []).at(-1);
    if (!served?.startsWith('{"action":"ask_') || answered.has(served)) return undefined;
    answered.add(served);
    await cast.carryOut(driver, JSON.parse(served).step, JSON.parse(served));
    return [shellCall("claude", `maestro next --slug ${SLUG}`)];
  };
  const input = "feature=Let members save searches";
  await using rig = await installed("claude", undefined, {
    ...setup,
    foreground: true,
    files: service("."),
    input,
    intercept,
  });
  const cast = new Lead(rig.project.commit(), SLUG, players(rig.project));
  const said = await rig.say(request("claude", "sdlc-main", SLUG));
  equal(rig.state(SLUG).run.status, "done", said);

  const items = rig.leadItems();
  const typed = items.filter((item) => item.kind === "call").map(({ input }) => JSON.stringify(input))
    .filter((input) => /do what it says|complete-batch/.test(input));
  const served = items.flatMap(({ text }) => text?.match(/(?:Maestro recorded|^\{"action":).*/gm) ?? [])
    .filter((line) => !line.includes('{"action":') || line.includes('{"action":"run_agent'));
  return {
    steps: results.length,
    bytes: Math.round(sizeOf([...typed, ...served, ...typed.length ? results : []]) / results.length),
  };
}

const judged = (value: number, limit: number) => `${limit} at most: ${value <= limit ? "met" : "**missed**"}`;
const LEADS = {
  "The plugin leads": {},
  "The model leads, with hooks": { plugin: false },
  "The model leads, without hooks": { hooks: false },
};

const OTHERS = Object.entries(CHAT_CLIENTS).map(([client, { title }]) => [title, client]);

const TABLES = {
  async *lead() {
    yield ["Claude Code", "Workers", "Lead requests per step", "Engine calls per step", "Bytes per step"];
    for (const [name, setup] of Object.entries(LEADS)) {
      for (const foreground of setup === LEADS["The plugin leads"] ? [true] : [true, false]) {
        const { turnsPerStep, engineCallsPerStep, bytesPerStep } = await leadCost({ ...setup, foreground });
        yield [
          name,
          foreground ? "Foreground" : "Background",
          turnsPerStep.toFixed(1),
          engineCallsPerStep.toFixed(1),
          bytesPerStep,
        ];
      }
    }
  },
  async *"sdlc-bytes"() {
    yield ["Claude Code", "Worker steps of `sdlc-main`", "Bytes per step", "Target"];
    for (const [name, setup] of Object.entries(LEADS)) {
      const { steps, bytes } = await sdlcBytes(setup);
      yield [name, steps, bytes, judged(bytes, 600)];
    }
  },
  async *"quick-change"() {
    yield ["A whole `quick-change`", "Lead requests", "Worker requests", "Hooks that started Maestro"];
    for (
      const [name, client, setup] of [
        ["Claude Code", "claude"],
        ["Claude Code, plugin off", "claude", {
          plugin: false,
        }],
        ["Codex", "codex"],
        ...OTHERS,
      ]
    ) {
      await using rig = await quickChange(client, setup);
      const lead = rig.leadExchanges().length;
      yield [
        name,
        lead,
        rig.model.exchanges.length - lead,
        rig.home.maestroCalls().filter((call) => call.startsWith("hook")).length,
      ];
    }
  },
  async *idle() {
    yield ["Client", "Stacks", "Bytes added to a request", "Target"];
    for (const [name, client] of [["Claude Code", "claude"], ["Codex", "codex"], ...OTHERS]) {
      for (const [index, bytes] of (await idleBytes(client)).entries()) {
        yield [name, STACKS[index], bytes, judged(bytes, 2000)];
      }
    }
  },
};

if (import.meta.main) {
  ok(
    ["claude", "codex", ...Object.keys(CHAT_CLIENTS)].every(findClient),
    "Not all of the clients are under $MAESTRO_CLIENTS",
  );
  for await (const row of TABLES[Deno.args[0]]()) console.log(JSON.stringify(row.map(String)));
}
