// What is drawn through an overlay is what the same gestures would have made of the file itself.
import { deepEqual, equal, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { BUILTINS } from "../../mod.ts";
import { Analysis } from "../../ui/app/build/analysis.ts";
import { diagramOf } from "../../ui/diagram/diagram.ts";
import { mapAt, pathOf, stepsIn, tracksAt } from "../../ui/diagram/levels.ts";
import { editText } from "../../ui/edit/edit.ts";
import { editThroughOverlay } from "../../ui/edit/overlay_edits.ts";
import { renameStep } from "../../ui/edit/rename.ts";
import { addStep, connect, removeStep } from "../../ui/edit/steps.ts";
import { SHIP, SHIP_FILE } from "../overlays/support.ts";

const OVERLAY = ".maestro/overlays/ours.yaml";
const WORKFLOW =
  `${SHIP}  - { id: each, type: map, over: [a], steps: [{ id: one, instruction: A }, { id: two, instruction: B }] }
  - { id: ci, type: dag, steps: [{ id: x, instruction: X }, { id: y, instruction: Y, needs: [x] }] }
`;

function analysed(overlay) {
  const files = { [SHIP_FILE]: WORKFLOW, [OVERLAY]: overlay };
  const list = (folder) => folder === ".maestro/overlays" ? ["ours.yaml"] : [];
  return new Analysis(SHIP_FILE, { builtins: BUILTINS, read: (path) => files[path], list }, OVERLAY);
}

function edited(overlay, change) {
  const analysis = analysed(overlay);
  return editText(
    overlay,
    (draft) => editThroughOverlay(draft, (tried) => analysis.composedWith(tried), change),
  );
}

const levelsOf = (document) =>
  [[], ...stepsIn(document).map(({ path }) => path)].map((level) => diagramOf(tracksAt(document, level)));

/** All that the canvas shows, at every level. */
function drawing(document) {
  return levelsOf(document).map(({ cards, links }) => [
    cards.filter(({ step }) => step).map(({ step }) => [step.id, step.label]),
    links.map(({ from, to, kind }) => `${from.title} ${kind} ${to.title}`).sort(),
  ]);
}

const GESTURES = [
  (draft, { link }, n) => addStep(draft, ["agent", "gate", "map", "script"][n % 4], { link }),
  (draft, { card }, n) => mapAt(draft, pathOf(card.key)).label = `Label ${n}`,
  (draft, { card }, n) =>
    card.track.order !== "needs" &&
    connect(draft, card, card.track.steps[n % card.track.steps.length].step.id),
  (draft, { card }, n) => card.step.overlay?.inserted && renameStep(draft, pathOf(card.key), `named-${n}`),
  (draft, { card }) => card.step.overlay?.inserted && card.track.steps.length > 1 && removeStep(draft, card),
];

Deno.test("any run of gestures draws the same through an overlay", () => {
  const gesture = fc.tuple(fc.constantFrom(0, 0, 1, 2, 3, 4), fc.nat(999));
  fc.assert(
    fc.property(fc.array(gesture, { minLength: 4, maxLength: 7 }), (gestures) => {
      let overlay = "# Ours.\nextends: ship\n";
      for (const [index, [kind, n]] of gestures.entries()) {
        const { document } = analysed(overlay);
        const levels = levelsOf(document);
        const links = levels.flatMap(({ links }) => links);
        const cards = levels.flatMap(({ cards }) =>
          cards.filter(({ step }) => step && (kind < 3 || step.overlay?.inserted))
        );
        if (!cards.length) continue;
        const change = (draft) =>
          GESTURES[kind](
            draft,
            { link: links[n % links.length], card: cards[n % cards.length] },
            n * 9 + index,
          );
        const wanted = structuredClone(document);
        change(wanted);
        overlay = edited(overlay, change);
        deepEqual(drawing(analysed(overlay).document), drawing(wanted), overlay);
      }
      equal(overlay.split("\n")[0], "# Ours.");
    }),
    { seed: 18, numRuns: 40, endOnFailure: true },
  );
});

Deno.test("an overlay holds only what differs, and refuses what it cannot say", () => {
  const blank = "extends: ship\n";
  const changed = edited(blank, (draft) => {
    draft.nodes[0].model = "opus";
    draft.inputs = { ticket: { required: true } };
    draft.guarantees.push({ gate: "approve", before: "each" });
  });
  deepEqual(readDocument("", changed).value, {
    extends: "ship",
    edits: [{ step: "write", set: { model: "opus" } }],
    inputs: { ticket: { required: true } },
    guarantees: [{ gate: "approve", before: "each" }],
  });
  equal(readDocument("", edited(changed, (draft) => delete draft.nodes[0].model)).value.edits, undefined);
  throws(
    () => edited(blank, (draft) => delete draft.guarantees),
    /cannot make this change to .*"guarantees"/,
  );
  throws(() => edited(blank, (draft) => draft.name = "mine"), /"name"/);
});
