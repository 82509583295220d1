import { deepEqual, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { SECURITY, SECURITY_FILE, STOCK } from "./support.ts";

const PARENT = {
  ".maestro/workflows/outer.yaml":
    "nodes: [{ id: inner, type: subworkflow, workflow: ship, inputs: { ticket: T } }]",
  ".maestro/workflows/outer.test.yaml":
    "scenarios: [{ name: all, replies: { inner/approve: go }, expect: { path: [inner/write, ..., inner/publish] } }]",
};

Deno.test("graph, convert and log say which overlay a step came from; editing it halts the run", async () => {
  using project = new TestProject({ ...STOCK, [SECURITY_FILE]: SECURITY });
  deepEqual((await project.json("graph", "ship")).nodes[0].overlay, { inserted: SECURITY_FILE });
  match(
    await project.text("graph", "ship", "--format", "mermaid"),
    /triage \(inserted by \.maestro\/overlays\/security/,
  );
  match(
    await project.text("convert", "ship"),
    /# inserted by \.maestro\/overlays\/security\.yaml\n +- id: triage/,
  );

  await project.json("init", "--slug", "a", "--workflow", "ship", "--input", "ticket=T-1");
  match((await project.json("next", "--inline-prompts")).prompt, /^Read T-1\./);
  match(await project.text("log"), /triage +started \(inserted by \.maestro\/overlays\/security\.yaml\)/);

  project.write(SECURITY_FILE, SECURITY.replace("Read", "Study"));
  match((await project.call(["next"])).stderr, /security\.yaml changed since run "a"/);
  match(await project.text("rebase", "--slug", "a"), /triage/);
  await project.text("next");
});

Deno.test("validate and init refuse an overlay that drops a guaranteed gate", async () => {
  using project = new TestProject({
    ...STOCK,
    ...PARENT,
    [SECURITY_FILE]: "extends: ship\nedits:\n  - remove: approve\n",
  });
  for (
    const args of [["validate"], ["validate", SECURITY_FILE], ["init", "--slug", "a", "--workflow", "outer"]]
  ) {
    const { code, stderr } = await project.call(args);
    equal(code, 1);
    match(stderr, /broken-guarantee: .*every path to "publish"[^]*security\.yaml:3:13/);
  }
});

Deno.test("stock scenarios pass with inserted steps, gates and inputs", async () => {
  using project = new TestProject({ ...STOCK, ...PARENT, [SECURITY_FILE]: SECURITY });
  match(await project.text("test"), /\n4 passed, 0 failed/);
});

Deno.test("an overlay brings replies for every scenario, and scenarios that replace those of their name", async () => {
  using project = new TestProject({
    ...STOCK,
    ...PARENT,
    [SECURITY_FILE]: SECURITY,
    ".maestro/overlays/security.test.yaml":
      `replies: { security: { outputs: { verdict: unsure } }, waive: stop }
scenarios:
  - { name: straight through, expect: { path: [triage, write, contract, review, security, waive], status: failed } }`,
  });
  const { files } = JSON.parse((await project.call(["test", "--json"])).stdout);
  const results = files.flatMap(({ scenarios }) =>
    scenarios.map(({ name, failures }) => [name, !failures.length])
  );
  deepEqual(results, [
    ["all", false],
    ["a broken contract goes back", false],
    ["nothing is made up", true],
    ["straight through", true],
  ]);
  match(files[1].problems[0].message, /security\.test\.yaml has one of the same name/);
});

Deno.test("a removed step leaves stock paths, and a scenario about it is set aside aloud", async () => {
  using project = new TestProject({
    ...STOCK,
    [SECURITY_FILE]: "extends: ship\nedits: [{ remove: contract }]",
  });
  const said = await project.text("test");
  match(said, /not run: it is about "contract", which \.maestro\/overlays\/security\.yaml removes/);
  match(said, /\n2 passed, 0 failed/);
  deepEqual(await project.json("validate"), { ok: true, errors: 0, warnings: 0 });
  match(await project.text("simulate", "ship", "--explore"), /found no faults/);
});

Deno.test("promote does not leave a self-serve overlay behind", async () => {
  using project = new TestProject({
    ".workflows/mine.yaml": "nodes: [{ id: a, instruction: A }]",
    ".workflows/overlays/b.yaml": "extends: mine\nedits: [{ after: a, insert: { id: b, instruction: B } }]",
  });
  match(
    (await project.call(["promote", "mine"])).stderr,
    /out of reach of the overlay \.workflows\/overlays\/b\.yaml/,
  );
});

Deno.test("a script inserted beside an isolated step sees the change, unless it says where to run", async () => {
  const look = (id, more = "") =>
    `{ id: ${id}, type: script, run: [git, branch, --show-current], outputs: [stdout]${more} }`;
  using project = new TestProject({
    ".maestro/workflows/ship.yaml": `
nodes:
  - { id: test, type: script, run: ["true"], isolate: worktree, inputs: { commit: HEAD }, next: work }
  - { id: work, type: script, run: ["true"], isolate: worktree, inputs: { branch: change }, next: last }
  - { id: last, type: builtin, call: set, with: { seen: [] } }
outputs: { seen: "\${steps.last.outputs.seen}" }`,
    ".maestro/overlays/ours.yaml": `
extends: ship
edits:
  - { after: test, insert: ${look("a")} }
  - { after: work, insert: [${look("b")}, ${look("c", ", isolate: none")}] }
  - { step: last, set: { with: { seen: [${
      ["a", "b", "c"].map((id) => `"\${steps.${id}.outputs.stdout}"`)
    }] } } }`,
  }).commit();
  await project.text("run", "ship", "--slug", "a");
  deepEqual((await project.json("next", "--slug", "a")).outputs.seen, ["change", "change", "main"]);
});
