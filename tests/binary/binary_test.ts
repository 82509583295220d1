import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { script, untilExists } from "../host/support.ts";
import { TestProject } from "../support/cli.ts";
import { finished, installTask, testConfined } from "./forms.ts";

const FLOW = `nodes:
  - { id: write, instruction: Write, outputs: [title], artifact: page.md, next: check }
  - { id: check, type: script, run: [sh, -c, "cd below && maestro validate ../flow.yaml"], next: ship }
  - { id: ship, type: gate, prompt: Ship?, options: [{ id: go, label: Go, to: end }] }
`;

testConfined("it installs, and drives a run from below the root", async (maestro) => {
  using project = new TestProject({ "flow.yaml": FLOW, "below/a b/é/result.json": '{"title": "T"}' })
    .commit();
  const deep = project.path("below/a b/é");
  await maestro.text(deep, "install", "claude-code", "codex", "cursor", "--stack", "all", "--mcp");
  ok(project.exists(".claude/skills/maestro/SKILL.md") && !project.exists("below/a b/é/.maestro"));
  await maestro.text(deep, "doctor");

  await maestro.json(deep, "init", "--slug", "s", "--workflow", "../../../flow.yaml");
  equal((await maestro.json(project.root, "next")).step, "write");
  const report = ["complete", "--step", "write", "--outputs-file", "result.json"];
  const refused = await maestro.call(deep, ...report);
  equal(refused.code, 4);
  match(refused.stderr, /page\.md/);

  project.write("page.md", "Text");
  const script = await maestro.json(deep, ...report);
  const gate = await maestro.json(
    deep,
    "exec",
    "--step",
    "check",
    "--token",
    script.token,
    "--",
    ...script.argv,
  );
  deepStrictEqual([gate.step, gate.synthesized], ["ship", undefined]);
  using elsewhere = new TestProject();
  const decide = ["gate-record", "--step", "ship", "--option", "go"];
  equal((await maestro.json(elsewhere.root, "--root", project.root, ...decide)).action, "done");
});

testConfined(
  "in a worktree or a service's repository, it uses the owning checkout's ledger",
  async (maestro) => {
    using project = new TestProject({
      "flow.yaml": "nodes: [{ id: a, instruction: Code, isolate: worktree, outputs: [n] }]",
      ".maestro/workflows/keep": "",
      ".gitignore": "codebase/",
      "src/a.txt": "a",
    }).commit();
    using outside = new TestProject();
    project.write("codebase/api/src/b.txt", "b");
    project.commit("codebase/api");
    project.git("worktree", "add", "-q", outside.path("linked"));
    await maestro.json(project.root, "init", "--slug", "s", "--workflow", "flow.yaml");
    const { token } = await maestro.json(project.root, "next");
    const [, own] = /^worktree (.*\.maestro.*)$/m.exec(project.git("worktree", "list", "--porcelain"));

    for (const folder of [own, outside.path("linked"), project.path("codebase/api")]) {
      for (const cwd of [folder, `${folder}/src`]) {
        equal(
          (await maestro.json(cwd, "next", "--peek")).token,
          token,
          cwd,
        );
      }
    }
    const done = await finished(
      maestro.spawn(`${own}/src`, "complete", "--step", "a", "--outputs-file", "-"),
      '{"n":1}',
    );
    equal(JSON.parse(done.stdout).action, "done");
  },
);

testConfined("a hook fired below the root records a worker's result and tokens", async (maestro) => {
  using project = new TestProject({ "flow.yaml": FLOW, "below/keep": "" }).commit();
  const below = project.path("below");
  const fire = async (event) => {
    const payload = JSON.stringify({ session_id: "one", cwd: below, ...event });
    const { code, stdout, stderr } = await finished(maestro.spawn(below, "hook", "claude-code"), payload);
    deepStrictEqual([code, stderr], [0, ""]);
    return stdout;
  };
  await maestro.json(below, "init", "--slug", "s", "--workflow", "../flow.yaml");
  const { prompt } = await maestro.json(below, "next");
  await fire({ hook_event_name: "PreToolUse", tool_name: "Agent", tool_input: { prompt } });
  const [file_path] = /\/.*\.md/.exec(prompt);
  await fire({ hook_event_name: "PreToolUse", agent_id: "a", tool_name: "Read", tool_input: { file_path } });
  project.write("page.md", "Text");
  using home = new TestProject({
    "a.jsonl": '{"message":{"id":"1","model":"m","usage":{"input_tokens":7}}}\n',
  });
  await fire({
    hook_event_name: "SubagentStop",
    agent_id: "a",
    agent_transcript_path: home.path("a.jsonl"),
    last_assistant_message: '{"title": "T"}',
  });
  const tool_response = { status: "completed", agentId: "a", prompt };
  const said = await fire({ hook_event_name: "PostToolUse", tool_name: "Agent", tool_response });
  match(JSON.parse(said).hookSpecificOutput.additionalContext, /"action":"run_script","step":"check"/);
  equal((await maestro.json(below, "report", "--json")).models[0].total_tokens, 7);
});

testConfined("it serves the builder on loopback", async (maestro) => {
  using project = new TestProject({ "below/keep": "" }).commit();
  const child = maestro.spawn(project.path("below"), "ui", "--port", "0");
  try {
    let printed = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      if (/http:\S+\s/.test(printed += text)) break;
    }
    const response = await fetch(/http:\/\/127\.0\.0\.1:\S+/.exec(printed)[0]);
    match(await response.text(), /<!doctype html>/i);
  } finally {
    child.kill("SIGTERM");
    await Promise.all([child.status, child.stdin.close(), child.stderr.cancel()]);
  }
});

testConfined("--root may be a link, and a missing one is refused", async (maestro) => {
  using project = new TestProject({ "flow.yaml": FLOW }).commit();
  using elsewhere = new TestProject();
  Deno.symlinkSync(project.root, elsewhere.path("link"));
  for (const cwd of [project.root, elsewhere.root]) {
    equal((await maestro.json(cwd, "--root", elsewhere.path("link"), "validate", "flow.yaml")).ok, true);
  }
  const { code, stderr } = await maestro.call(project.root, "--root", elsewhere.path("none"), "next");
  equal(code, 3);
  match(stderr, /Cannot open the project/);
});

testConfined("it reaches no file outside the project, by path or by link", async (maestro) => {
  using outside = new TestProject({ "page.md": "Text", "result.json": '{"title": "T"}' });
  using project = new TestProject({ "flow.yaml": FLOW }).commit();
  await maestro.json(project.root, "init", "--slug", "s", "--workflow", "flow.yaml");
  Deno.symlinkSync(outside.path("page.md"), project.path("page.md"));
  Deno.symlinkSync(outside.path("result.json"), project.path("result.json"));
  const refusal = async (...args) =>
    (await maestro.call(project.root, "complete", "--step", "write", ...args)).stderr;

  match(await refusal("--outputs-file", outside.path("result.json")), /outside the project/);
  match(await refusal("--outputs-file", "result.json"), /outside the project/);
  match(await refusal("--output", "title=T"), /page\.md.*outside the project/);
});

testConfined("a signal to the first process stops the relaunched one's script", async (maestro) => {
  const flow = 'nodes: [{ id: a, type: script, run: [sh, -c, "echo $$ > pid; exec sleep 600"] }]';
  using project = new TestProject({ "below/flow.yaml": flow }).commit();
  const child = maestro.spawn(project.path("below"), "run", "flow.yaml", "--slug", "s");
  let result;
  const ended = finished(child).then((value) => result = value);
  while (!result && !(project.exists("pid") && project.read("pid"))) {
    await new Promise((go) => setTimeout(go, 20));
  }
  equal(result, undefined);
  child.kill("SIGTERM");
  ok((await ended).code !== 0);
  ok(!new Deno.Command("sh", { args: ["-c", `kill -0 ${project.read("pid")}`] }).outputSync().success);
});

Deno.test("the install task does not replace another program named maestro", async () => {
  using folder = new TestProject({ maestro: "#!/bin/sh\necho 2.0.10\n" });
  Deno.chmodSync(folder.path("maestro"), 0o755);
  const { code, stderr } = await installTask(folder.root, "false");
  equal(code, 1);
  match(stderr, /is another program/);
  match(folder.read("maestro"), /2\.0\.10/);
});

testConfined("it checks an OpenAPI contract by the library's rules and by its own", async (maestro) => {
  const paths =
    'paths: { /a: { get: { operationId: a, foo: 1, responses: { "200": { $ref: "#/gone" } } } } }';
  using project = new TestProject({
    "api.yaml": `openapi: 3.1.0\ninfo: { title: A, version: "1" }\n${paths}`,
  });
  const report = await maestro.json(
    project.root,
    "builtin",
    "validate_openapi",
    "path=api.yaml",
    "report=true",
  );
  deepStrictEqual([report.operation_count, report.error_count], [1, 2]);
});

testConfined("it takes a path through a link to the project, and a server outlives it", async (maestro) => {
  const server = "(until [ -e go ]; do sleep 0.05; done; echo served; : > lived) &";
  using project = new TestProject({ "flow.json": JSON.stringify({ nodes: [script("serve", server)] }) })
    .commit();
  using outside = new TestProject();
  Deno.symlinkSync(project.root, outside.path("link"));
  await maestro.text(project.root, "run", outside.path("link/flow.json"));
  project.write("go", "");
  await untilExists(project, "lived");
});

testConfined(
  "it reaches checkouts that config has moved, and those of a project in a subfolder",
  async (maestro) => {
    using elsewhere = new TestProject();
    const step =
      "{ id: a, type: script, isolate: worktree, inputs: { commit: HEAD }, run: [cat, ../../.env], next: b }";
    for (const config of ["", `checkouts: { folder: "${elsewhere.root}/all" }`]) {
      using project = new TestProject({
        "apps/web/flow.yaml": `nodes: [${step}, { id: b, instruction: Code, isolate: worktree }]`,
        "apps/web/.maestro/workflows/keep": "",
        "apps/web/maestro.config.yaml": config,
        ".gitignore": ".env",
        ".worktreeinclude": ".env",
        ".env": "key",
      }).commit();
      const web = project.path("apps/web");
      const { stdout } = await maestro.call(web, "run", "flow.yaml", "--slug", "s");
      const { step: served } = await maestro.json(web, "next");
      equal(served, "b", stdout);
      const [, checkout] = [...project.git("worktree", "list", "--porcelain").matchAll(/^worktree (.*)$/gm)];
      const expected = config ? `${elsewhere.root}/all/` : `${project.path(project.checkouts)}+apps+web/`;
      equal(checkout[1].slice(0, expected.length), expected);
      equal((await maestro.json(`${checkout[1]}/apps/web`, "complete", "--step", "b")).action, "done");
      await maestro.text(web, "clean");
      equal(project.git("worktree", "list").split("\n").length, 1);
      if (!config) Deno.removeSync(expected, { recursive: true });
    }
  },
);
