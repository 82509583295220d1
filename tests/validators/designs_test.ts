import { changed, edited, expectComplaints, rules, SAMPLES } from "./support.ts";

const HLD = { path: "hld.md", open_questions: "open-questions.json" };
const hld = (...edits) => edited("hld.md", ...edits);
const lld = (...edits) => edited("lld.md", ...edits);
const NONE = [/- Whether unused.*/, "None."];

rules("validate_hld", HLD, [
  ["the sample passes", SAMPLES["hld.md"]],
  ["nested bullets are not counted", hld(["- `api` alone", "  - a\n  - b\n  - c\n  - d\n- `api` alone"])],
  ["a section that does not apply is left out", hld([/## Delivery and risks[^]*?(?=## Open)/, ""])],
  ["the design is required", hld(["## Proposed design", "### Later"]), [
    "# HLD",
    /"Proposed design" is missing/,
  ]],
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
  ["None with a deferred question", hld(NONE), ["## Open", /has questions/]],
]);

Deno.test("validate_hld: the ledger holds only deferred questions, and None means that it is empty", async () => {
  const ledger = (change) => ({ "open-questions.json": changed("open-questions.json", change) });
  const empty = ledger((value) => value.questions = []);
  for (const none of ["None.", "Ninguna", "No queda ninguna.", "なし"]) {
    await expectComplaints("validate_hld", HLD, hld([NONE[0], none]), [], empty);
  }
  await expectComplaints("validate_hld", HLD, SAMPLES["hld.md"], [["## Open", /has no questions/]], empty);
  const open = ledger((value) => value.questions[0].status = "open");
  await expectComplaints("validate_hld", HLD, SAMPLES["hld.md"], [['"status"', /only deferred/]], open);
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
  ["or be left out", lld([/## Data model[^]*?(?=## Implementation)/, ""])],
  [
    "prose may be in any language",
    lld([DATA, "TODO el esquema cambia:\n\n| Campo | Tipo |\n|-|-|\n| `id` | entero |"], [
      API,
      "Se añade `POST /listas`.",
    ]),
  ],
  ["one bullet and one step will do", lld([/- Store.*\n/, ""], [/2\. Add.*\n/, ""])],
  ["another repository", lld(["** api", "** web"]), ["web", /Repository is "web"/]],
  ["another feature", lld(["saved-searches", "x"]), ["Parent", /Parent feature is "x"/]],
  ["no steps", lld([/1\. [^]*?(?=\n\n## Verif)/, "Just do it."]), ["## Implementation", /has 0 .* 1 to 10/]],
  ["a seam with no code", lld([/`src\/routes.*/, "The routes."]), ["## Existing", /names no code/]],
]);

rules("validate_lld", { path: "design.md", compatible: true }, [
  [
    "a design from elsewhere keeps its layout",
    "# Design\n\n## Overview\n\nA list.\n\n## Components\n\n`src/list.ts`",
  ],
  ["a note is no design", "# Design\n\nSome notes.", ["# Design", /too little/]],
]);
