import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { served } from "./builder.ts";
import { PAGE, REVIEW, REVIEW_FILE as FILE, written } from "./samples.ts";

/** `fetch` will not send another Host, so this speaks to the server directly. */
async function statusWithHost({ origin, token }, host) {
  using connection = await Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(origin).port) });
  const request = `GET /api/workspace HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${token}\r\n\r\n`;
  await connection.write(new TextEncoder().encode(request));
  const reply = new Uint8Array(12);
  await connection.read(reply);
  return Number(new TextDecoder().decode(reply).slice(9));
}

Deno.test("the server answers only its own page, with this launch's token", async () => {
  await using ui = await served();
  await using other = await served();
  const { port } = new URL(ui.origin);
  equal((await ui.api("workspace")).status, 200);
  for (const Authorization of ["", "Bearer ", `Bearer ${other.token}`]) {
    equal((await ui.api("workspace", undefined, { Authorization })).status, 401);
  }
  for (const Origin of [other.origin, "null", "https://example.com"]) {
    equal((await ui.api("save", { path: FILE, text: "a", base: null }, { Origin })).status, 403);
  }
  ok(!ui.project.exists(FILE));
  equal(await statusWithHost(ui, `localhost:${port}`), 200);
  equal(await statusWithHost(ui, `example.com:${port}`), 403);

  const response = await fetch(ui.origin);
  match(
    response.headers.get("content-security-policy"),
    /^default-src 'none'; script-src( 'sha256-[^ ]+')+;.*frame-ancestors 'none'$/,
  );
  ok(!(await response.text()).includes(ui.token));
});

Deno.test("a port that is taken, or is no port, gets a way out", async () => {
  await using ui = await served();
  const taken = await ui.project.call(["ui", "--port", new URL(ui.origin).port]);
  equal(taken.code, 3);
  match(taken.stderr, /it is in use\n.*--port/);
  equal((await ui.project.call(["ui", "--port", "70000"])).code, 2);
});

Deno.test("the server reads workflows and skills' front matter, and nothing else", async () => {
  await using ui = await served({
    [FILE]:
      "nodes:\n  - { id: a, type: subworkflow, workflow: flows/child.yaml }\n  - { id: b, workflow: keys.yaml }\n",
    "flows/child.yaml": "nodes: []\n",
    "flows/named.yaml": "nodes: []\n",
    "keys.yaml": "key: PRIVATE\n",
    ".git/config.yaml": "PRIVATE",
    ".env": "PRIVATE",
    ".claude/skills/a/SKILL.md": "---\ndescription: Public\n---\nPRIVATE\n",
  }, "flows/named.yaml");
  await using outside = await served({ "w.yaml": "nodes: [PRIVATE]" });
  const links = { a: outside.project.path("w.yaml"), b: "../../.git/config.yaml", c: "../../.env" };
  for (const [name, to] of Object.entries(links)) {
    Deno.symlinkSync(to, ui.project.path(`.maestro/workflows/${name}.yaml`));
  }

  const { value } = (await ui.api("workspace")).body;
  deepEqual(Object.keys(value.sources), [FILE, "flows/child.yaml", "flows/named.yaml"]);
  equal(value.unreadable.length, Object.keys(links).length);
  match(value.context[".claude/skills/a/SKILL.md"], /Public/);
  ok(!JSON.stringify(value).includes("PRIVATE"));
});

Deno.test("the server writes only workflow and scenario sources", async () => {
  await using ui = await served({
    [FILE]: REVIEW,
    "package.json": "{}",
    ".git/x": "",
    ".maestro/runs/demo/x": "",
    ".workflows/.keep": "",
  });
  await using outside = await served();
  const links = { out: outside.project.root, git: "../.git", ledger: "../.maestro/runs/demo", ci: ".." };
  for (const [name, to] of Object.entries(links)) Deno.symlinkSync(to, ui.project.path(`.workflows/${name}`));
  const refused = [
    "new.json",
    "maestro.config.yaml",
    ".git/x.yaml",
    ".maestro/runs/demo/state.yaml",
    ".workflows/run.sh",
    ".workflows/../new.yaml",
    ".workflows/.git/x.yaml",
    ".workflows/out/x.yaml",
    ".workflows/git/x.yaml",
    ".workflows/ledger/state.yaml",
    ".workflows/ci/settings.json",
    outside.project.path("x.yaml"),
  ];
  for (const path of refused) {
    const { status, body } = await ui.api("save", { path, text: "nodes: []", base: null });
    equal(status, 400, path);
    match(body.error, /writes only workflows, overlays and scenarios/);
    ok(!ui.project.exists(path), path);
  }
  for (const path of [".workflows/é new.yaml", ".maestro/workflows/review.test.yaml"]) {
    deepEqual((await ui.api("save", { path, text: "a: 1", base: null })).body, {});
    equal(ui.project.read(path), "a: 1");
  }
});

Deno.test("a save never replaces text that the page has not seen", async () => {
  await using ui = await served({ [FILE]: "theirs" });
  for (const base of ["older", null]) {
    deepEqual((await ui.api("save", { path: FILE, text: "mine", base })).body, { conflict: "theirs" });
  }
  Deno.writeFileSync(ui.project.path(FILE), new Uint8Array([0x63, 0xe9]));
  match((await ui.api("save", { path: FILE, text: "mine", base: null })).body.error, /not a UTF-8/);
  equal(Deno.readFileSync(ui.project.path(FILE)).length, 2);
});

Deno.test("an answer is recorded as via ui, reaches the lead, and the first one stands", async () => {
  await using ui = await served({ [FILE]: REVIEW });
  const { step, token } = await written(ui.project, "# Draft\n");
  const answer = { type: "decide", step, token, option: "publish" };
  for (
    const forged of [{ ...answer, via: "tty" }, { ...answer, token: undefined }, {
      type: "complete",
      step,
      token,
      outputs: {},
    }]
  ) {
    equal((await ui.api("runs/demo/answer", forged)).status, 400);
  }
  equal((await ui.api("runs/demo/answer", answer)).status, 200);
  equal((await ui.api("runs/demo/answer", { ...answer, option: "revise" })).status, 409);
  deepEqual((await ui.api("runs/demo")).body.value.state.gates.map(({ option, via }) => [option, via]), [[
    "publish",
    "ui",
  ]]);
  const { action, step: next } = await ui.project.json("wait");
  deepEqual([action, next], ["run_script", "announce"]);
});

Deno.test("an answer to a document that has since changed is refused, and the gate is asked again", async () => {
  await using ui = await served({ [FILE]: REVIEW });
  const { step, token } = await written(ui.project, "# Draft\n");
  ui.project.write(PAGE, "# Something else\n");
  match(
    (await ui.api("runs/demo/answer", { type: "decide", step, token, option: "publish" })).body.error,
    /changed after/,
  );
  const { questions, state } = (await ui.api("runs/demo")).body.value;
  notEqual(questions[0].token, token);
  deepEqual(state.gates, []);
});

Deno.test("a run gives out its own files only", async () => {
  await using ui = await served({ [FILE]: REVIEW, ".env": "PRIVATE" });
  await using outside = await served({ "x.md": "PRIVATE" });
  await written(ui.project, "# Draft\n");
  const get = (path) => ui.api(`runs/demo/file?${new URLSearchParams({ path })}`);
  deepEqual((await get(PAGE)).body, { text: "# Draft\n" });
  for (const path of [".env", `${PAGE}/../../../../.env`, "constructor"]) {
    equal((await get(path)).status, 400, path);
  }
  Deno.removeSync(ui.project.path(PAGE));
  Deno.symlinkSync(outside.project.path("x.md"), ui.project.path(PAGE));
  equal((await get(PAGE)).status, 400);
  equal((await ui.api("runs/..%2F..%2Fx")).status, 400);
});

Deno.test("a link in a tier opens a workflow elsewhere in the project, and no other file", async () => {
  await using ui = await served({
    [FILE]: REVIEW,
    "flows/shared.yaml": "nodes: []\n",
    "settings.json": '{"key": "PRIVATE"}',
  });
  const links = {
    "shared.yaml": "flows/shared.yaml",
    "a.json": "settings.json",
    "a.test.yaml": "settings.json",
  };
  for (const [name, to] of Object.entries(links)) {
    Deno.symlinkSync(`../../${to}`, ui.project.path(`.maestro/workflows/${name}`));
  }
  ok(!JSON.stringify((await ui.api("workspace")).body).includes("PRIVATE"));
  const save = (name, base) =>
    ui.api("save", { path: `.maestro/workflows/${name}`, text: "nodes: [a]", base });
  for (const name of ["a.json", "a.test.yaml"]) equal((await save(name, '{"key": "PRIVATE"}')).status, 400);
  deepEqual((await save("shared.yaml", "nodes: []\n")).body, {});
  equal(ui.project.read("flows/shared.yaml"), "nodes: [a]");
});

Deno.test("a step's prompt is not read through a link to .git or out of the project", async () => {
  await using ui = await served({ [FILE]: REVIEW, ".git/secret": "PRIVATE" });
  await using outside = await served({ secret: "PRIVATE" });
  await ui.project.json("init", "--slug", "demo", "--workflow", "review", "--input", "topic=owls");
  const prompt = ui.project.path((await ui.project.json("next", "--slug", "demo")).prompt_file);
  for (const target of [outside.project.path("secret"), ui.project.path(".git/secret")]) {
    Deno.removeSync(prompt);
    Deno.symlinkSync(target, prompt);
    match((await ui.api("runs/demo/step?path=write")).body.prompt, /^Write about owls/);
  }
});

Deno.test("an export replaces an earlier one and no other page, or goes to stdout", async () => {
  using project = new TestProject({ "index.html": "<p>Mine</p>" });
  const refused = await project.call(["ui", "--export", "index.html"]);
  match(refused.stderr, /is not an export of the builder/);
  equal(project.read("index.html"), "<p>Mine</p>");
  for (let n = 0; n < 2; n++) await project.text("ui", "--export", "builder.html");
  equal((await project.text("ui", "--export", "-")).trim(), project.read("builder.html").trim());
});

Deno.test("the page is sent no secret of a run", async () => {
  await using ui = await served({
    [FILE]: `inputs: { word: { secret: true } }
nodes:
  - { id: say, type: script, run: [echo, "\${inputs.word}"], next: use }
  - { id: use, instruction: "Use \${inputs.word}" }
`,
  });
  await ui.api("runs", { slug: "demo", workflow: "review", inputs: { word: "open-sesame-1234" } });
  await ui.project.call(["run", "--slug", "demo"]);
  await ui.project.json("next", "--slug", "demo");
  for (const path of ["runs", "runs/demo", "runs/demo/step?path=say", "runs/demo/step?path=use"]) {
    const sent = JSON.stringify((await ui.api(path)).body);
    ok(sent.includes("inputs.word") && !sent.includes("sesame"), `${path}: ${sent}`);
  }
});
