import { equal, match } from "node:assert/strict";
import { changed, edited, expectComplaints, rules, SAMPLES } from "./support.ts";

const HLD = { path: "hld.md", open_questions: "open-questions.json" };
const hld = (...edits) => edited("hld.md", ...edits);
const lld = (...edits) => edited("lld.md", ...edits);
const NONE = [/- Whether unused.*/, "None."];

rules("validate_hld", HLD, [
  ["the sample passes", SAMPLES["hld.md"]],
  ["nested bullets are not counted", hld(["- `api` alone", "  - `api` alone"]), ["## Decision", /has 4 /]],
  ["nine bullets", hld(["- `api` alone", "- a\n- b\n- c\n- d\n- `api` alone"]), ["## Decision", /has 9 /]],
  ["no other section", hld(["### Flows", "## Flows"]), ["## Flows", /not a section/]],
  [
    "sections keep their order",
    hld(["## Delivery and risks", "## Context  and scope"], [
      "## Context and scope",
      "## Delivery and risks",
    ]),
    ["## Proposed", /out of order/],
    ["## Context", /out of order/],
  ],
  ["None with a deferred question", hld(NONE), ["## Open", /says None/]],
]);

Deno.test("validate_hld: the ledger holds only deferred questions, and None means that it is empty", async () => {
  const ledger = (change) => ({ "open-questions.json": changed("open-questions.json", change) });
  const empty = ledger((value) => value.questions = []);
  await expectComplaints("validate_hld", HLD, hld(NONE), [], empty);
  await expectComplaints("validate_hld", HLD, SAMPLES["hld.md"], [["## Open", /write only "None"/]], empty);
  const open = ledger((value) => value.questions[0].status = "open");
  await expectComplaints("validate_hld", HLD, SAMPLES["hld.md"], [['"status"', /only deferred/]], open);
});

Deno.test("validate_hld: vague words warn, outside code", async () => {
  const outputs = await expectComplaints("validate_hld", HLD, hld(["additive", "Robust `scalable`"]), []);
  equal(outputs.warning_count, 1);
  match(outputs.issues_summary, /^hld.md:\d+: warning: "Robust"/);
});

const DATA = /\| Field[^]*?(?=\n\n## API)/;
const API = /\| Operation[^]*?(?=\n\n## State)/;

rules("validate_lld", { path: "lld.md", parent_slug: "saved-searches", repo: "api" }, [
  ["the sample passes", SAMPLES["lld.md"]],
  [
    "sections may declare no change",
    lld([DATA, "No repository-owned persistence change."], [
      API,
      "No externally consumed\ninterface change.",
    ]),
  ],
  [
    "a todo list is no marker",
    lld(["A save locks", "A todo item, `TODO`, locks"], ["behavior", "behaviour"]),
  ],
  ["another repository", lld(["** api", "** web"]), ["web", /Repository is "web"/]],
  ["another feature", lld(["saved-searches", "x"]), ["Parent", /Parent feature is "x"/]],
  ["open decisions", lld(["| None |", "| tbd |"], ["503", "TODO"]), ["tbd", /"tbd"/], ["TODO", /"TODO"/]],
  ["three summary bullets", lld([/- Store.*\n/, ""]), ["## Change", /has 3 .* 4 to 7/]],
  ["one step", lld([/2\. Add.*\n/, ""]), ["## Implementation", /has 1 .* 2 to 10/]],
  ["a seam with no code", lld([/`src\/routes.*/, "The routes."]), ["## Existing", /names no code/]],
  [
    "a vague data model",
    lld([DATA, "We add a table."]),
    ...[/no table/, /type/, /keys/, /migration/].map((pattern) => ["## Data", pattern]),
  ],
  ["an API with no authorization", lld(["Authorization", "Author"]), ["## API", /authorization/]],
  ["no handoff", lld(["### Frontend handoff", "### Notes"]), ["## API", /Frontend handoff/]],
  [
    "an empty handoff",
    lld(["The contract is", "Ask.\n\n### Notes\n\nThe contract is"]),
    ["### Frontend", /where the contract is/],
    ["### Frontend", /fixture, example or mock/],
  ],
]);
