import { deepEqual, equal, match, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { fixture, jsonSteps, lead, problemsOf, run, stateOf } from "./support.ts";

const SANDBOX = findProgram("bwrap") ?? findProgram("sandbox-exec");

const UPLOADS = {
  "uploads/disk.log": "ERROR disk full on node 7",
  "uploads/deep/it's $(a) {b} [c] é.md": "The retry policy is exponential",
};

async function ingestProject(files = {}) {
  const folder = new TestProject({
    ".workflows/ingest-logs.json": fixture("ingest-logs.json"),
    ...UPLOADS,
    ...files,
  });
  await folder.json("collections", "create", "logs", "specs");
  return folder;
}

/** An agent that files each upload under `choose(source)`. Every answer differs, as a model's would. */
function classifier(
  folder: TestProject,
  choose = (source: string): string => source.endsWith(".log") ? "logs" : "specs",
) {
  return ({ artifacts: [out] }) => {
    const source = out.slice("plan/".length, -".json".length);
    folder.write(out, JSON.stringify({ collection: choose(source), digest: crypto.randomUUID(), source }));
  };
}

const approve = () => "approve";
const stepsOf = ({ served }) => served.map(({ step }) => step);
const documents = async (folder: TestProject) =>
  (await folder.json("collections", "list", "--json")).collections.map(({ name, documents }) =>
    `${name} ${documents}`
  );

for (const converted of [false, true]) {
  Deno.test(`the specification's example runs ${converted ? "converted" : "unchanged"}`, async () => {
    using folder = await ingestProject();
    if (converted) folder.write("native.yaml", await folder.text("convert", "ingest-logs"));
    const ending = await lead(folder, "a", converted ? "native.yaml" : "ingest-logs", {
      work: classifier(folder),
      decide: approve,
    });
    deepEqual(ending.outputs, { status: "done", failures: [] });

    const [first, , gate] = ending.served;
    ok(first.prompt.includes(
      `Read uploads/deep/it's $(a) {b} [c] é.md. Pick a collection from ["logs", "specs"]; write a digest. Output JSON {collection, digest, source}.`,
    ));
    deepEqual(first.tools, ["read_file", "ask_knowledge_base"]);
    deepEqual(gate.show, Object.keys(UPLOADS).map((path) => `plan/${path}.json`).sort());
    deepEqual(gate.todo.map(({ content, status }) => `${content.split(" ")[0]} ${status}`), [
      "Classify completed",
      "Review in_progress",
      "Commit pending",
    ]);
    deepEqual(await documents(folder), ["logs 1", "specs 1"]);
    const { hits } = await folder.json("collections", "search", "disk full", "--json");
    deepEqual(hits.map(({ collection, path }) => [collection, path]), [["logs", "uploads/disk.log"]]);
  });
}

Deno.test("any choice but approve ends the run with that status, and files nothing", async () => {
  using folder = await ingestProject();
  const { action, outputs } = await lead(folder, "a", "ingest-logs", {
    work: classifier(folder),
    decide: () => "reject",
  });
  deepEqual([action, outputs.status], ["done", "reject"]);
  deepEqual(await documents(folder), ["logs 0", "specs 0"]);
});

Deno.test("a re-run skips unchanged work, redoes what changed or vanished, and always asks the gate", async () => {
  using folder = await ingestProject();
  const again = async (slug: string) =>
    stepsOf(await lead(folder, slug, "ingest-logs", { work: classifier(folder), decide: approve }));
  deepEqual(await again("a"), ["classify[0]/agent", "classify[1]/agent", "review"]);
  deepEqual(await again("b"), ["review"]);
  folder.write("uploads/disk.log", "ERROR something else");
  deepEqual(await again("c"), ["classify[1]/agent", "review"]);
  Deno.removeSync(folder.path("plan/uploads/deep"), { recursive: true });
  deepEqual(await again("d"), ["classify[0]/agent", "review"]);
  deepEqual(await documents(folder), ["logs 1", "specs 1"]);
});

Deno.test("a failed check is retried with its complaint; then only that item is dropped, and never filed", async () => {
  using folder = await ingestProject();
  await folder.json("collections", "create", "private");
  const work = classifier(folder, (source) => source.endsWith(".log") ? "private" : "specs");
  const { outputs, served } = await lead(folder, "a", "ingest-logs", { work, decide: approve });
  const attempts = served.filter(({ step }) => step === "classify[1]/agent");
  equal(attempts.length, 3);
  match(
    attempts[1].prompt,
    /"collection" in "plan\/uploads\/disk.log.json" is "private", but must be one of "logs", "specs"/,
  );
  deepEqual([outputs.status, outputs.failures.map(({ item }) => item)], ["done", ["uploads/disk.log"]]);
  match(outputs.failures[0].error, /must be one of/);
  deepEqual(await documents(folder), ["logs 0", "private 0", "specs 1"]);
});

Deno.test("a missing collection or field ends the whole run", async () => {
  using folder = new TestProject({ "main.json": fixture("ingest-logs.json"), ...UPLOADS });
  const missing = await lead(folder, "a", "main.json", { work: classifier(folder), decide: approve });
  equal(missing.action, "failed");
  match(missing.reason, /Cannot find collection "specs"[^]*maestro collections create/);

  await folder.json("collections", "create", "logs", "specs");
  folder.write("plan/stray.json", '{"collection": "logs"}');
  match(
    (await lead(folder, "b", "main.json", { work: classifier(folder), decide: approve })).reason,
    /p\.source/,
  );
});

Deno.test("with no uploads the example asks its gate and is done", async () => {
  using folder = new TestProject({ "main.json": fixture("ingest-logs.json") });
  const ending = await lead(folder, "a", "main.json", { decide: approve });
  deepEqual([stepsOf(ending), ending.outputs], [["review"], { status: "done", failures: [] }]);
});

Deno.test("references read through JSON files, keep their type when alone, and leave other text alone", async () => {
  using folder = new TestProject({
    "uploads/input.json": '{"terms": ["RTO", "recovery time"], "price": 5, "more": "facts.json"}',
    "facts.json": '{"team": {"name": "Ops ${x} {y}"}}',
    "main.json": jsonSteps([{
      type: "capability",
      call: "upsert_context_card",
      collection: "notes",
      keys: "{inputs.terms}",
      title: "{inputs.more.team.name}",
      body: '${inputs.price} {config.facts.team} {{word}} {"a": {"b": 1}} {} ${ 1 }',
    }], { config: { facts: "facts.json" } }),
  });
  await folder.json("collections", "create", "notes");
  equal((await run(folder, "main.json")).status, "done");
  const { hits: [card] } = await folder.json("collections", "search", "recovery", "--json");
  deepEqual([card.title, card.excerpt], [
    "Ops ${x} {y}",
    '$5 {"name": "Ops ${x} {y}"} {word} {"a": {"b": 1}} {} ${ 1 }',
  ]);
});

testNeeding(
  "a sandbox",
  SANDBOX,
  "a sandbox step takes any file name as one word, and is skipped while unchanged",
  async () => {
    using folder = new TestProject({
      ...UPLOADS,
      "uploads/empty": "",
      "main.json": jsonSteps([{
        type: "map",
        over: "/uploads/*",
        do: [{
          type: "sandbox",
          run:
            'x=size; echo ran >> ran.log; test -s {item} && mkdir -p "$(dirname out/{item})" && echo ${x} $(wc -c < {item}) > out/{item}',
          check: { file_nonempty: { path: "out/{item}" } },
        }],
      }]),
    });
    const { outputs } = await run(folder, "main.json");
    deepEqual(outputs.failures.map(({ item }) => item), ["uploads/empty"]);
    for (const [path, text] of Object.entries(UPLOADS)) {
      equal(
        folder.read(`out/${path}`),
        `size ${text.length}\n`,
      );
    }
    await run(folder, "main.json");
    equal(folder.read("ran.log"), "ran\n".repeat(3 + 1));
  },
);

testNeeding("a sandbox", SANDBOX, "a second run never leaves a sandbox step's result stale", async () => {
  const sandbox = (run: string) => ({ type: "sandbox", run });
  using folder = new TestProject({
    "plan/a.json": '{"source": "src/my notes"}',
    "show.sh": "cat src/*",
    "main.json": jsonSteps([
      sandbox("echo once >> count"),
      sandbox("echo {inputs.x} > echoed"),
      sandbox('cat "src/my notes" > quoted'),
      sandbox("grep -rh . src > searched"),
      sandbox("sh show.sh > scripted"),
      sandbox('cp "src/my notes" copied'),
      sandbox('cat "src/my notes" | tee piped'),
      { type: "map", over: "plan/*.json", do: [sandbox("cat {item.source} > routed")] },
    ]),
  });
  const results = ["echoed", "quoted", "searched", "scripted", "copied", "piped", "routed"];
  for (const [x, removing] of [["1"], ["2"], ["1"], ["1", true]]) {
    folder.write("src/my notes", `${x}\n`);
    if (removing) { for (const file of results) Deno.removeSync(folder.path(file)); }
    equal((await run(folder, "main.json", "--input", `x=${x}`)).status, "done");
    for (const file of results) equal(folder.read(file), `${x}\n`, file);
  }
  equal(folder.read("count"), "once\n");
});

Deno.test("an agent runs again when a file that a reference names has changed", async () => {
  using folder = new TestProject({
    "uploads/input.json": '{"page": "docs/a"}',
    "docs/a": "One",
    "main.json": jsonSteps([{ type: "agent", prompt: "Sum up {inputs.page}.", out: "sum" }]),
  });
  const work = () => folder.write("sum", folder.read("docs/a"));
  const calls = async (slug: string) => (await lead(folder, slug, "main.json", { work })).served.length;
  deepEqual([await calls("a"), await calls("b")], [1, 0]);
  folder.write("docs/a", "Two");
  equal(await calls("c"), 1);
});

testNeeding(
  "a sandbox",
  SANDBOX,
  "outputs, switch, and maps over lists, ranges and late patterns",
  async () => {
    const note = (text: string) => ({ type: "sandbox", run: `echo ${text} >> notes`, cache: false });
    using folder = new TestProject({
      "docs/a/b.txt": "b",
      "uploads/input.json": JSON.stringify({
        pattern: "docs/*.txt",
        rows: [{ text: "x".repeat(5000), id: "row" }],
      }),
      "main.json": jsonSteps([
        {
          type: "sandbox",
          name: "Scan",
          run: `echo '{"mode": "deep scan", "n": 2, "rows": [{"id": "r1"}]}'`,
          outputs: { mode: { type: "str", enum: ["quick", "deep scan"] }, n: "int", rows: "list" },
        },
        {
          type: "switch",
          on: "{steps.Scan.mode}",
          cases: { quick: [note("quick")], "deep scan": [note("deep"), note("deeper")] },
        },
        { type: "map", over: "{steps.Scan.rows}", as: "Row", do: [note("{Row.id}")] },
        {
          type: "map",
          over: { range: "{steps.Scan.n}" },
          concurrency: 1,
          do: [{ type: "switch", on: "{item}", cases: { 0: [] }, default: [note("other")] }, note("{item}")],
        },
        { type: "map", over: "{inputs.pattern}", do: [note("{item}")] },
        { type: "map", over: "{inputs.rows}", do: [{ type: "sandbox", run: "echo {item.id} >> notes" }] },
        {
          type: "map",
          over: ["odd"],
          do: [{ type: "switch", on: "{item}", cases: { even: [note("never")] } }],
        },
      ]),
    });
    const { outputs, reason } = await run(folder, "main.json");
    equal(reason, undefined);
    deepEqual(folder.read("notes").trim().split("\n"), [
      "deep",
      "deeper",
      "r1",
      "0",
      "other",
      "1",
      "docs/a/b.txt",
      "row",
    ]);
    deepEqual(outputs.failures.map(({ item }) => item), ["odd"]);
  },
);

Deno.test("revise goes back with the person's feedback", async () => {
  using folder = new TestProject({
    "main.json": jsonSteps([
      { type: "agent", name: "draft", prompt: "Summarise notes.md", out: "summary.md" },
      {
        type: "gate",
        name: "review",
        title: "Good?",
        allow: ["approve", "revise", "On hold"],
        revise_to: "draft",
      },
    ]),
    "notes.md": "one",
  });
  const work = () => folder.write("summary.md", crypto.randomUUID());
  const answers = [["revise", "Shorter, please"], "On hold"];
  const ending = await lead(folder, "a", "main.json", { work, decide: () => answers.shift() });
  deepEqual([stepsOf(ending), ending.outputs], [["draft", "review", "draft", "review"], {
    status: "On hold",
  }]);
  match(ending.served[2].prompt, /Shorter, please/);

  // A file that the prompt names counts among what the step read.
  await lead(folder, "b", "main.json", { work, decide: approve });
  await lead(folder, "c", "main.json", { work, decide: approve });
  folder.write("notes.md", "two");
  await lead(folder, "d", "main.json", { work, decide: approve });
  deepEqual(["c", "d"].map((slug) => stateOf(folder, slug).steps.draft.cached), [true, undefined]);
});

Deno.test("collection_has holds a step until the document is there", async () => {
  const has = {
    type: "agent",
    prompt: "File it",
    check: { collection_has: { collection: "logs", path: "/uploads/disk.log" } },
  };
  const ingest = {
    type: "capability",
    call: "ingest_to_collection",
    collection: "Logs",
    path: "./uploads/disk.log",
  };
  using folder = await ingestProject({
    "early.json": jsonSteps([has]),
    "late.json": jsonSteps([ingest, has]),
  });
  match((await lead(folder, "a", "early.json", { work() {} })).reason, /has no document "uploads\/disk.log"/);
  equal((await lead(folder, "b", "late.json", { work() {} })).action, "done");
});

Deno.test("a map over something that only looks like a list or a pattern never passes as empty", async () => {
  const card = { type: "capability", call: "upsert_context_card", collection: "kb", keys: "{item}" };
  using folder = new TestProject({
    "docs/a.md": "Text",
    "main.json": jsonSteps([{ type: "map", over: "{inputs.all}", do: [card] }]),
    "native.yaml": "nodes: [{id: m, type: map, over: docs, steps: [{id: a, instruction: x}]}]",
    "commas.yaml": "nodes: [{id: m, type: map, over: 'a, b', steps: [{id: a, instruction: x}]}]",
  });
  await folder.json("collections", "create", "kb");
  const over = (value: string) => run(folder, "main.json", "--input", `all=${value}`);
  equal((await over('["a", "b"]')).steps.map.outputs.count, 2);
  match((await over("a,b")).reason, /it is not a list/);
  match((await over("docs/")).reason, /such as "docs\/\*"/);
  match((await problemsOf(folder, "native.yaml")).join(), /bad-over.*write docs\/\*/);
  match((await problemsOf(folder, "commas.yaml")).join(), /bad-over.*write \[a, b\]/);
});

Deno.test("a slip in uploads/input.json is refused with its place", async () => {
  using folder = new TestProject({
    "uploads/input.json": '{"page": "a",}',
    "main.json": jsonSteps([{ type: "agent", prompt: "Sum up {inputs.page}.", out: "sum" }]),
  });
  const { code, stderr } = await folder.call(["run", "main.json"]);
  equal(code, 3);
  match(stderr, /uploads\/input\.json: .*position 13[^]*trailing commas/);
});

Deno.test("a reference with no value says what stood in its way", async () => {
  using folder = new TestProject({
    "main.json": jsonSteps([{ type: "switch", on: "{inputs.plan.kind}", cases: {}, default: [] }]),
    "broken.json": '{"kind": 1,}',
    "slip.json": '{"kinds": 1}',
  });
  const cases = [
    ["broken.json", /"broken.json" is not valid JSON \(.+\)/],
    ["slip.json", /"slip.json" has no field "kind": did you mean "kinds"/],
    ["none.json", /"none.json" is no file/],
    ["plan.txt", /"plan.txt" is not the path of a .json file/],
    [undefined, /give it as --input plan=VALUE/],
  ];
  for (const [plan, reason] of cases) {
    match((await run(folder, "main.json", ...plan ? ["--input", `plan=${plan}`] : [])).reason, reason);
  }
});
