import { deepEqual, equal, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { BUILTINS } from "../../mod.ts";
import { compile } from "../../engine/workflow/compile.ts";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { NODE_TYPES } from "../../engine/workflow/schema/schema.ts";
import { diagramOf } from "../../ui/diagram/diagram.ts";
import { layOut } from "../../ui/diagram/layout.ts";
import { tracksAt } from "../../ui/diagram/levels.ts";
import { editText } from "../../ui/edit/edit.ts";
import { followInput, followOutput, renameStep } from "../../ui/edit/rename.ts";
import { addStep, changeType, connect, disconnect, removeStep } from "../../ui/edit/steps.ts";

const CHAIN = `nodes:
  - id: a
    instruction: A
    next: b
  - id: b
    instruction: B \${steps.a.status}
`;

const valueOf = (text) => readDocument("", text).value;
const drawn = (text, level = []) => diagramOf(tracksAt(valueOf(text), level));
const card = (text, id, level = []) => drawn(text, level).cards.find(({ step }) => step?.id === id);
const arrows = (text, level = []) =>
  drawn(text, level).links.map(({ from, to }) => `${from.title}>${to.title}`);

function errorsIn(text) {
  const sources = {
    read: (path) => path === "w.yaml" ? text : undefined,
    list: () => [],
    builtins: BUILTINS,
  };
  return compile("w.yaml", sources).problems.filter(({ level }) => level === "error").map(({ message }) =>
    message
  );
}

Deno.test("a new step of any type but subworkflow is valid as it comes, in any link", () => {
  for (const type of NODE_TYPES.filter((type) => type !== "subworkflow")) {
    for (const link of drawn(CHAIN).links) {
      const text = editText(CHAIN, (draft) => addStep(draft, type, { link }));
      deepEqual(errorsIn(text), [], text);
      ok(
        arrows(text).includes(`${link.from.title}>${type}`) &&
          arrows(text).includes(`${type}>${link.to.title}`),
        text,
      );
    }
  }
});

Deno.test("a line drawn back makes a capped loop, and deleting it leaves a plain next", () => {
  const looped = editText(CHAIN, (draft) => connect(draft, card(CHAIN, "b"), "a"));
  deepEqual(errorsIn(looped), []);
  const loops = drawn(looped).links.filter(({ loop }) => loop);
  deepEqual(loops.map(({ label, loop }) => [label, loop.cap]), [["again == true", "10"]]);
  const { routes, next } = valueOf(editText(looped, (draft) => disconnect(draft, loops[0]))).nodes[1];
  deepEqual([routes, next], [undefined, "end"]);
});

Deno.test("removing a step joins its neighbours", () => {
  const three = editText(CHAIN, (draft) => addStep(draft, "script", { link: drawn(CHAIN).links[1] }));
  equal(editText(three, (draft) => removeStep(draft, card(three, "script"))), CHAIN);
});

Deno.test("a step before the first becomes the start, named or not", () => {
  for (const text of [CHAIN, `start: a\n${CHAIN}`]) {
    const edited = editText(text, (draft) => addStep(draft, "script", { link: drawn(text).links[0] }));
    deepEqual(arrows(edited), ["Start>script", "script>a", "a>b", "b>end"]);
    equal(editText(edited, (draft) => removeStep(draft, card(edited, "script"))), text);
  }
});

Deno.test("in a dag, lines are needs", () => {
  const text =
    "nodes:\n  - id: ci\n    type: dag\n    steps:\n      - { id: x, instruction: X }\n      - { id: y, instruction: Y }\n";
  const level = ["nodes", 0];
  const joined = editText(text, (draft) => connect(draft, card(text, "x", level), "y"));
  equal(joined, text.replace("Y }", "Y, needs: [x] }"));
  const longer = editText(joined, (draft) => addStep(draft, "gate", { link: drawn(joined, level).links[1] }));
  deepEqual(arrows(longer, level), ["Start>x", "gate>end", "x>gate", "gate>y"]);
  equal(editText(longer, (draft) => removeStep(draft, card(longer, "gate", level))), joined);
});

Deno.test("a rename follows routes and placeholders, but not an inner step of the same id", () => {
  const text = (id) =>
    `start: ${id}
nodes:
  - { id: ${id}, instruction: "Not $\${steps.a.status}, nor \${steps.ab.status}", next: ab }
  - id: ab
    type: map
    over: \${steps.${id}.outputs.list}
    steps:
      - { id: a, instruction: Inner, next: b }
      - { id: b, instruction: "\${steps.a.status}" }
    outputs: { inner: "\${steps.a.status}" }
    on_fail: ${id}
outputs:
  last: \${steps.${id}.status} # a
`;
  equal(editText(text("a"), (draft) => renameStep(draft, ["nodes", 0], "first")), text("first"));
});

Deno.test("a step with an id that is not allowed takes its placeholders along, and no ending", () => {
  const text = (id) =>
    `nodes:\n  - { id: ${id}, next: b }\n  - { id: b, prompt: "\${steps.${id}.status}", next: end }\n`;
  const renamed = (id) => editText(text(id), (draft) => renameStep(draft, ["nodes", 0], "a"));
  equal(renamed("My (first)"), text("a"));
  equal(renamed("end"), text("end").replace("id: end", "id: a"));
});

Deno.test("placeholders follow a renamed input or output, and no other", () => {
  const text = (input, output) =>
    `nodes:
  - { id: a, instruction: "\${inputs.${input}} \${ inputs.${input}.0 } \${inputs.xs} $\${inputs.x}" }
  - { id: b, instruction: "\${steps.a.outputs.${output}} \${steps.b.outputs.n} \${steps.a.outputs.n_2}" }
  - { id: c, type: dag, steps: [{ id: a, instruction: "\${steps.a.outputs.n} \${inputs.${input}}" }] }
`;
  equal(editText(text("x", "n"), (draft) => followInput(draft, "x", "topic")), text("topic", "n"));
  equal(
    editText(text("x", "n"), (draft) => followOutput(draft, ["nodes", 0], "n", "words")),
    text("x", "words"),
  );
});

Deno.test("an agent step that becomes a gate asks its instruction", () => {
  const gate = editText(CHAIN, ({ nodes }) => changeType(nodes[0], "gate"));
  deepEqual([valueOf(gate).nodes[0].prompt, errorsIn(gate)], ["A", []]);
});

Deno.test("whatever the routes, every link is drawn and no two cards overlap", () => {
  const target = fc.constantFrom("s0", "s1", "s2", "s3", "s4", "s5", "end", "abort", "nowhere");
  fc.assert(
    fc.property(fc.array(fc.array(target, { maxLength: 4 }), { minLength: 1, maxLength: 6 }), (targets) => {
      const nodes = targets.map((own, n) => ({ id: `s${n}`, routes: own.map((to) => ({ when: "x", to })) }));
      const diagram = diagramOf(tracksAt({ nodes }, []));
      const { boxes, wires } = layOut(diagram);
      for (const { key } of diagram.links) ok(!/NaN|Infinity|undefined/.test(wires.get(key).path), key);
      for (const a of boxes.values()) {
        for (const b of boxes.values()) {
          ok(
            a === b || a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y ||
              b.y + b.height <= a.y,
          );
        }
      }
    }),
    { seed: 7, numRuns: Number(Deno.env.get("RUNS") ?? 60) },
  );
});

Deno.test("many ways to one step are drawn as signposts, and the step stays joined", () => {
  const nodes = Array.from(
    { length: 9 },
    (_, n) => ({ id: `s${n}`, next: n < 8 ? `s${n + 1}` : "end", on_fail: "tidy" }),
  );
  const { links } = diagramOf(tracksAt({ nodes: [...nodes, { id: "tidy" }] }, []));
  const shapes = links.filter(({ target }) => target === "tidy").map(({ to }) => to.shape);
  deepEqual(shapes, [...Array(8).fill("jump"), "step"]);
});
