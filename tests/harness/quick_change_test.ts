import { deepStrictEqual, equal } from "node:assert/strict";
import { openProject } from "../../cli/project.ts";
import { Driver } from "../../mod.ts";
import { FILES, quickChange } from "./quick_change.ts";
import { clientTests } from "./real_client.ts";
import { installed } from "./support.ts";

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

testOn("codex", "`maestro run` takes quick-change to a real commit, through Codex's sandbox", async () => {
  await using rig = await installed("codex", undefined, { files: FILES });
  rig.project.commit();
  await rig.project.text("init", "--slug", "demo", "--workflow", "quick-change", "--input", "change=Greet");
  const driver = new Driver(openProject(rig.project.root), "demo");
  const run = () => rig.home.run("maestro", "run", "--slug", "demo", "--harness", "codex");
  for (const option of ["confirm", "accept"]) {
    equal((await run()).code, 5);
    const [{ step }] = await driver.questions();
    await driver.send({ type: "decide", step, option, via: "tty" });
  }
  equal((await run()).code, 0);
  equal(rig.project.git("diff", "--name-only", "main", "change/demo"), "changed.txt");
  deepStrictEqual([rig.state().steps.implement.attempts, rig.leadExchanges()], [0, []]);
});
