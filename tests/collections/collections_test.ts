import { deepEqual, equal, match, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { callBuiltin } from "../../engine/run/builtins/call.ts";
import { builtinContext } from "../../engine/runtime/builtins.ts";
import { createCollection, searchCollections } from "../../engine/operations/collections.ts";
import { Collection } from "../../engine/store/collections.ts";
import { BUILTINS, Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";

async function withCollection(files = {}) {
  const folder = new TestProject(files);
  const project = new Project(folder.root);
  createCollection(project, "kb");
  const context = await builtinContext(project);
  const call = async (name: string, args) =>
    (await callBuiltin(BUILTINS, name, { collection: "kb", ...args }, context)).outputs;
  return Object.assign(folder, {
    project,
    ingest: (path: string, more = {}) => call("ingest_to_collection", { path, ...more }),
    card: (keys: string[], body = "") => call("upsert_context_card", { keys, body }),
    titles: async (query: string, more = {}) =>
      (await searchCollections(project, { query, ...more })).map(({ title }) => title),
  });
}

Deno.test("create is idempotent, and a name cannot leave its folder", async () => {
  using folder = new TestProject();
  const create = async (...args: string[]) =>
    (await folder.json("collections", "create", ...args)).collections[0];
  deepEqual(await create("Résumés 2", "--description", "CVs"), { name: "résumés 2", change: "created" });
  equal((await create("RÉSUMÉS 2".normalize("NFD"))).change, "unchanged");
  deepEqual((await folder.json("collections", "list", "--json")).collections, [
    { name: "résumés 2", description: "CVs", documents: 0, cards: 0 },
  ]);
  for (const name of ["../out", "a/b", "a\\b", "..", ".git", "/tmp", "x".repeat(65)]) {
    match(
      (await folder.call(["collections", "create", name])).stderr,
      /Cannot use .* as the name of a collection/,
    );
  }
  match(
    (await folder.call(["collections", "search", "x", "--collection", "resumés 2"])).stderr,
    /did you mean "résumés 2"/,
  );
});

Deno.test("ingest replaces by path, and leaves git clean when nothing changed", async () => {
  using kb = await withCollection({ "a/n.txt": "one\n", "b/n.txt": "---\ntwo", "pic.png": "\x89PNG\0" });
  deepEqual([(await kb.ingest("a/n.txt")).change, (await kb.ingest("b/n.txt")).change], [
    "created",
    "created",
  ]);
  kb.write("a/n.txt", "\uFEFFone\r\n");
  kb.commit();
  equal((await kb.ingest("./b/../a/n.txt")).change, "unchanged");
  deepEqual(await kb.titles("two"), ["b/n.txt"]);
  equal(kb.git("status", "--porcelain"), "");

  kb.write("a/n.txt", "three");
  const { id, change } = await kb.ingest("a/n.txt");
  equal(change, "updated");
  equal(
    kb.read(`.maestro/collections/kb/documents/${id}.md`),
    '---\n{"format":1,"path":"a/n.txt"}\n---\nthree',
  );
  for (
    const [path, reason] of [["pic.png", /not UTF-8 text/], ["a", /is a folder/], [
      "a/../.env.local",
      /may hold secrets/,
    ], [
      "../x",
      /outside the project/,
    ]] as const
  ) {
    match(
      (await kb.call(["builtin", "ingest_to_collection", "collection=kb", `path=${path}`])).stderr,
      reason,
    );
  }
});

Deno.test("writing never lists a folder, so its cost does not grow with the collection", async () => {
  using kb = await withCollection({ "a.txt": "a" });
  kb.project.files.list = () => {
    throw new Error("listed");
  };
  await kb.ingest("a.txt");
  await kb.card(["a"]);
  equal((await kb.card(["A", "b"])).change, "updated");
});

Deno.test("cards behave as a list in which the first with a matching key is replaced", async () => {
  const keys = fc.shuffledSubarray(["a", "b", "c", "É/..", "e"], { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.array(keys, { maxLength: 10 }), async (writes) => {
      using kb = await withCollection();
      const cards = new Map();
      for (const written of writes) {
        const key = written.find((key) => [...cards.values()].some((held) => held.includes(key)));
        const { id } = await kb.card(written);
        ok(key ? cards.get(id)?.includes(key) : !cards.has(id));
        cards.set(id, written);
        deepEqual(await kb.card(written), { id, change: "unchanged" });
      }
      deepEqual(Collection.open(kb.project.files, "kb").ids("card").sort(), [...cards.keys()].sort());
    }),
    { seed: 4, numRuns: 30 },
  );
});

Deno.test("processes that write at once lose no document and make no twin card", async () => {
  const names = ["a", "b", "c", "d", "e", "f"];
  using kb = await withCollection(Object.fromEntries(names.map((name) => [name, name])));
  await Promise.all(names.flatMap((name) => [
    kb.text("builtin", "ingest_to_collection", "collection=kb", `path=${name}`),
    kb.text("builtin", "upsert_context_card", "collection=kb", `keys=["${name}","shared"]`),
  ]));
  deepEqual((await kb.json("collections", "list", "--json")).collections, [{
    name: "kb",
    documents: 6,
    cards: 1,
  }]);
});

Deno.test("search ranks, ignores case and accents, and shows the passage", async () => {
  using kb = await withCollection({
    "both.txt": `${"Routine line.\n".repeat(40)}The disk is full in the café.\n`,
    "one.txt": `${"Routine line.\n".repeat(40)}The disk spins.`,
    "timeouts.txt": "Nothing here. 磁盘已满",
    "other.txt": "disk",
  });
  createCollection(kb.project, "second");
  for (const path of ["both.txt", "one.txt", "timeouts.txt"]) await kb.ingest(path);
  await kb.ingest("other.txt", { collection: "second" });
  await kb.card(["RTO"], "Recovery objective");

  deepEqual(await kb.titles("FULL disk?", { collections: ["kb"] }), ["both.txt", "one.txt"]);
  deepEqual(await kb.titles("disk", { limit: 1 }), ["other.txt"]);
  for (
    const [query, title] of [["cafe", "both.txt"], ["timeout", "timeouts.txt"], ["磁盘", "timeouts.txt"], [
      "rto",
      "RTO",
    ]]
  ) {
    deepEqual(await kb.titles(query), [title]);
  }
  match(
    await kb.text("collections", "search", "café"),
    /^kb: both\.txt \(document, [\d.]+\)\n {2}…The disk is full in the café\.\n$/,
  );
  match((await kb.call(["collections", "search", "?!"])).stderr, /needs from 1 to 64/);
});

Deno.test("the index follows every change, and a damaged one is rebuilt", async () => {
  using kb = await withCollection({
    "a.txt": "apple",
    "b.txt": "apple pear",
    "big.txt": "plum ".repeat(120_000),
  });
  const { id } = await kb.ingest("a.txt");
  await kb.ingest("b.txt");
  deepEqual(await kb.titles("apple"), ["a.txt", "b.txt"]);
  kb.write("b.txt", "melon pear");
  await kb.ingest("b.txt");
  deepEqual([await kb.titles("apple"), await kb.titles("melon")], [["a.txt"], ["b.txt"]]);

  // Large enough to make the next search rewrite the cache.
  await kb.ingest("big.txt");
  Deno.removeSync(kb.path(`.maestro/collections/kb/documents/${id}.md`));
  const index = ".maestro/local/.git/store/collections.index";
  for (
    const damage of [
      (text) => text,
      (text) => text,
      (text) => text.slice(0, -20),
      (text) => text.replace('["pear",', '["pear"'),
    ]
  ) {
    kb.write(index, damage(kb.read(index)));
    deepEqual([await kb.titles("apple pear"), await kb.titles("plum")], [["b.txt"], ["big.txt"]]);
  }
});

Deno.test("an entry scores the same from the cache as when it is indexed on the fly", async () => {
  const files = {
    "a red.txt": "red red blue",
    "b.txt": "blue green, green and red",
    "c.txt": "Grün red reddish",
  };
  using kb = await withCollection(files);
  const search = () => searchCollections(kb.project, { query: "red green grun" });
  for (const path of Object.keys(files)) {
    await kb.ingest(path);
    await search();
  }
  const onTheFly = await search();
  Deno.removeSync(kb.path(".maestro/local/.git/store/collections.index"));
  deepEqual([await search(), onTheFly.length], [onTheFly, 3]);
});

Deno.test("a collection of a later format is refused, not misread", async () => {
  using folder = new TestProject({ ".maestro/collections/kb/collection.json": '{"format": 2}' });
  match((await folder.call(["collections", "list"])).stderr, /a later Maestro wrote it/);
});

Deno.test("text in another encoding is refused, not stored with its accents lost", async () => {
  using folder = new TestProject();
  await folder.json("collections", "create", "kb");
  Deno.writeFileSync(folder.path("old.txt"), new Uint8Array([0x63, 0x61, 0x66, 0xe9]));
  const { stderr } = await folder.call(["builtin", "ingest_to_collection", "kb", "path=old.txt"]);
  match(stderr, /"old.txt": it is not UTF-8 text/);
});
