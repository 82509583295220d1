// tests/fixtures/released-sdlc-main/ is a run as the first release started it, with the plan that it froze.
import { deepStrictEqual, equal, match } from "node:assert/strict";
import { cpSync } from "node:fs";
import { REPO } from "../support/cli.ts";
import { adding, players, RUN, singleRepository, SLUG, writes } from "./feature.ts";
import { Lead, packFiles, sample } from "./lead.ts";

/** The run, in a project that still has the workflow files that it was started from. */
function released(folder) {
  cpSync(`${REPO}/tests/fixtures/released-sdlc-main`, folder.path(RUN), { recursive: true });
  for (const { file, source } of Object.values(JSON.parse(folder.read(`${RUN}/plan.json`)).files)) {
    folder.write(file, source);
  }
  const hld = (text) => writes(text, sample("open-questions.json"));
  return new Lead(folder, SLUG, {
    ...players(folder),
    "intake/brief": ({ write }) => ({ ...write("A brief.\n"), project: "A shop.", goal: "Saved searches." }),
    "intake/confirm": "confirm",
    "maps/decide": "proceed",
    "/questions": ({ write }) => ({ ...write(sample("questions.json")), held_back: false }),
    "hld/write": [hld(sample("hld.md")), hld(adding(sample("hld.md"), "Context and scope", "They expire."))],
    "approve_design": ["revise: They should expire", "approve"],
    "/triage": { corrections: [{ scope: "architecture", text: "Add expiry." }] },
    "qa/automate": ({ write, input }) => ({
      ...write(`test "$(cat ${JSON.parse(input("merged_code")).root}/limit.txt)" -ge 20\n`, "A report.\n"),
      suspects: [],
    }),
  });
}

Deno.test("an sdlc-main run of the first release finishes on today's built-ins, with its own gates", async () => {
  using folder = singleRepository();
  const lead = released(folder);
  match((await lead.lead("approve_release")).prompt, /Verified[^]*QA: The acceptance tests .*passed/);
  equal((await lead.lead()).action, "done");
  deepStrictEqual(["prd/approve", "hld/approve", "only/approve"].map((gate) => lead.count(gate)), [1, 2, 2]);
  equal(folder.git("show", `feature/${SLUG}:limit.txt`), "20");
  match(folder.read(`docs/features/${SLUG}/hld.md`), /They expire/);
});

for (const [gate, ...flags] of [["prd/approve"], ["approve_design"], ["approve_release", "--keep"]]) {
  Deno.test(`one that waits at ${gate} finishes on today's workflows, after a rebase`, async () => {
    using folder = singleRepository();
    const lead = released(folder);
    await lead.lead(gate);
    for (const [path, text] of Object.entries(packFiles())) folder.write(path, text);
    await folder.text("rebase", "--slug", SLUG, ...flags);
    await lead.start("sdlc-main");
    Object.assign(lead.parts, players(folder));
    equal((await lead.lead()).action, "done");
    deepStrictEqual([lead.count("prd/write"), lead.count("/implement")], [1, 1]);
  });
}

Deno.test("one that waits at a gate goes on as it began after the project is upgraded", async () => {
  using folder = singleRepository();
  const lead = released(folder);
  await lead.lead("approve_design");
  match(
    await folder.text("install", "claude-code", "--force"),
    /goes on under the workflow that it began with/,
  );
  equal((await lead.lead()).action, "done");
  deepStrictEqual(["intake/confirm", "prd/write", "/implement"].map((step) => lead.count(step)), [1, 1, 1]);
});
