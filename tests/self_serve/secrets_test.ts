// Each way of reading a file is tried in both tiers, so that the package tier shows that it would have leaked.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { hidingSecretFiles } from "../../engine/run/secrets.ts";
import { Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";

const SECRET = "hunter2";

function projectWith(folder: string, workflow) {
  const project = new TestProject({
    ".env": JSON.stringify({ key: SECRET }),
    "uploads/plain.json": '{"key": "public"}',
    [`${folder}/flow.json`]: JSON.stringify(workflow),
    ".maestro/collections/kb/collection.json": '{"format": 1}',
  });
  Deno.symlinkSync("../.env", project.path("uploads/link.json"));
  return project;
}

/** Runs the workflow as self-serve and as a package, and gives the two journals. */
async function inBothTiers(workflow) {
  const start = async (folder: string) => {
    using project = projectWith(folder, workflow);
    await project.call(["run", "flow", "--slug", "job"]);
    return project.read(".maestro/local/.git/store/runs/job/journal.jsonl");
  };
  return await Promise.all([start(".workflows"), start(".maestro/workflows")]);
}

const builtin = (call: string, args) => ({ id: "a", type: "builtin", call, with: args, on_fail: "abort" });

const READERS = {
  "a reference": {
    inputs: { file: { default: "uploads/link.json" } },
    nodes: [builtin("set", { value: "${inputs.file.key}" })],
  },
  "inputs_file": { inputs_file: "uploads/link.json", nodes: [builtin("set", {})] },
  "a check's complaint": {
    nodes: [builtin("choice_in", { path: "uploads/link.json", key: "key", allowed: ["x"] })],
  },
};

for (const [name, workflow] of Object.entries(READERS)) {
  Deno.test(`${name} cannot bring a secret into a self-serve run's ledger`, async () => {
    const leaks = (await inBothTiers(workflow)).map((ledger) => ledger.includes(SECRET));
    deepEqual(leaks, [false, true]);
  });
}

Deno.test("maps and gates pass over a link to a secret", async () => {
  const gate = { type: "gate", title: "Fine?", summary_from: "uploads/*" };
  const map = (over: string) => ({
    type: "map",
    over,
    do: [{ type: "switch", on: "{item}", cases: {}, default: [] }],
  });
  const steps = [map("uploads/*"), map("{inputs.pattern}"), gate];
  for (const [folder, reaches] of [[".workflows", false], [".maestro/workflows", true]] as const) {
    using project = projectWith(folder, { schema: 1, id: "flow", steps });
    const started = ["init", "--slug", "job", "--workflow", "flow", "--input", "pattern=uploads/*.json"];
    await project.text(...started);
    ok((await project.json("next")).show.includes("uploads/plain.json"));
    equal(project.read(".maestro/local/.git/store/runs/job/journal.jsonl").includes("link.json"), reaches);
  }
});

Deno.test("a link to a secret is neither proof nor checked", async () => {
  const step = { id: "a", instruction: "Do it.", retries: 0 };
  const path = "uploads/link.json";
  for (const more of [{ artifact: path }, { checks: [{ file_nonempty: { path } }] }]) {
    using project = projectWith(".workflows", { nodes: [{ ...step, ...more }] });
    await project.text("init", "--slug", "job", "--workflow", "flow");
    const { stdout, stderr } = await project.call(["complete", "--step", "a", "--unchanged"]);
    match(stdout + stderr, /link.json.* may hold secrets, or links to a file that may/);
  }
});

Deno.test("no tier ingests a link to a secret", async () => {
  const ingest = builtin("ingest_to_collection", { collection: "kb", path: "uploads/link.json" });
  for (const ledger of await inBothTiers({ nodes: [ingest] })) match(ledger, /may hold secrets/);
});

testNeeding(
  "bubblewrap",
  findProgram("bwrap"),
  "a sandbox step cannot copy a secret for ingesting",
  async () => {
    const run = "mv .env moved; ln .env hard; cat .env moved hard uploads/* > copy.txt; true";
    using project = projectWith(".workflows", { schema: 1, id: "flow", steps: [{ type: "sandbox", run }] });
    await project.text("run", "flow");
    deepEqual([project.read("copy.txt"), project.read(".env").includes(SECRET)], ['{"key": "public"}', true]);
  },
);

Deno.test("lint does not quote a secret that a workflow includes", async () => {
  const nodes = [{ id: "a", type: "subworkflow", workflow: "uploads/link.json" }];
  using project = projectWith(".workflows", { nodes });
  const { code, stdout, stderr } = await project.call(["validate", "flow"]);
  deepEqual([code, (stdout + stderr).includes(SECRET)], [1, false]);
});

Deno.test("a file is secret by its name or by its real path, at any depth", () => {
  const secret = [".ENV", "a/.env.local", "a/.npmrc", ".ssh/id", ".git/config", ".maestro/local/runs/log"];
  const open = [".env.example", "a.env", ".environment", ".gitignore", ".maestro/local/worktrees/w/a.md"];
  using folder = new TestProject(Object.fromEntries([...secret, ...open].map((path) => [path, "text"])));
  Deno.symlinkSync(".git", folder.path("linked"));
  Deno.symlinkSync("a.env", folder.path(".env.prod"));
  const { files, root } = new Project(folder.root);
  const visible = hidingSecretFiles(files, root);
  for (const path of [...secret, "linked/config", ".env.prod", "a/../.ENV/.", folder.path(".ENV")]) {
    deepEqual([path, files.read(path), visible.read(path), visible.hash(path)], [
      path,
      "text",
      undefined,
      undefined,
    ]);
  }
  for (const path of open) equal(visible.read(path), "text", path);
});
