import { deepEqual, equal, match } from "node:assert/strict";
import { testConfined } from "../binary/forms.ts";
import { TestProject } from "../support/cli.ts";
import { attached } from "./builder.ts";
import { ASK, PAGE, REVIEW, REVIEW_FILE } from "./samples.ts";

testConfined("every route of the builder's server works", async (maestro) => {
  using outside = new TestProject({ "x.yaml": ASK });
  const project = new TestProject({ [REVIEW_FILE]: `\uFEFF${REVIEW}`, ".workflows/ask.yaml": "nodes: []" });
  Deno.symlinkSync(outside.path("x.yaml"), project.path(".maestro/workflows/out.yaml"));
  await using ui = await attached(project, maestro.spawn(project.root, "ui", "--port", "0"));
  const call = async (path, body = undefined) => {
    const result = await ui.api(path, body);
    equal(result.status, 200, `${path}: ${result.body.error}`);
    return result.body;
  };

  const { sources, unreadable } = (await call("workspace")).value;
  deepEqual([sources[REVIEW_FILE], unreadable], [`\uFEFF${REVIEW}`, [".maestro/workflows/out.yaml"]]);
  await call("save", { path: ".workflows/ask.yaml", text: ASK, base: "nodes: []" });
  const headers = { Authorization: `Bearer ${ui.token}` };
  const zip = await (await fetch(`${ui.origin}/api/export`, { headers })).arrayBuffer();
  await call("promote", { ids: ["ask"], accepted: [] });
  const imported = await fetch(
    `${ui.origin}/api/import?name=all.zip&accepted=shadow .maestro/workflows/ask.yaml`,
    {
      method: "POST",
      headers,
      body: zip,
    },
  );
  equal((await imported.json()).workflows[0].shadows, ".maestro/workflows/ask.yaml");

  await call("runs", { slug: "demo", workflow: "review", inputs: { topic: "owls" } });
  match((await call("runs/demo/step?path=write")).prompt, /owls/);
  project.write(PAGE, "Text");
  const { step, token } = await maestro.json(
    project.root,
    "complete",
    "--step",
    "write",
    "--output",
    "words=1",
  );
  equal((await call("runs"))[0].waiting, true);
  equal((await call(`runs/demo/file?path=${PAGE}`)).text, "Text");
  deepEqual(await call("runs/demo/changes?step=approve"), []);
  equal((await call("runs/demo/figures")).tokens, 0);
  for (const type of ["pause", "resume"]) await call("runs/demo/control", { type });
  await call("kept", { ...await call("kept"), entries: [{ key: "a", at: 1, value: "Typed" }] });
  equal((await call("kept")).entries[0].value, "Typed");
  await call("runs/demo/answer", { type: "decide", step, token, option: "publish" });
  equal((await call(`runs/demo/file?path=${PAGE}`)).decided, "Text");
  await maestro.text(project.root, "run", "--slug", "demo");
  equal((await call("runs/demo")).value.state.run.status, "done");
  match((await call("runs/demo/step?path=announce")).log, /git version/);
});
