// What a person confirms during delivery holds for exactly the files that they were shown.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { refused } from "../support/driver.ts";
import { players, RUN, singleRepository, SLUG, writes } from "./feature.ts";
import { Lead, sample } from "./lead.ts";

const start = (folder, parts) =>
  new Lead(folder, SLUG, { ...players(folder), ...parts }).start("sdlc-main", { feature: "Saved searches" });

Deno.test("acceptance tests decide QA only as a person confirmed them, and are asked about once", async () => {
  using folder = singleRepository();
  const automate = (cases) => ({ write }) => {
    folder.write(`${RUN}/qa/lib/cases.sh`, cases);
    return { ...write(`sh ${RUN}/qa/lib/cases.sh\n`, "A report.\n"), suspects: [] };
  };
  const lead = await start(folder, {
    "qa/automate": [automate("false\n"), automate("false\n"), automate("true\n")],
  });
  const gate = await lead.lead("qa/confirm");
  ok(gate.show.includes(`${RUN}/qa/lib/cases.sh`));
  await refused(lead.decide(gate.step, "run", undefined, "lead"), /directly from a person/);
  await lead.decide(gate.step, "run");

  // The second round runs unasked. In the third, the agent has weakened a test.
  match((await lead.lead("qa/confirm")).prompt, /qa\/lib\/cases\.sh:\n-false\n\+true/);
  equal(lead.count("qa/acceptance"), 2);
  await lead.decide(gate.step, "skip");
  match((await lead.lead("approve_release")).prompt, /QA: UNVERIFIED: the acceptance tests were not run/);
  equal(lead.count("qa/acceptance"), 2);
});

Deno.test("an acceptance command is confirmed once, and the release gate says what nobody was shown", async () => {
  using folder = singleRepository();
  const automate = (script) => ({ write }) => ({ ...write(script, "A report.\n"), suspects: [] });
  const lead = await start(folder, {
    "qa/automate": [automate("false\n"), automate("true\n")],
    "qa/confirm": "always",
  });
  match((await lead.lead("approve_release")).prompt, /QA: .*you have not been shown, passed/);
  deepStrictEqual([lead.count("qa/confirm"), lead.count("qa/acceptance")], [1, 2]);
  deepStrictEqual((await lead.project.config()).commands, {
    root: { test: "npm run test", acceptance: 'sh "$MAESTRO_QA/run.sh"' },
  });
});

Deno.test("declining the acceptance tests does not excuse a later round in which they ran and failed", async () => {
  using folder = singleRepository();
  const automate = ({ write }) => ({ ...write("false\n", "A report.\n"), suspects: [] });
  const lead = await start(folder, { "qa/automate": automate });
  const gate = await lead.lead("qa/confirm");
  // A changed merge voids this round. By the next, the config has the command.
  const { repos: [merged] } = JSON.parse(folder.read(`${RUN}/qa/integration.json`));
  folder.write(`${merged.folder}/package.json`, "{}");
  folder.write("maestro.config.yaml", "commands: { root: { test: npm run test, acceptance: exit 1 } }");
  await lead.decide(gate.step, "skip");
  lead.parts["qa/automate"] = [automate, (desk) => {
    folder.write("maestro.config.yaml", "commands: { root: { test: npm run test, acceptance: exit 0 } }");
    return automate(desk);
  }];
  match((await lead.lead("approve_release")).prompt, /QA: The acceptance tests .* passed/);
  equal(lead.count("qa/acceptance"), 2);
});

Deno.test("a run of acceptance tests that changed after they were confirmed does not count", async () => {
  using folder = singleRepository();
  const rewriting = ({ write }) => ({
    ...write(`echo true >> ${RUN}/qa/run.sh\n`, "A report.\n"),
    suspects: [],
  });
  const lead = await start(folder, { "qa/automate": [rewriting, players(folder)["qa/automate"]] });
  const release = await lead.lead("approve_release");
  match(lead.lastPrompt("qa/automate"), /run\.sh changed after the tests were confirmed/);
  equal(lead.count("qa/confirm"), 2);
  ok(release.prompt.includes(`passed, merged with root at ${folder.git("rev-parse", "--short=10", "HEAD")}`));
});

Deno.test("rework needs no second approval of risky tasks, unless their plan has changed", async () => {
  using folder = singleRepository();
  const plan = JSON.parse(sample("tasks.json"));
  plan.tasks[0].needs_human_gate = true;
  const first = JSON.stringify(plan);
  plan.tasks[0].title = "Drop the members table";
  const lead = await start(folder, { "tasks/write": [writes(first), writes(JSON.stringify(plan))] });
  await lead.lead("approve_release");
  await lead.decide("approve_release", "fix", "Rename the flag");
  await lead.lead("approve_release");
  deepStrictEqual([lead.count("/implement"), lead.count("approve_tasks")], [2, 1]);

  await folder.json("correction-record", "--slug", SLUG, "--scope", "contract", "--text", "No members.");
  await lead.decide("approve_release", "fix", "And rename it back");
  await lead.lead("approve_release");
  deepStrictEqual([lead.count("tasks/write"), lead.count("approve_tasks")], [2, 2]);
  match(lead.lastPrompt("approve_tasks"), /Changed: repos\/root\/tasks\.json/);
  match(lead.lastPrompt("verify/review"), /1\. Rename the flag\s+2\. And rename it back/);
});

Deno.test("a contract edited by hand is reviewed and approved again, but not rewritten", async () => {
  using folder = singleRepository();
  const lead = await start(folder, {});
  await lead.lead("approve_design");
  const edited = `${sample("openapi.yaml")}x-owner: search\n`;
  folder.write(`${RUN}/openapi.yaml`, edited);
  await lead.lead("approve_design");
  await lead.decide("approve_design", "approve");
  await lead.lead("approve_design");
  const counts = ["contract/write", "cases/write", "review/review", "/implement"].map((s) => lead.count(s));
  deepStrictEqual([counts, folder.read(`${RUN}/openapi.yaml`)], [[1, 1, 2, 0], edited]);
});

Deno.test("a PRD whose criteria are only misnumbered or wrapped is mended with no second attempt", async () => {
  using folder = singleRepository();
  const untidy = sample("prd.md").replace("AC-02: ", "AC-07:\n  ");
  ok(untidy !== sample("prd.md"));
  const lead = await start(folder, {
    "prd/write": [writes(untidy.replace("## Summary", "## Other")), writes(untidy)],
  });
  await lead.lead("prd/approve");
  match(lead.lastPrompt("prd/write"), /"Summary" is missing/);
  deepStrictEqual([lead.count("prd/write"), folder.read(`${RUN}/prd.md`)], [2, sample("prd.md")]);
});

Deno.test("the release gate gives the cases that QA left out, and what the review pack finds outstanding", async () => {
  using folder = singleRepository();
  const saying = (step, summary) => (desk) => ({ ...players(folder)[step](desk), summary });
  const lead = await start(folder, {
    "qa/automate": saying("qa/automate", "7 passed, 4 not run."),
    "delivery/pack": saying("delivery/pack", "Outstanding: a major finding."),
  });
  match(
    (await lead.lead("approve_release")).prompt,
    /Their author says: 7 passed, 4 not run\.\s+Outstanding: a major finding\./,
  );
});
