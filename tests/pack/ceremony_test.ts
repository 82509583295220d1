// What a feature costs a person and a model, counted on the real engine, in a project that has never used Maestro.
import { deepStrictEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { adding, lldFor, players, RUN, singleRepository, sized, SLUG, umbrella, writes } from "./feature.ts";
import { Lead, sample } from "./lead.ts";

const WISH = { feature: "Let members save searches" };
const LIBRARY_LLD = lldFor("root").replace(/## Data model[^]*?(?=## Implementation)/, "");
const KIRO = "# Requirements\n\n### Requirement 1\n\n#### Acceptance Criteria\n\n" +
  "1. WHEN a search is saved THEN it SHALL be listed\n2. It SHALL refuse a 21st\n3. It SHALL delete\n4. It SHALL be private\n";
const PLAN = "## Goal\n\nSaved searches.\n\n## Acceptance criteria\n\n- AC-01: A member keeps 20 searches.\n";

function start(folder, workflow, inputs, parts = {}) {
  const small = { "intake/brief": sized("small", "root"), "approve_plan": "approve", "accept": "accept" };
  return new Lead(folder, SLUG, { ...players(folder), ...small, ...parts }).start(workflow, inputs);
}

/** Leads a run to its end. Whatever was served with a prompt and no role, or as an interview, interrupted a person. */
async function cost(lead) {
  equal((await lead.lead()).action, "done");
  for (const prompt of Object.values(lead.prompts).flat()) doesNotMatch(prompt ?? "", /Not shown/);
  const asked = (step) => !lead.roles[step] && (lead.prompts[step][0] || step.endsWith("/interview"));
  return {
    interruptions: lead.served.filter(asked).length,
    dispatches: lead.served.filter((step) => lead.roles[step]).length,
  };
}

Deno.test("sdlc-main: a small feature with questions and an HTTP interface costs 5 interruptions and 11 dispatches", async () => {
  using folder = singleRepository();
  const lead = await start(folder, "sdlc-main", WISH);
  deepStrictEqual(await cost(lead), { interruptions: 5, dispatches: 11 });
  for (const step of ["/implement", "verify/review"]) {
    match(
      folder.read(/acceptance_criteria: (.*)/.exec(lead.lastPrompt(step))[1].replace(`${folder.root}/`, "")),
      /AC-02: .*21st/,
    );
  }
});

Deno.test("sdlc-main: a library feature has no HLD, contract or task plan, and its acceptance tests outlive the archive", async () => {
  using folder = singleRepository();
  const lead = await start(folder, "sdlc-main", WISH, { "only/write": writes(LIBRARY_LLD) });
  deepStrictEqual(await cost(lead), { interruptions: 5, dispatches: 10 });
  for (const name of ["hld.md", "openapi.yaml", "repos/root/tasks.json"]) {
    ok(!folder.exists(`${RUN}/${name}`), name);
  }
  for (const prompt of Object.values(lead.prompts).flat()) {
    doesNotMatch(prompt ?? "", /openapi\.yaml|tasks\.json|hld\.md/);
  }

  const acceptance = () =>
    new Deno.Command("sh", { args: [`${RUN}/qa/run.sh`], cwd: folder.root }).outputSync().success;
  equal(acceptance(), false);
  folder.git("merge", "-q", "--no-edit", `feature/${SLUG}`);
  equal(acceptance(), true);
});

Deno.test("sdlc-main: the contract and the test cases are written at once", async () => {
  using folder = singleRepository();
  const lead = await start(folder, "sdlc-main", WISH, {
    "contract/write": async (desk) => {
      const [{ active }] = (await folder.json("runs")).runs;
      equal(active.filter((step) => step.endsWith("/write")).length, 2);
      return writes(sample("openapi.yaml"))(desk);
    },
  });
  await lead.lead("approve_design");
  equal(lead.count("contract/write"), 1);
});

Deno.test("sdlc-main: a Kiro spec is taken as it is, and only what a PRD lacks is asked", async () => {
  const design = "# Design\n\n## Overview\n\nA list.\n\n## Components\n\n`limit.txt` holds the limit.\n";
  using folder = singleRepository({
    ".kiro/specs/search/requirements.md": KIRO,
    ".kiro/specs/search/design.md": design,
    "docs/Café idea.md": "# An idea\n\nMembers save searches.\n",
  });
  const lead = await start(folder, "sdlc-main", { spec: ".kiro/specs/search/" }, {
    "intake/brief": sized("large"),
  });
  await lead.lead("approve_design");
  deepStrictEqual(
    ["/questions", "/approve", "prd/write", "hld/write", "only/write"].map((s) => lead.count(s)),
    [0, 0, 0, 0, 0],
  );
  deepStrictEqual([folder.read(`${RUN}/prd.md`), folder.read(`${RUN}/lld/root.md`)], [KIRO, design]);
  match(folder.read(`${RUN}/criteria.md`), /AC-02: It SHALL refuse a 21st/);

  const other = await new Lead(folder, "idea", {
    ...lead.parts,
    "intake/brief": sized("small"),
    "prd/write": writes(KIRO),
  })
    .start("sdlc-main", { spec: "docs/Café idea.md" });
  await other.lead("approve_design");
  match(other.lastPrompt("prd/questions"), /nothing to test against/);
});

Deno.test("sdlc-main: a small feature in a workspace asks for no repository, and grows if it needs another", async () => {
  using folder = umbrella();
  const lead = await start(folder, "sdlc-main", WISH, {
    "intake/brief": sized("small", "API"),
    "/triage": { corrections: [{ scope: "architecture", text: "The web client lists them." }] },
  });
  match((await lead.lead("approve_design")).prompt, /repositories: api\./);
  equal(lead.count("lld/scope"), 0);
  await lead.decide("approve_design", "revise", "Show them in the web client too");
  match((await lead.lead("approve_design")).prompt, /repositories: api, web\./);
  ok(folder.exists(`${RUN}/hld.md`));
});

Deno.test("sdlc-main: an answer reversed at a gate is gone for every later reader, who also sees the difference", async () => {
  using folder = singleRepository();
  const expiring = (text, section) => adding(text, section, "A search expires after a year.");
  const lead = await start(folder, "sdlc-main", WISH, {
    "/triage": { corrections: [{ scope: "repository", repos: ["root"], text: "Add expiry." }] },
    "prd/write": [writes(sample("prd.md")), writes(expiring(sample("prd.md"), "Functional scope"))],
    "only/write": [
      // Nobody has reversed anything yet, so the writer's word is not taken.
      (desk) => ({ ...writes(lldFor("root"))(desk), superseded: ["prd/storage"] }),
      (desk) => ({
        ...writes(expiring(lldFor("root"), "State and flows"))(desk),
        superseded: ["prd/expiry"],
      }),
    ],
  });
  doesNotMatch((await lead.lead("approve_design")).prompt, /since you saw/);
  match(folder.read(`${RUN}/decisions.md`), /## prd\/expiry\n[^#]*limit of 20 bounds/);
  await lead.decide("approve_design", "revise", "They should expire after a year");
  const gate = await lead.lead("approve_design");

  const decisions = folder.read(`${RUN}/decisions.md`);
  match(decisions, /approve_design\n\n> They should expire after a year\n\n## prd\/storage/);
  doesNotMatch(decisions, /limit of 20 bounds/);
  for (const step of ["review/review", "prd/write", "only/write", "cases/write"]) {
    match(lead.lastPrompt(step), /decisions\.md/);
    doesNotMatch(lead.lastPrompt(step), /-context\.json/);
  }
  // The PRD held the old answer, though the feedback was taken to be about the LLD alone.
  match(lead.lastPrompt("prd/write"), /has reversed this decision/);
  match(lead.lastPrompt("only/write"), /prd\.md:\s+\+A search expires after a year/);
  match(
    gate.prompt,
    /Unchanged since you saw it: openapi\.yaml, test-cases\.md\. Changed: prd\.md, lld\/root\.md\./,
  );
  match(gate.prompt, /lld\/root\.md:\n\+A search expires after a year/);
  match(folder.read(gate.show.find((path) => path.endsWith(".diff"))), /^\+A search expires/m);
});

Deno.test("sdlc-main: a commit on the base reopens the design only if that rests on it", async () => {
  for (const [path, approvals] of [["README.md", 1], ["src/other.ts", 1], ["src/routes.ts", 2]]) {
    using folder = singleRepository();
    const lead = await start(folder, "sdlc-main", WISH, { "sync/decide": "current" });
    await lead.lead("approve_design");
    folder.write(path, "Someone else's work.\n");
    folder.commit();
    await lead.lead("approve_release");
    deepStrictEqual(
      [lead.count("approve_design"), lead.count("sync/decide")],
      [approvals, approvals - 1],
      path,
    );
    if (approvals > 1) match(lead.lastPrompt("sync/decide"), /differ in src\/routes\.ts/);
  }
});

Deno.test("feature: 3 interruptions and 3 dispatches, and the builders get the criteria and every request", async () => {
  using folder = singleRepository();
  const lead = await start(folder, "feature", WISH, { "plan": ({ write }) => write(PLAN) });
  deepStrictEqual(await cost(lead), { interruptions: 3, dispatches: 3 });
  equal(folder.git("show", `feature/${SLUG}:limit.txt`), "20");
  for (const step of ["/implement", "verify/review"]) {
    match(lead.lastPrompt(step), /acceptance_criteria: .*criteria\.md/);
  }
  match(folder.read(`${RUN}/criteria.md`), /AC-01: A member keeps 20 searches/);
});

Deno.test("feature: a spec is the plan, and a change asked for at the end reaches the reviewer", async () => {
  using folder = singleRepository({
    "specs/001/spec.md": KIRO,
    "specs/001/checklists/requirements.md": "- [x] Done",
  });
  const lead = await start(folder, "feature", { spec: "specs/001" }, {
    "accept": ["revise: Make it 50", "accept"],
    "/implement": ["20\n", "50\n"].map((limit) => ({ commit }) => commit({ "limit.txt": limit })),
  });
  equal((await lead.lead()).action, "done");
  deepStrictEqual([lead.served[0], folder.read(`${RUN}/plan.md`)], ["approve_plan", KIRO]);
  match(lead.lastPrompt("verify/review"), /1\. Make it 50/);
  doesNotMatch(lead.prompts["build/accept"][0], /last asked/);
  match(lead.lastPrompt("accept"), /Since you were last asked: .*\(git diff \w+ \w+\)/);
});

Deno.test("sdlc-main: a contract command gets a file with no contract, and QA may not name the throwaway merge", async () => {
  const config = `commands: { root: { test: "true", contract: 'grep -q "^paths" "$MAESTRO_CONTRACT"' } }\n`;
  using folder = singleRepository({ "maestro.config.yaml": config });
  const lead = await start(folder, "sdlc-main", WISH, {
    "only/write": writes(LIBRARY_LLD),
    "qa/automate": [
      ({ write, input }) => ({
        ...write(`cd ${JSON.parse(input("merged_code")).root}\n`, "A report.\n"),
        suspects: [],
      }),
      players(folder)["qa/automate"],
    ],
  });
  const release = await lead.lead("approve_release");
  deepStrictEqual([lead.count("verify/contract"), lead.count("verify/fix")], [1, 0]);
  match(lead.lastPrompt("qa/automate"), /run\.sh would stop working/);
  ok(release.show.includes(`${RUN}/repos/root/review.md`));
});

Deno.test("sdlc-main: a secret that a person repeats is in none of the feature's files", async () => {
  using folder = singleRepository();
  const flow = ".maestro/workflows/sdlc-main.yaml";
  folder.write(flow, folder.read(flow).replace("inputs:\n", "inputs:\n  key: { secret: true }\n"));
  const key = "sk-0123456789abcdef";
  const lead = await start(folder, "sdlc-main", { key, feature: `Save searches with ${key}` }, {
    "/triage": { corrections: [{ scope: "product", text: `Use ${key}.` }] },
  });
  await lead.lead("approve_design");
  await lead.decide("approve_design", "revise", `Sign them with ${key}`);
  await lead.lead("approve_design");
  match(folder.read(`${RUN}/decisions.md`), /Sign them with /);
  folder.git("add", "-A");
  doesNotMatch(folder.git("diff", "--cached"), new RegExp(key));
});
