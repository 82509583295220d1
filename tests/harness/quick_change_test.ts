import { deepStrictEqual, equal } from "node:assert/strict";
import { quickChange } from "./quick_change.ts";
import { clientTests } from "./real_client.ts";

const testOn = clientTests(import.meta.url);

for (const [client, leadRequests] of Object.entries({ claude: 2, codex: 9 })) {
  testOn(client, "quick-change ends in a real commit", async () => {
    await using rig = await quickChange(client);
    equal(rig.project.git("diff", "--name-only", "main", "change/demo"), "changed.txt");
    const { steps, run: { outputs } } = rig.state();
    deepStrictEqual([steps.implement.via, steps.implement.attempts], ["hook", 0]);
    equal(outputs.commit, rig.project.git("rev-parse", "change/demo"));
    equal(rig.leadExchanges().length, leadRequests);
  });
}

testOn("claude", "a rule that allows its one script spares the request that auto mode makes", async () => {
  await using rig = await quickChange("claude", { allow: ["Bash(maestro exec * -- npm run test)"] });
  equal(rig.leadExchanges().length, 1);
});
