import { deepEqual, equal, match, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { validateWorkflows } from "../../engine/operations/validate.ts";
import { convertWorkflow } from "../../engine/workflow/dialects/convert.ts";
import { edgesOf } from "../../engine/workflow/graph.ts";
import { compiled, nodes, planOf, sourcesOf } from "../language/support.ts";

const FILE = ".maestro/workflows/ship.yaml";
const OVERLAY = ".maestro/overlays/a.yaml";

const SHIP = `guarantees: [{ gate: approve, before: publish }]
` + nodes(
  "id: write, instruction: Write, next: test",
  "id: test, type: script, run: [make], on_fail: fix, next: review",
  'id: review, instruction: Review, outputs: {blocking: boolean}, inputs: {a: 1}, routes: [{when: "${steps.review.outputs.blocking}", to: fix}, {to: approve}]',
  'id: fix, instruction: "Fix ${steps.test.status}", max_visits: 2, on_exhausted: approve, next: test',
  "id: approve, type: gate, prompt: Go?, options: [{id: go, label: Go, to: publish}, {id: redo, label: Redo, to: write}]",
  "id: publish, instruction: Publish",
);

/** Edit N is on line N + 2. */
const overlay = (...edits) => `extends: ship\nedits:\n${edits.map((edit) => `  - {${edit}}\n`).join("")}`;
const NEW = "insert: {id: new, instruction: New}";
const filesWith = (text, base = SHIP) => ({ [FILE]: base, [OVERLAY]: text });
const composed = (...edits) => planOf(filesWith(overlay(...edits))).files[FILE];
const ways = (graph) => edgesOf(graph).map(({ from, to }) => `${from}>${to}`);
const around = (graph, id = "new") => ways(graph).filter((way) => way.split(">").includes(id));
const problemsOf = (files) =>
  validateWorkflows(Object.keys(files), sourcesOf(files)).map((one) =>
    `${one.file}:${one.line} ${one.code}${one.suggestion ? ` (${one.suggestion}?)` : ""}`
  );

Deno.test("before takes over every way into a step", () => {
  deepEqual(around(composed(`before: approve, ${NEW}`)), ["review>new", "fix>new", "new>approve"]);
  deepEqual(around(composed(`before: fix, ${NEW}`)), ["test>new", "review>new", "new>fix"]);
  const first = composed(`before: write, ${NEW}`);
  equal(first.start, "new");
  deepEqual(around(first), ["new>write", "approve>new"]);
  equal(
    planOf(filesWith(overlay(`before: write, ${NEW}`), `start: write\n${SHIP}`)).files[FILE].start,
    "new",
  );
});

Deno.test("after takes over the way on, and leaves failures and loops back alone", () => {
  deepEqual(around(composed(`after: test, ${NEW}`)), ["test>new", "new>review"]);
  deepEqual(around(composed(`after: publish, ${NEW}`)), ["publish>new", "new>end"]);
  const reviewed = composed(`after: review, ${NEW}`);
  deepEqual(around(reviewed), ["review>new", "new>approve"]);
  ok(ways(reviewed).includes("review>fix"));
  deepEqual(around(composed(`after: approve, ${NEW}`)), ["approve>new", "new>publish"]);
  deepEqual(around(composed(`after: approve=redo, ${NEW}`)), ["approve>new", "new>write"]);
});

Deno.test("a new step's routes and options go on where they name no target", () => {
  const routed =
    'id: new, instruction: N, outputs: [bad], routes: [{when: "${steps.new.outputs.bad}", to: fix}]';
  const gate = "id: ok, type: gate, prompt: Ok?, options: [{id: y, label: Y}, {id: n, label: N, to: abort}]";
  const graph = composed(`after: test, insert: [{${routed}}, {${gate}}]`);
  deepEqual(around(graph), ["test>new", "new>fix", "new>ok"]);
  deepEqual(around(graph, "ok"), ["new>ok", "ok>review", "ok>abort"]);
});

Deno.test("edits reach into maps, branches and dags", () => {
  const base = nodes(
    "id: each, type: map, over: [1], next: both, steps: [{id: a, instruction: A}, {id: b, instruction: B}]",
    "id: both, type: parallel, next: ci, branches: [{id: x, steps: [{id: a, instruction: A}]}, {id: y, steps: [{id: c, instruction: C}]}]",
    "id: ci, type: dag, steps: [{id: d, instruction: D}, {id: e, instruction: E, needs: d}, {id: f, instruction: F, needs: [e]}]",
  );
  const text = overlay(
    `before: b, ${NEW}`,
    `before: "both[x]/a", ${NEW}`,
    `before: e, ${NEW}`,
    "after: ci/e, insert: {id: late, instruction: L}",
  );
  const [each, both, ci] = planOf(filesWith(text, base)).files[FILE].nodes;
  deepEqual(ways(each.body), ["a>new", "new>b", "b>end"]);
  equal(both.branches[0].start, "new");
  deepEqual(ways(ci.body), ["d>new", "new>e", "e>late", "e>f", "late>f"]);
  match(compiled(filesWith(overlay("remove: a"), base)).problems[0].message, /"each\/a", "both\[x\]\/a"/);
});

Deno.test("set merges maps, deletes with null, and never reaches another step through an alias", () => {
  const review = composed("step: review, set: {model: opus, inputs: {b: 1.10}, next: approve}").nodes[2];
  deepEqual([review.model, review.inputs, review.routes], ["opus", { a: 1, b: "1.10" }, [{ to: "approve" }]]);
  deepEqual(review.overlay, { changed: [OVERLAY], keys: ["model", "inputs", "next"] });
  equal(composed("step: test, set: {on_fail: null}").nodes[1].on_fail, undefined);
  const aliased = nodes(
    "id: a, instruction: A, inputs: &in {x: 1}, next: b",
    "id: b, instruction: B, inputs: *in",
  );
  const [a, b] = planOf(filesWith(overlay("step: a, set: {inputs: {x: 2}}"), aliased)).files[FILE].nodes;
  deepEqual([a.inputs, b.inputs], [{ x: 2 }, { x: 1 }]);
});

Deno.test("a removed step is always skipped, and others may still read it", () => {
  const [, test, review] = composed("remove: test", "remove: review").nodes;
  deepEqual([test.when, test.overlay], [["false"], { removed: OVERLAY }]);
  deepEqual(review.routes, [{ to: "approve" }]);
});

Deno.test("packs' overlays apply first, then the project's, each in name order", () => {
  const set = (model) => overlay(`step: write, set: {model: ${model}}`);
  const names = [
    ".maestro/packs/p/overlays/z.yaml",
    ".maestro/packs/q/overlays/a.yml",
    OVERLAY,
    ".maestro/overlays/b.YAML",
  ];
  const files = Object.fromEntries(names.map((name, index) => [name, set(`m${index}`)]).reverse());
  const [write] =
    planOf({ [FILE]: SHIP, ...files, ".maestro/overlays/a.test.yaml": "scenarios: []" }).files[FILE].nodes;
  deepEqual([write.model, write.overlay.changed], ["m3", names]);
});

Deno.test("each problem is at the line that caused it", () => {
  const at = (...edits) => problemsOf(filesWith(overlay("step: write, set: {model: opus}", ...edits)));
  deepEqual(at(`before: reveiw, ${NEW}`), [`${OVERLAY}:4 unknown-step (review?)`]);
  deepEqual(at("after: test, insert: {id: new, instruction: N, modle: x}"), [
    `${OVERLAY}:4 unknown-key (model?)`,
  ]);
  deepEqual(at("step: test, set: {on_fail: fxi}"), [`${OVERLAY}:4 missing-route-target (fix?)`]);
  deepEqual(at("before: test, insert: {id: fix, instruction: N}"), [`${OVERLAY}:4 dup-id`]);
  deepEqual(at("before: test, insert: {instruction: N}"), [`${OVERLAY}:4 bad-id`]);
  deepEqual(at("before: test, set: {model: x}"), [`${OVERLAY}:4 bad-edit`]);
  deepEqual(at("step: test, set: {id: x}"), [`${OVERLAY}:4 bad-edit`]);
  deepEqual(at(`after: approve=og, ${NEW}`), [`${OVERLAY}:4 bad-edit (go?)`]);
  // The route that reads the output is in the workflow's own file.
  const [lost, ...others] = at("step: review, set: {outputs: [summary]}");
  deepEqual([lost.split(" ")[0], others], [`${OVERLAY}:4`, []]);
});

Deno.test("no workflow runs without a trusted overlay that cannot be read", () => {
  for (const text of ["extends: shpi\n", "extends: ship\nedits: [\n", "extend: ship\n"]) {
    const { plan, problems } = compiled(filesWith(text));
    deepEqual([plan, problems[0].file], [undefined, OVERLAY]);
  }
  equal(compiled(filesWith("extends: shpi\n")).problems[0].suggestion, "ship");
  ok(compiled(filesWith("# extends: ship\n")).plan);
});

Deno.test("a self-serve overlay changes only self-serve workflows, within their limits", () => {
  const own = ".workflows/overlays/a.yaml";
  for (const name of ["ship", FILE]) {
    const files = { [FILE]: SHIP, [own]: overlay("remove: test").replace("ship", name) };
    equal(planOf(files).files[FILE].overlays, undefined);
    deepEqual(problemsOf(files), [`${own}:1 self-serve`]);
  }
  const mine = { ".workflows/ship.yaml": nodes("id: a, instruction: A") };
  equal(
    planOf({ ...mine, [own]: overlay(`after: a, ${NEW}`) }).files[".workflows/ship.yaml"].nodes.length,
    2,
  );
  equal(compiled({ ...mine, [own]: overlay("step: a, set: {execution: lead}") }).problems[0].file, own);
  // A workflow that shadows the trusted one does not draw its overlays away.
  ok(planOf({ ...filesWith(overlay("remove: test")), ...mine }).files[FILE].overlays);
});

Deno.test("an edit that breaks a guarantee is named", () => {
  const harmless = "step: write, set: {model: opus}";
  deepEqual(problemsOf(filesWith(overlay(harmless, `before: publish, ${NEW}`))), []);
  for (const edit of ["remove: approve", "step: test, set: {on_fail: publish}"]) {
    deepEqual(problemsOf(filesWith(overlay(harmless, edit, harmless))), [`${OVERLAY}:4 broken-guarantee`]);
  }
  deepEqual(problemsOf(filesWith("extends: ship\nguarantees:\n  - {gate: approve, before: test}")), [
    `${OVERLAY}:3 broken-guarantee`,
  ]);
  deepEqual(problemsOf({ [FILE]: SHIP.replace("gate: approve", "gate: aprove") }), [
    `${FILE}:1 broken-guarantee`,
  ]);
});

Deno.test("an overlay extends a workflow of another dialect", () => {
  const dag =
    `{id: ship, name: Ship, version: 1.0.0, steps: [{id: a, skill: s}, {id: b, skill: s, depends_on: [a]}]}`;
  const skill = { ".agents/skills/s/SKILL.md": "---\nname: s\ndescription: S\n---\n" };
  const { plan, problems } = compiled({ ...filesWith(overlay(`after: a, ${NEW}`), dag), ...skill });
  deepEqual(problems, []);
  deepEqual(around(plan.files[FILE].nodes[0].body), ["a>new", "new>b"]);
});

Deno.test("any run of edits gives a workflow that prints as one with the same steps", () => {
  const anchor = fc.constantFrom("write", "test", "review", "fix", "approve", "publish");
  const edit = fc.tuple(fc.constantFrom("before", "after", "remove", "step"), anchor);
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 6 }), (edits) => {
      const files = filesWith(overlay(...edits.map(([kind, id], index) =>
        `${kind}: ${id}` +
        ({ remove: "", step: ", set: {label: L}" }[kind] ?? `, insert: {id: n${index}, instruction: N}`)
      )));
      const { plan } = compiled(files);
      const { text } = convertWorkflow(FILE, sourcesOf(files));
      match(text, /# (?:inserted|changed|removed) by \.maestro\/overlays\/a\.yaml/);
      deepEqual(
        compiled(text).plan.files["w.yaml"].nodes,
        plan.files[FILE].nodes.map(({ overlay: _, ...node }) => node),
      );
    }),
    { seed: 15, numRuns: 60 },
  );
});
