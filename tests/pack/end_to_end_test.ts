import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { refused } from "../support/driver.ts";
import { adding, lldFor, players, RUN, singleRepository, SLUG, umbrella, writes } from "./feature.ts";
import { Lead, passingReview, sample } from "./lead.ts";

function checkoutsOf(folder) {
  return Array.from(Deno.readDirSync(folder.path(folder.checkouts)), ({ name }) => name).filter((name) =>
    name[0] !== "."
  );
}

Deno.test("sdlc-main takes two repositories from a requirement to a published design", async () => {
  using folder = umbrella({ "maestro.config.yaml": "# Ours.\nmodels: { default: sonnet } # Cheap.\n" });
  const heads = () => ["api", "web"].map((repo) => folder.git("-C", `codebase/${repo}`, "rev-parse", "main"));
  const revisedHld = adding(sample("hld.md"), "Context and scope", "Guests cannot save searches.");
  const paging = { scope: "repository", repos: ["WEB"], text: "Page the list." };
  const lead = await new Lead(folder, SLUG, {
    ...players(folder),
    "hld/approve": ["revise: Say what guests get", "approve"],
    "hld/write": [sample("hld.md"), revisedHld].map((hld) => writes(hld)),
    "review/review": [
      ({ write }) => ({ ...write("Paging.\n"), blocking: true, corrections: [paging] }),
      passingReview,
    ],
    "review/findings": "correct",
    "web--v2:lld/write": writes(adding(lldFor("web"), "State and flows", "The list is paged.")),
    "repos--web:lld/write": writes(lldFor("web")),
    "delivery/scope": ["pick: mobile", "pick: API", "all"],
    "/implement": [
      ({ commit }) => commit({ "limit.txt": "twenty\n" }),
      ({ commit }) => commit({ "limit.txt": "50\n" }),
    ],
    "verify/fix": ({ commit, prompt }) => {
      match(prompt, /output_of_the_last_failed_tests:[^]*> grep -qxE/);
      return commit({ "limit.txt": "20\n" });
    },
    "deferred": ["more", "finish"],
    "archive/fold": ({ input }) => {
      const copy = `${input("copies")}lld/api.md`;
      folder.write(copy, adding(folder.read(copy), "State and flows", "A member keeps 50 searches."));
      return { applied: folder.read(input("corrections")).match(/CORR-\w+/g) };
    },
  }).start("sdlc-main", { feature: "Let members save searches" });

  // The design: the review's correction reopens the one LLD that it names, and no other approval.
  await lead.lead("--web:lld/approve");
  const { available, parent_slug, workstreams } = await folder.json("workstreams", "--slug", SLUG);
  deepStrictEqual([available, parent_slug], [true, SLUG]);
  deepStrictEqual(workstreams.map(({ design, detail }) => [design, detail]), [
    ["approved", "done"],
    ["not approved", "waiting on you: Approve the document"],
  ]);
  const gate = await lead.lead("approve_design");
  match(lead.lastPrompt("hld/write"), /Say what guests get/);
  match(lead.lastPrompt("lld/write"), /Page the list/);
  deepStrictEqual(lead.served.filter((step) => step.endsWith("/approve")), [
    "design/groundwork[product]/prd/approve",
    "design/hld/approve",
    "design/hld/approve",
    `${SLUG}--repos--api:lld/approve`,
    `${SLUG}--repos--web:lld/approve`,
    `${SLUG}--repos--web--v2:lld/approve`,
  ]);
  equal(
    JSON.parse(folder.read(`${RUN}/approvals/lld/api.md.json`)).basis["hld.md"],
    lead.project.files.hash(`${RUN}/hld.md`),
  );
  match(folder.read("codebase/api/docs/codebase-map.md"), new RegExp(`commit=${heads()[0]}`));
  ok(gate.show.includes(`${RUN}/lld/web.md`));
  await refused(lead.decide("approve_design", "approve", undefined, "lead"), /directly from a person/);

  // The first batch: the API alone, whose tests fail once.
  let release = await lead.lead("approve_release");
  match(lead.lastPrompt("delivery/scope"), /"mobile" is not one of the repositories/);
  deepStrictEqual([lead.count("verify/test"), lead.count("verify/fix"), lead.count("verify/review")], [
    2,
    1,
    1,
  ]);
  match(release.prompt, /api, feature\/saved-searches-api at \w+\. Verified/);
  match(release.prompt, /web: DEFERRED/);
  equal(
    folder.read("maestro.config.yaml"),
    '# Ours.\nmodels: { default: sonnet } # Cheap.\ncommands:\n  api:\n    test: "npm run test"\n',
  );
  const delivered = await folder.json("workstreams", "--slug", SLUG);
  deepStrictEqual(
    [delivered.available, ...delivered.workstreams.map(({ repo, code }) => `${repo} ${code}`)],
    [false, "api verified", "web not built"],
  );

  // A correction voids the design's approval, and the code that was built without it. The user's branch moves too.
  const text = "Keep 50 searches.";
  await folder.json(
    "correction-record",
    "--slug",
    SLUG,
    "--scope",
    "repository",
    "--repo",
    "api",
    "--text",
    text,
  );
  folder.write("codebase/api/NOTICE", "Someone else's work.\n");
  folder.commit("codebase/api");
  const before = heads();
  lead.parts["delivery/scope"] = ["pick: api", "all"];
  await lead.decide("approve_release", "approve");
  await lead.lead("approve_design");
  deepStrictEqual([lead.count("deferred"), lead.count("/implement")], [0, 1]);
  release = await lead.lead("approve_release");
  equal(lead.count("/approve"), 6);
  match(lead.lastPrompt("tasks/write"), /corrections\/CORR-\w+\.json has changed/);
  equal(lead.count("suites[0]/test"), 1);
  const integration = JSON.parse(folder.read(`${RUN}/qa/integration.json`)).repos[0];
  equal(
    folder.git("-C", integration.folder, "log", "-1", "--format=%P"),
    `${before[0]} ${integration.commit}`,
  );
  equal(folder.read(`${integration.folder}/limit.txt`), "50\n");

  // The deferred repository, then the archive.
  const ending = await lead.lead();
  equal(ending.action, "done");
  deepStrictEqual(ending.outputs.repos.map(({ name }) => name), ["api", "web"]);
  deepStrictEqual(["commands/confirm", "sync/decide", "approve_design"].map((step) => lead.count(step)), [
    2,
    0,
    2,
  ]);
  equal(folder.git("-C", "codebase/web", "show", "feature/saved-searches-web:limit.txt"), "50");
  deepStrictEqual(heads(), before);
  equal(folder.git("-C", "codebase/api", "branch", "--format=%(refname:short)"), `feature/${SLUG}-api\nmain`);
  deepStrictEqual(checkoutsOf(folder), []);
  match(folder.read(`docs/features/${SLUG}/lld/api.md`), /keeps 50 searches/);
  equal(folder.read(`${RUN}/lld/api.md`), lldFor("api"));
  equal(folder.read(`docs/features/${SLUG}/hld.md`), revisedHld);
  match(await folder.text("memory", "design"), /State each limit/);
  for (const file of lead.project.files.list(RUN).filter((name) => /\.(jsonl?|yaml)$/.test(name))) {
    ok(!folder.read(`${RUN}/${file}`).includes(folder.root), `${file} holds an absolute path`);
  }
});

Deno.test("a single repository needs no set-up, and a conflict with the user's branch becomes a gate", async () => {
  using folder = singleRepository();
  const lead = await new Lead(folder, SLUG, {
    ...players(folder),
    "/implement": [({ commit }) => {
      folder.write("limit.txt", "5\n");
      folder.git("commit", "-qam", "Meanwhile");
      return commit({ "limit.txt": "20\n" });
    }, ({ commit, input, worktree }) => {
      match(input("rework"), /Take the larger/);
      folder.git("-C", worktree, "merge", "-q", "-X", "ours", "--no-edit", "main");
      return commit({});
    }],
    "qa/conflict": "guide: Take the larger",
  }).start("sdlc-main", { feature: "Let members save searches" });

  // Committing the ledger moves HEAD, but is no change to the product.
  await lead.lead("approve_design");
  folder.commit();
  const ending = await lead.lead();
  equal(ending.action, "done");
  match(lead.lastPrompt("qa/conflict"), /root conflicts with commit \w+ in limit\.txt/);
  deepStrictEqual(lead.project.slugs(), [SLUG]);
  deepStrictEqual([lead.count("approve_design"), lead.count("tasks/write"), lead.count("/scope")], [1, 1, 0]);
  equal(folder.read("limit.txt"), "5\n");
  equal(folder.git("show", `feature/${SLUG}:limit.txt`), "20");
});

Deno.test("a revised HLD voids the approval of every LLD", async () => {
  using folder = umbrella();
  const lead = await new Lead(folder, SLUG, {
    ...players(folder),
    "hld/write": [sample("hld.md"), adding(sample("hld.md"), "Context and scope", "Searches expire.")]
      .map((hld) => writes(hld)),
    "/triage": { corrections: [{ scope: "architecture", text: "Add expiry." }] },
  }).start("sdlc-main", { feature: "Let members save searches" });
  await lead.lead("approve_design");
  await lead.decide("approve_design", "revise", "They should expire after a year");
  await lead.lead("approve_design");

  match(lead.lastPrompt("hld/write"), /Add expiry\.\s+The person's own words.*expire after a year/);
  match(lead.lastPrompt("lld/write"), /hld\.md has changed[^]*\+Searches expire\./);
  deepStrictEqual(["prd/approve", "hld/approve", "lld/approve"].map((gate) => lead.count(gate)), [1, 1, 4]);
  equal(folder.read(`${RUN}/corrections.md`), "# Corrections\n\nNone.\n");
});

Deno.test("the release gate is told what was not verified, and holds only for the commits that it showed", async () => {
  using folder = singleRepository({ [`${RUN}/requirement/prd.md`]: sample("prd.md") });
  let worktree;
  const lead = await new Lead(folder, SLUG, {
    ...players(folder),
    "commands/confirm": "skip",
    "/implement": (desk) => {
      worktree = desk.worktree;
      return desk.commit({ "limit.txt": "3\n" });
    },
    "delivery/stuck": "accept",
  }).start("sdlc-main");

  const release = await lead.lead("approve_release");
  deepStrictEqual(["prd/questions", "prd/write", "prd/approve"].map((step) => lead.count(step)), [0, 0, 0]);
  match(release.prompt, /UNVERIFIED: there is no test command/);
  match(release.prompt, /QA: FAILING/);
  equal(lead.count("qa/acceptance"), 4);

  folder.write(`${worktree}/slipped-in.txt`, "Never reviewed.\n");
  folder.commit(worktree);
  await lead.decide("approve_release", "approve");
  const reviews = lead.count("verify/review");
  const again = await lead.lead("approve_release");
  ok(again.prompt.includes(folder.git("-C", worktree, "rev-parse", "--short=10", "HEAD")));
  ok(lead.count("verify/review") > reviews);
  ok(!folder.exists("docs/features"));
});

Deno.test("a document edited after its approval is asked about again, and so is all of a run that starts over", async () => {
  using folder = singleRepository();
  const lead = await new Lead(folder, SLUG, players(folder)).start("sdlc-main", {
    feature: "Saved searches",
  });
  await lead.lead("approve_design");
  folder.write(`${RUN}/lld/root.md`, adding(lldFor("root"), "State and flows", "Nobody approved this."));
  await lead.lead("approve_design");
  await lead.decide("approve_design", "approve");
  await lead.lead("approve_design");
  equal(lead.count("review/review"), 2);
  equal(lead.count("/implement"), 0);

  await lead.start("sdlc-main", { feature: "Saved searches" }, true);
  equal((await lead.lead("/approve")).step, "design/groundwork[product]/prd/approve");
});

Deno.test("the contract command finds the contract, and QA cannot pass by editing the code", async () => {
  const config = `commands: { root: { test: "", contract: 'grep -q "^openapi" "$MAESTRO_CONTRACT"' } }\n`;
  using folder = singleRepository({ "maestro.config.yaml": config });
  const honest = players(folder)["qa/automate"];
  const lead = await new Lead(folder, SLUG, {
    ...players(folder),
    "qa/automate": [(desk) => {
      folder.write(`${RUN}/qa/cases.test.js`, "// Collected by the project's runner.\n");
      folder.write(`${RUN}/qa/cases.sh`, `cd ${folder.root}/src\n`);
      return honest(desk);
    }, (desk) => {
      Deno.removeSync(folder.path(`${RUN}/qa/cases.test.js`));
      Deno.removeSync(folder.path(`${RUN}/qa/cases.sh`));
      folder.write(`${JSON.parse(desk.input("merged_code")).root}/limit.txt`, "99\n");
      return honest(desk);
    }, honest],
  }).start("sdlc-main", { feature: "Saved searches" });
  await lead.lead("approve_release");
  match(lead.prompts["delivery/qa/automate"][1], /cases\.test\.js would be picked up/);
  match(lead.prompts["delivery/qa/automate"][1], /cases\.sh would work on this machine only/);
  deepStrictEqual(["verify/contract", "verify/test", "qa/acceptance"].map((step) => lead.count(step)), [
    1,
    0,
    2,
  ]);
});

Deno.test("a design from the Python Maestro is approved afresh, with its corrections", async () => {
  const inherited = {
    "requirement/prd.md": sample("prd.md"),
    "hld.md": sample("hld.md"),
    "lld/root.md": lldFor("root"),
    "workspace-lock.json": '{"schema_version": 1}',
    "lld-repos.json": '{"schema_version": 1}',
    "approved-corrections/CORR-0123456789ab.json": '{"schema_version": 1}',
    "approved-corrections.md": "Keep 50 searches.\n",
  };
  using folder = singleRepository(
    Object.fromEntries(Object.entries(inherited).map(([name, text]) => [`${RUN}/${name}`, text])),
  );
  const lead = await new Lead(folder, SLUG, players(folder)).start("sdlc-main");
  await lead.lead("approve_design");
  deepStrictEqual([lead.count("/approve"), lead.count("/questions")], [0, 0]);
  match(
    folder.read(`${RUN}/corrections.md`),
    /Overrides prd\.md, hld\.md, lld\/root\.md:\n\n> Keep 50 searches/,
  );
});

Deno.test("a rejected feature keeps its work and says where, and clean takes its other worktrees", async () => {
  using folder = umbrella();
  const plan = JSON.parse(sample("tasks.json"));
  plan.tasks[0].needs_human_gate = true;
  const lead = await new Lead(folder, SLUG, {
    ...players(folder),
    "tasks/write": async (desk) => {
      match(await folder.text("clean"), /^(Kept .* is still live\n?)+$/);
      return writes(JSON.stringify(plan))(desk);
    },
    "[1]/repo/approve_tasks": "defer",
    "/implement": ({ commit }) => {
      folder.write("codebase/api/NOTICE", "So that the test needs a merge commit.\n");
      folder.commit("codebase/api");
      return commit({ "limit.txt": "20\n" });
    },
    "approve_release": "reject",
  }).start("sdlc-main", { feature: "Saved searches" });
  const worktrees = () => checkoutsOf(folder);
  await lead.lead("approve_release");
  equal(worktrees().length, 3);

  const { reason } = await lead.lead();
  await folder.text("clean");
  equal(worktrees().length, 1);
  ok(reason.includes(`${worktrees()[0]} (feature/${SLUG}-api): 1 commit is not merged into main`), reason);
  equal(folder.git("-C", "codebase/api", "branch", "--format=%(refname:short)"), `feature/${SLUG}-api\nmain`);
});
