import { deepEqual, equal, match, ok } from "node:assert/strict";
import { strToU8, zipSync } from "fflate";
import { fixture } from "../dialects/support.ts";
import { TestProject } from "../support/cli.ts";

const VALID = "nodes: [{id: a, instruction: Go}]\n";
const FILES = {
  ".workflows/ingest-logs.json": fixture("ingest-logs.json"),
  ".workflows/parent.yaml": "nodes: [{id: a, type: subworkflow, workflow: résumé}]\n",
  ".workflows/résumé/workflow.yaml": VALID,
};

function importing(folder: TestProject, entries: Record<string, string | Uint8Array>, ...flags: string[]) {
  const bytes = Object.entries(entries).map((
    [name, data],
  ) => [name, typeof data === "string" ? strToU8(data) : data]);
  Deno.writeFileSync(folder.path("in.zip"), zipSync(Object.fromEntries(bytes)));
  return folder.call(["import", "in.zip", ...flags]);
}

Deno.test("what one project exports, another imports unchanged", async () => {
  using from = new TestProject(FILES);
  using to = new TestProject();
  await from.json("export");
  const { workflows } = await to.json("import", from.path("workflows.zip"));
  deepEqual(workflows.map(({ change }) => change), ["created", "created", "created"]);
  for (const [path, text] of Object.entries(FILES)) equal(to.read(path), text);
  equal((await to.json("import", from.path("workflows.zip"))).workflows[0].change, "unchanged");

  deepEqual((await from.json("export", "parent", "--out", "out/p.zip")).entries, [
    "parent.yaml",
    "résumé/workflow.yaml",
  ]);
  match((await from.call(["export"])).stderr, /workflows\.zip exists/);
});

Deno.test("import takes a zipped folder as archivers make it, or a single file", async () => {
  using folder = new TestProject({ "Downloads/solo.yml": VALID });
  const { code, stderr } = await importing(folder, {
    "my flows/": "",
    "my flows/one.YAML": `\uFEFF${VALID.replace("\n", "\r\n")}`,
    "my flows\\two.yml": VALID,
    "my flows/README.md": "Hello",
    "__MACOSX/my flows/._one.YAML": "\0",
  });
  equal(code, 0, stderr);
  match(stderr, /skipped "my flows\/README.md"/);
  await folder.json("import", "Downloads/solo.yml");
  deepEqual(["one.yaml", "two.yml", "solo.yaml"].map((name) => folder.read(`.workflows/${name}`)), [
    VALID,
    VALID,
    VALID,
  ]);
});

Deno.test("import writes all or nothing", async () => {
  using folder = new TestProject({ ".workflows/mine.yaml": `# Mine.\n${VALID}` });
  for (
    const [name, data, reason] of [
      ["../out.yaml", VALID, /leads out of its folder/],
      ["a\\..\\..\\out.yaml", VALID, /leads out of its folder/],
      ["/out.yaml", VALID, /leads out of its folder/],
      ["other/GOOD.json", VALID, /have one id/],
      ["bad.yaml", "nodes: [{id: a, type: script, run: [date]}]", /self-serve-script/],
      ["mine.yaml", VALID, /Cannot replace .workflows\/mine.yaml/],
      ["huge.yaml", new Uint8Array(65 * 2 ** 20), /more than 64 MB/],
    ] as const
  ) {
    const { code, stderr } = await importing(folder, { "good.yaml": VALID, [name]: data });
    ok(code, name);
    match(stderr, reason);
    deepEqual([...Deno.readDirSync(folder.path(".workflows"))].map(({ name }) => name), ["mine.yaml"]);
  }
  equal((await importing(folder, { "mine.yaml": VALID }, "--force")).code, 0);
  equal(folder.read(".workflows/mine.yaml"), VALID);

  folder.write("cut.zip", "PK\x03\x04 and no more");
  match((await folder.call(["import", "cut.zip"])).stderr, /not a whole, unencrypted zip/);
});
