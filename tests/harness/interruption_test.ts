// A person interrupts a worker, compacts the conversation and goes on. Claude Code's are in plugin_test.ts.
import { deepStrictEqual, equal } from "node:assert/strict";
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { dispatchCall, request, WAIT_AGENT } from "../support/mock_lead.ts";
import { shellCall, taskOf } from "../support/mock_worker.ts";
import { clientTests } from "./real_client.ts";
import { installed } from "./support.ts";
import { inCodex, inTerminal } from "./terminal.ts";

const testOn = clientTests(import.meta.url);

/** The keys that interrupt, what shows that they have, and the same for a compaction. */
const SCRIPTS = {
  codex: { stop: ["Escape", /interrupted/i], compact: ["/compact", /compacted/i] },
  copilot: {
    stop: ["Escape", "Escape", /esc esc stop agents/, "Escape", "Escape", /\? help/],
    compact: ["/compact", /Compaction completed/],
  },
  gemini: { stop: ["Escape", /cancel+ed/i], compact: ["/compress", /Nothing to compress/] },
  opencode: { stop: ["Escape", /again/, "Escape", /interrupted/], compact: ["/compact", /Nothing to add/] },
};

/** A lead that knows no more of its run than the reminder says. */
function afterSummary({ client, items }) {
  const heard = items.map(({ text }) => text).join("\n");
  const since = items.slice(items.findLastIndex(({ text }) => text?.includes("Go on.")));
  const slug = /You are leading a Maestro run.*--slug (\S+) --peek/.exec(heard)?.[1];
  if (!slug) return "Which run?";
  const actions = since.flatMap(({ text }) => text?.match(/\{"action":.*\}/) ?? []).map((json) =>
    JSON.parse(json)
  );
  if (actions.at(-1)?.action === "done") return "The run is done";
  const calls = since.filter(({ kind }) => kind === "call").length;
  const next = [
    () => shellCall(client, `maestro init --slug ${slug}`),
    () => shellCall(client, `maestro next --slug ${slug}`),
    () => dispatchCall(client, actions.at(-1)),
    ...client === "codex" ? [() => WAIT_AGENT] : [],
  ][calls];
  return next ? [next()] : "Stuck";
}

for (const [client, { stop, compact: [command, compacted] }] of Object.entries(SCRIPTS)) {
  testOn(
    client,
    "an interrupted worker spends no attempt, and after a compaction the lead takes the run up",
    async () => {
      const [working, ended] = [Promise.withResolvers(), Promise.withResolvers()];
      let lead;
      const intercept = async (conversation) => {
        if (!taskOf(conversation)) return lead?.(conversation);
        if (lead || !conversation.items.some(({ kind }) => kind === "result")) return undefined;
        working.resolve();
        await ended.promise;
        return "Too late";
      };
      await using rig = await installed(client, "nodes: [{ id: a, instruction: Work, retries: 0 }]", {
        intercept,
      });
      const message = request(client, "main");
      await using person = client === "codex"
        ? await inCodex(rig.home, message)
        : await inTerminal(rig.home, client, ...CHAT_CLIENTS[client].interactive(message));
      try {
        await person.play(working.promise, ...stop);
        // Copilot offers its tools in the request for a summary too.
        lead = () => "Nothing to add";
        await person.play(command, new RegExp(command), "Enter", compacted);
        const { status, attempts } = rig.state().steps.a;
        deepStrictEqual([status, attempts], ["pending", 0]);

        lead = afterSummary;
        await person.play("Go on.", /Go on\./, "Enter", /The run is done|Which run|Stuck/);
        equal(rig.leadItems().at(-1).text, "The run is done");
      } finally {
        ended.resolve();
      }
      const { run, steps: { a } } = rig.state();
      deepStrictEqual([run.status, a.via, a.attempts], ["done", "hook", 0]);
    },
  );
}
