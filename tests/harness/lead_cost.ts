// What one more worker step costs a lead on Claude Code. As a program it prints that for tools/bench/lead.ts.
import { equal, ok } from "node:assert/strict";
import { findClient } from "../support/clients.ts";
import { request } from "../support/mock_lead.ts";
import { callsIn, installed, type Setup } from "./support.ts";

const INSTRUCTION = `${"Weigh every side of the matter. ".repeat(60)}\nResult: {"verdict": "pass"}`;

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
    bytes: new TextEncoder().encode(texts.join("")).length,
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

if (import.meta.main) {
  ok(findClient("claude"), "Claude Code is not installed under $MAESTRO_CLIENTS");
  const rows = [];
  for (const foreground of [true, false]) {
    for (const hooks of [true, false]) {
      const name = `${foreground ? "Foreground" : "Background"} workers, ${hooks ? "with" : "without"} hooks`;
      rows.push({ name, ...await leadCost({ foreground, hooks }) });
    }
  }
  console.log(JSON.stringify(rows));
}
