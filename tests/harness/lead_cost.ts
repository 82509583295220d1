// What a run costs a lead, counted in what the real clients sent. As a program it prints a table for tools/bench/lead.ts.
import { equal, ok } from "node:assert/strict";
import { agentAction } from "../../engine/run/tasks/prompt.ts";
import { Driver } from "../../mod.ts";
import { players, service, sized, SLUG } from "../pack/feature.ts";
import { Lead } from "../pack/lead.ts";
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { findClient } from "../support/clients.ts";
import { request } from "../support/mock_lead.ts";
import { shellCall, taskOf } from "../support/mock_worker.ts";
import { offline } from "../support/offline.ts";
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

/** All that Maestro sent a lead, without the client's own framing. */
const linesIn = (items) =>
  items.flatMap(({ text }) => text?.match(/(?:Maestro recorded|^\{"action":).*/gm) ?? []);
const typedIn = (items, pattern: RegExp) =>
  items.filter((item) => item.kind === "call").map(({ input }) => JSON.stringify(input))
    .filter((input) => pattern.test(input));

/**
 * The bytes of each worker step on the happy path of sdlc-main: its action, its dispatch, the worker's last line and
 * the report. The pack's scripted players do the workers' work, and answer the questions at a terminal.
 *
 * @param size What the intake judges the feature to be.
 * @param checks Whether workers check their results where their prompt offers that.
 */
export async function sdlcBytes(setup: Setup, { size = "small", checks = true } = {}) {
  const results: string[] = [];
  const answered = new Set<string>();
  const work = async (driver, path: string, token: string, conversation) => {
    const checked = conversation.items.find(({ kind }) => kind === "result");
    if (checked) return checked.text.trim();
    const action = await driver.read((run) =>
      agentAction(run, [...run.cursors].find((step) => run.entry(step).token === token))
    );
    let line;
    await cast.carryOut({ send: ({ outputs }) => line = JSON.stringify(outputs) }, action.step, action);
    const check = checks && /run: (.+) '<that JSON>'\nIf that prints/.exec(Deno.readTextFileSync(path))?.[1];
    return check ? [shellCall("claude", `${check} '${line}'`)] : line;
  };
  const intercept = async (conversation) => {
    const driver = new Driver(cast.project, SLUG);
    const [, path, token] = /Read (.+\/(\w+)\.md) and do/.exec(taskOf(conversation) ?? "") ?? [];
    if (token) {
      const reply = await work(driver, path, token, conversation);
      if (typeof reply !== "string") return reply;
      results.push(reply);
      return `Finished.\n${reply}`;
    }
    const served = conversation.items.flatMap(({ text }) => text?.match(/\{"action":.*\}/g) ?? []).at(-1);
    if (!served?.startsWith('{"action":"ask_') || answered.has(served)) return undefined;
    answered.add(served);
    await cast.carryOut(driver, JSON.parse(served).step, JSON.parse(served));
    return [shellCall("claude", `maestro next --slug ${SLUG} --brief`)];
  };
  const input = "feature=Let members save searches";
  await using rig = await installed("claude", undefined, {
    ...setup,
    foreground: true,
    files: service("."),
    input,
    intercept,
  });
  const cast = new Lead(rig.project.commit(), SLUG, {
    ...players(rig.project),
    "intake/brief": sized(size, "root"),
  });
  const said = await rig.say(request("claude", "sdlc-main", SLUG));
  equal(rig.state(SLUG).run.status, "done", said);

  const items = rig.leadItems();
  const dispatches = typedIn(items, /\.md and do it/);
  const parts = [
    linesIn(items).filter((line) => !line.includes('{"action":') || line.includes('{"action":"run_agent')),
    dispatches,
    dispatches.length ? results : [],
    typedIn(items, /maestro complete/),
  ];
  const perStep = (texts) => Math.round(sizeOf(texts) / results.length);
  return { steps: results.length, parts: parts.map(perStep), bytes: perStep(parts.flat()) };
}

/** The actions of a run's scripts, and the calls that ran them. */
function scriptBytes(items) {
  const served = linesIn(items).filter((line) => line.includes('{"action":"run_script'));
  return sizeOf([...served, ...typedIn(items, /maestro exec/)]);
}

const judged = (value: number, limit: number) => `${limit} at most: ${value <= limit ? "met" : "**missed**"}`;
const LEADS = {
  "The plugin leads": {},
  "The model leads, with hooks": { plugin: false },
  "The model leads, without hooks": { hooks: false },
};

const FEATURES = {
  "Small": {},
  "Small; no worker checks its result": { checks: false },
  "Large": { size: "large" },
};

const OTHERS = Object.entries(CHAT_CLIENTS).map(([client, { title }]) => [title, client]);

const TABLES = {
  async *lead() {
    yield [
      "Claude Code",
      "Workers",
      "Lead requests per step",
      "Target",
      "Engine calls per step",
      "Bytes per step",
    ];
    for (const [name, setup] of Object.entries(LEADS)) {
      for (const foreground of setup === LEADS["The plugin leads"] ? [true] : [true, false]) {
        const { turnsPerStep, engineCallsPerStep, bytesPerStep } = await leadCost({ ...setup, foreground });
        yield [
          name,
          foreground ? "Foreground" : "Background",
          turnsPerStep.toFixed(1),
          // A model dispatches, and ends its turn if the worker is in the background. Without hooks there is no target.
          setup.hooks === false
            ? ""
            : judged(turnsPerStep, setup.plugin === false ? (foreground ? 1 : 2) : 0),
          engineCallsPerStep.toFixed(1),
          bytesPerStep,
        ];
      }
    }
  },
  async *"sdlc-bytes"() {
    const parts = ["Action", "Dispatch", "Result", "Report"];
    yield ["Claude Code", "Feature", "Worker steps of `sdlc-main`", ...parts, "Bytes per step", "Target"];
    for (const [name, setup] of Object.entries(LEADS)) {
      for (const [feature, options] of Object.entries(FEATURES)) {
        const { steps, parts, bytes } = await sdlcBytes(setup, options);
        yield [name, feature, steps, ...parts, bytes, judged(bytes, 600)];
      }
    }
  },
  async *"quick-change"() {
    yield [
      "A whole `quick-change`",
      "Lead requests",
      "Worker requests",
      "Hooks that started Maestro",
      "Bytes of scripts",
    ];
    for (
      const [name, client, setup] of [
        ["Claude Code", "claude"],
        ["Claude Code, its script allowed", "claude", { allow: ["Bash(maestro exec *)"] }],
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
        scriptBytes(rig.leadItems()),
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

if (import.meta.main && !Deno.env.has("MAESTRO_TEST_OFFLINE")) {
  const args = offline(Deno.execPath(), "run", "-A", "--no-check", import.meta.filename, ...Deno.args);
  const again = new Deno.Command("unshare", { args, env: { MAESTRO_TEST_OFFLINE: "1" } });
  Deno.exitCode = (await again.spawn().status).code;
} else if (import.meta.main) {
  ok(
    ["claude", "codex", ...Object.keys(CHAT_CLIENTS)].every(findClient),
    "Not all of the clients are under $MAESTRO_CLIENTS",
  );
  for await (const row of TABLES[Deno.args[0]]()) console.log(JSON.stringify(row.map(String)));
}
