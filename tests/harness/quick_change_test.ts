import { deepStrictEqual, equal } from "node:assert/strict";
import { findClient } from "../support/clients.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { quickChange } from "./quick_change.ts";

for (const client of ["claude", "codex"]) {
  const found = findClient(client) && findProgram("tmux");
  testNeeding(
    `${client} under $MAESTRO_CLIENTS, and tmux`,
    found,
    `${client}: quick-change ends in a real commit`,
    async () => {
      await using rig = await quickChange(client);
      equal(rig.project.git("diff", "--name-only", "main", "change/demo"), "changed.txt");
      const { steps, run: { outputs } } = rig.state();
      deepStrictEqual([steps.implement.via, steps.implement.attempts], ["hook", 0]);
      equal(outputs.commit, rig.project.git("rev-parse", "change/demo"));
      if (client === "claude") equal(rig.leadExchanges().length, 2);
    },
  );
}
