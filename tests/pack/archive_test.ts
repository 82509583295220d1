import { deepStrictEqual, equal, match } from "node:assert/strict";
import { refused } from "../support/driver.ts";
import { adding, players, RUN, singleRepository, SLUG } from "./feature.ts";
import { builtin, Lead, sample } from "./lead.ts";

Deno.test("a correction is kept once, folded into copies only, and published over nobody's work", async () => {
  using folder = singleRepository();
  const lead = await new Lead(folder, SLUG, players(folder)).start("sdlc-main", {
    feature: "Saved searches",
  });
  const correct = (...flags) => folder.call(["correction-record", "--text", "Searches expire.", ...flags]);
  match((await correct("--scope", "architecture")).stderr, /no design to correct yet/);
  await lead.lead("approve_design");
  match(
    (await correct("--scope", "repository", "--repo", "api")).stderr,
    /"api" is not one of the repositories/,
  );
  match((await correct("--scope", "architecture", "--parent-slug", "other")).stderr, /not "other"/);
  const first = JSON.parse((await correct("--scope", "architecture")).stdout);
  const { id } = first;
  deepStrictEqual([first.overrides, first.duplicate, folder.exists(first.receipt_path)], [
    ["hld.md"],
    false,
    true,
  ]);
  const again = JSON.parse((await correct("--scope", "architecture", "--parent-slug", SLUG)).stdout);
  deepStrictEqual(again, { ...first, duplicate: true });
  match(folder.read(`${RUN}/corrections.md`), /Overrides hld\.md:\n\n> Searches expire\./);

  const call = (name, args = {}) => builtin(folder, name, { slug: SLUG, ...args });
  const faults = async (applied) => (await call("seal_fold", { applied })).complaints.join("\n");
  const [copy, folded] = [
    `${RUN}/final-design/hld.md`,
    adding(sample("hld.md"), "Context and scope", "They expire."),
  ];
  equal((await call("plan_fold")).outputs.count, 1);
  match(await faults([id]), /is not folded into/);
  folder.write(copy, "They expire.\n");
  match(await faults([id]), /final-design\/hld\.md:1:/);
  folder.write(copy, folded);
  match(await faults([]), /must list exactly/);
  folder.write(`${RUN}/prd.md`, adding(sample("prd.md"), "Summary", "Slipped in."));
  match(await faults([id]), /prd\.md is not as it was approved/);
  folder.write(`${RUN}/prd.md`, sample("prd.md").replaceAll("\n", "\r\n"));

  const { sha256 } = (await call("seal_fold", { applied: [id] })).outputs;
  const publish = () => call("publish_design", { to: "docs/x", sha256 });
  folder.write("docs/x/hld.md", "Mine.\n");
  await refused(publish(), /docs\/x\/hld\.md holds other text/);
  deepStrictEqual(lead.project.files.list("docs/x"), ["hld.md"]);
  Deno.removeSync(folder.path("docs/x/hld.md"));
  await publish();
  equal(folder.read("docs/x/hld.md"), folded);
  folder.write(copy, `${folded}\nMore.\n`);
  await refused(publish(), /changed since it was sealed/);

  const receipt = `${RUN}/corrections/${id}.json`;
  folder.write(receipt, folder.read(receipt).replace("expire", "never expire"));
  await refused(call("effective_design"), /was edited after it was recorded/);
  folder.write(receipt, '{"format": 2}');
  await refused(call("effective_design"), /written by a later Maestro/);
});

Deno.test("only a gate's decision approves a document", async () => {
  using folder = singleRepository({ [`${RUN}/prd.md`]: sample("prd.md") });
  const path = `${RUN}/prd.md`;
  const { state, from } = (await builtin(folder, "document_state", { path })).outputs;
  equal(state, "unreviewed");
  await refused(builtin(folder, "record_document", { path, from }), /Nobody has approved/);
});

Deno.test("a PRD from elsewhere is imported however it was saved, unless it is not fit to approve", async () => {
  const theirs = sample("prd.md").replace("## Summary", "## Overview");
  using folder = singleRepository({
    [`${RUN}/requirement/PRD.md`]: `\uFEFF${theirs.replaceAll("\n", "\r\n")}`,
    [`${RUN}/requirement/hld.md`]: "Some notes.\n",
  });
  const { imported, unfit } = (await builtin(folder, "open_feature", { slug: SLUG })).outputs;
  deepStrictEqual(imported, ["prd.md"]);
  match(unfit, /^Your hld\.md is read as material only.*: hld\.md:1: this is too little/);
  equal(folder.read(`${RUN}/prd.md`), theirs);
  deepStrictEqual([folder.exists(`${RUN}/hld.md`), folder.read(`${RUN}/requirement/hld.md`)], [
    false,
    "Some notes.\n",
  ]);
  equal((await builtin(folder, "document_state", { path: `${RUN}/prd.md` })).outputs.state, "unreviewed");
});

Deno.test("a correction that arrives during the archive is not published without approval", async () => {
  using folder = singleRepository();
  const correct = (text) => folder.json("correction-record", "--scope", "verification", "--text", text);
  const lead = await new Lead(folder, SLUG, {
    ...players(folder),
    "archive/fold": async ({ input }) => {
      await correct("Drop the slow case.");
      const copy = `${input("copies")}test-cases.md`;
      folder.write(copy, `${folder.read(copy)}\nCorrected.\n`);
      return { applied: folder.read(input("corrections")).match(/CORR-\w+/g) };
    },
  }).start("sdlc-main", { feature: "Saved searches" });
  await lead.lead("approve_design");
  await correct("Test the limit.");
  await lead.lead("approve_release");
  await lead.lead("approve_design");
  deepStrictEqual([lead.count("archive/fold"), folder.exists("docs/features")], [1, false]);
  equal((await lead.lead()).action, "done");
  equal(lead.count("/implement"), 1);
});
