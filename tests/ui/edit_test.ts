import { deepEqual, equal, ok, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { editText } from "../../ui/edit/edit.ts";
import { inFormOf } from "../../ui/edit/file_form.ts";
import { renameKey, setAt } from "../../ui/edit/values.ts";

const TEXT = `# A heading comment.
name:   odd-spacing   # why it is called that
x-unknown: 007
inputs:
    topic: {required: true,   description: 'It''s "quoted"'}
    empty:
nodes:
# The first step.
- id: write
  instruction: |  # keep it short
      Write a page.
      Then stop.

  outputs: [a, b]  # two of them
  next: check

# The second step.
- id: check
  instruction: >-
    Folded text that
    goes on.
  tools:
    - Read   # only this
    - "Grep"
  routes:
    - { when: "\${steps.check.outputs.ok}", to: end }  # happy
    - to: write
# The end.
`;

const valueOf = (text) => readDocument("", text).value;

function changes(name, change, before, after) {
  Deno.test(`an edit ${name}, and touches nothing else`, () => {
    ok(TEXT.includes(before));
    equal(editText(TEXT, change), TEXT.replace(before, () => after));
  });
}

changes("that changes nothing is no edit", () => {}, "", "");
changes("keeps the comment after a value", (d) => d.name = "even", "odd-spacing", "even");
changes("quotes what would not read back", (d) => d.name = "a: b # c", "odd-spacing", '"a: b # c"');
changes("quotes what older YAML reads as a boolean", (d) => d.name = "no", "odd-spacing", '"no"');
changes(
  "keeps single quotes",
  (d) => d.inputs.topic.description = "It's new",
  `'It''s "quoted"'`,
  "'It''s new'",
);
changes("fills a blank value", (d) => d.inputs.empty = "list", "empty:", "empty: list");
changes(
  "keeps a block's indentation and comment",
  (d) => d.nodes[0].instruction = "One.\n  Two.\n",
  "Write a page.\n      Then stop.",
  "One.\n        Two.",
);
changes(
  "turns text of several lines into a block",
  (d) => d.nodes[0].next = "a\nb",
  "next: check",
  "next: |-\n    a\n    b",
);
changes(
  "keeps the line breaks of folded text",
  (d) => d.nodes[1].instruction = "Folded long text that goes on and on.",
  "text that\n    goes on.",
  "long text that\n    goes on and on.",
);
changes("adds to a list in brackets", (d) => d.nodes[0].outputs.push("${c}"), "[a, b]", '[a, b, "${c}"]');
changes("removes from a list in brackets", (d) => d.nodes[0].outputs.shift(), "[a, b]", "[b]");
changes("removes a line", (d) => d.nodes[1].tools.pop(), '    - "Grep"\n', "");
changes("removes the key that shares a line with its dash", (d) => delete d.nodes[1].id, "id: check\n  ", "");
changes("renames a key", (d) => renameKey(d.inputs, "topic", "subject"), "topic:", "subject:");
changes(
  "puts a label after the id",
  (d) => setAt(d, ["nodes", 0, "label"], "Write"),
  "id: write\n",
  "id: write\n  label: Write\n",
);
changes(
  "spaces a new step like its neighbours",
  (d) => d.nodes.splice(1, 0, { id: "ls", run: ["ls"] }),
  "next: check\n",
  "next: check\n\n- id: ls\n  run: [ls]\n",
);
changes(
  "moves an item with its comment",
  (d) => d.nodes[1].routes.reverse(),
  '- { when: "${steps.check.outputs.ok}", to: end }  # happy\n    - to: write',
  '- to: write\n    - { when: "${steps.check.outputs.ok}", to: end }  # happy',
);

Deno.test("an edit of one user of an anchor leaves the others as they were", () => {
  const text = "a: &shared\n  model: opus # dear\n  retries: 2\nb: *shared\nc:\n  <<: *shared\n  id: c\n";
  for (const key of ["a", "b", "c"]) {
    const edited = editText(text, (draft) => draft[key].model = "haiku");
    const models = Object.entries(valueOf(edited)).map(([name, { model }]) => [name, model]);
    deepEqual(models, ["a", "b", "c"].map((name) => [name, name === key ? "haiku" : "opus"]));
    ok(edited.includes("# dear"));
  }
});

Deno.test("JSON stays JSON", () => {
  const text = '{\n  "nodes": [\n    { "id": "a" }\n  ]\n}\n';
  const edited = editText(text, (draft) => draft.nodes.push({ id: "b", next: "a" }));
  equal(edited, '{\n  "nodes": [\n    { "id": "a" },\n    { "id": "b", "next": "a" }\n  ]\n}\n');
});

Deno.test("an empty file takes its first key, and unreadable text is refused", () => {
  equal(editText("# Notes\n", (draft) => draft.name = "a"), "# Notes\nname: a\n");
  throws(() => editText("a: [", (draft) => draft.name = "a"), /Cannot edit/);
});

function* pathsIn(value, path = []) {
  if (path.length) yield path;
  if (typeof value !== "object" || value === null) return;
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    yield* pathsIn(item, [...path, key]);
  }
}

Deno.test("any series of edits reads back as made, and keeps the comments on lines of their own", () => {
  const text = fc.string({
    unit: fc.constantFrom(..."ab \n:#-'\"{}[],|>&*!$é\\1", "${x}", "true"),
    maxLength: 8,
  });
  const key = fc.constantFrom("k", "a b", "x: y", "steps", "__proto__");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      text,
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  const edit = fc.tuple(fc.nat(), fc.constantFrom("set", "remove", "add"), value, key);
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
      let current = TEXT;
      for (const [pick, kind, value, key] of edits) {
        let expected;
        current = editText(current, (draft) => {
          const paths = [...pathsIn(draft)].filter((path) => path.join() !== "nodes");
          const path = paths[pick % paths.length];
          const parent = path.slice(0, -1).reduce((inner, step) => inner[step], draft);
          if (kind === "add" && Array.isArray(parent)) parent.splice(path.at(-1), 0, value);
          else if (kind === "add") setAt(parent, [key], value);
          else setAt(draft, path, kind === "set" ? value : undefined);
          expected = JSON.parse(JSON.stringify(draft));
        });
        deepEqual(JSON.parse(JSON.stringify(valueOf(current))), expected);
      }
      for (const comment of ["# A heading comment.", "# The end."]) ok(current.includes(comment), comment);
    }),
    { seed: 7, numRuns: Number(Deno.env.get("RUNS") ?? 200) },
  );
});

Deno.test("a save keeps the BOM and the ending of every line that is still there", () => {
  equal(inFormOf("\uFEFFa\r\nb\r\n", "a\nx\nb\n"), "\uFEFFa\r\nx\r\nb\r\n");
  equal(inFormOf("a\nb\r\nc\rd", "a\nb\nx\nc\nd"), "a\nb\r\nx\nc\rd");
  equal(inFormOf("a\r\nb\nc", "a\nb\nc"), "a\r\nb\nc");
});

Deno.test("a number that is copied, or written out for an alias, stays as it was typed", () => {
  const text = "a: &env { version: 1.10, mode: 0755 }\nb: *env\n";
  equal(
    editText(text, (draft) => draft.a.more = "x"),
    "a: &env { version: 1.10, mode: 0755, more: x }\nb: { version: 1.10, mode: 0755 }\n",
  );
  equal(editText(text, (draft) => draft.c = [draft.a.mode]), `${text}c: [0755]\n`);
  equal(editText('a: [007, "007"]\n', (draft) => draft.b = 1), 'a: [007, "007"]\nb: 1\n');
});

Deno.test("removing what holds an anchor writes its aliases out", () => {
  const text = "nodes:\n  - id: a\n    run: &run [chmod, 0755]\n  - id: b\n    run: *run # same\n";
  equal(editText(text, ({ nodes }) => nodes.shift()), "nodes:\n  - id: b\n    run: [chmod, 0755] # same\n");
});

Deno.test("a list that becomes a map keeps its comments", () => {
  equal(
    editText(
      "outputs:\n  - a # first\n  # second\n  - 'b # c'\nnext: end\n",
      (draft) => draft.outputs = { a: "any" },
    ),
    "outputs: { a: any }\n# first\n# second\nnext: end\n",
  );
});
