// Features that load libraries of their own, or reach outside the project, under the binary's runtime and permissions.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { finished, testConfined } from "./forms.ts";

const QUICK = ".maestro/workflows/quick-change.yaml";

testConfined("it installs a team pack with an overlay, tests it, and keeps edits", async (maestro) => {
  using pack = new TestProject({
    "maestro-pack.yaml": 'name: acme\nversion: 1.0\nmaestro: ">=0.1"\n',
    "overlays/review.yaml": "extends: verify-change\nedits: [{ step: review, set: { model: opus } }]\n",
  }).commit();
  using project = new TestProject({ ".prettierrc": "{}" }).commit();
  const call = (...args) => maestro.text(project.root, ...args);
  match(await call("install", "codex", "--stack", "none", "--pack", `file://${pack.root}`), /acme/);
  match(await call("convert", "verify-change"), /model: opus/);
  project.write(QUICK, `# Ours.\n${project.read(QUICK)}`);
  await call("install");
  match(project.read(QUICK), /^# Ours/);
  equal((await maestro.json(project.root, "validate", "quick-change")).ok, true);
  match(await call("graph", "quick-change", "--format", "mermaid"), /flowchart/);
  await call("uninstall");
});

testConfined("it masks, follows, forks, reports and cancels a run", async (maestro) => {
  using project = new TestProject({
    "flow.yaml":
      "inputs: { key: { secret: true } }\nnodes: [{ id: a, instruction: A, next: b }, { id: b, instruction: B }]",
  }).commit();
  const call = (...args) => maestro.text(project.root, ...args);
  await call("init", "--slug", "Тема", "--workflow", "flow.yaml", "--input", "key=made-up-key");
  const following = finished(maestro.spawn(project.root, "log", "--slug", "Тема", "--follow", "--json"));
  await call("note", "--text", "made-up-key");
  await call("complete", "--step", "a");
  match(await call("report", "--format", "markdown"), /\| a /);
  await call("fork", "--as", "copy", "--to", "a");
  await call("cancel", "--slug", "Тема");
  const { stdout } = await following;
  match(stdout, /"kind":"note".*"kind":"ended"/s);
  ok(!stdout.includes("made-up-key"));
  deepStrictEqual((await maestro.json(project.root, "next", "--slug", "copy")).step, "a");
});

testConfined("it serves tools and hooks over MCP", async (maestro) => {
  using project = new TestProject({ "flow.yaml": "nodes: [{ id: a, instruction: A }]" }).commit();
  await maestro.text(project.root, "init", "--slug", "s", "--workflow", "flow.yaml");
  const ask = async (flags, params) => {
    const request = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
    const child = maestro.spawn(project.root, "mcp", ...flags);
    const input = child.stdin.getWriter();
    await input.write(new TextEncoder().encode(request));
    let reply = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      if ((reply += text).endsWith("\n")) break;
    }
    await Promise.all([input.close(), child.stderr.cancel(), child.status]);
    return JSON.parse(reply).result.content[0].text;
  };
  match(await ask([], { name: "next", arguments: { slug: "s" } }), /"run_agent"/);
  const event = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    tool_name: "Edit",
    tool_input: { file_path: ".maestro/runs/s/state.yaml" },
  };
  match(await ask(["--hooks", "claude-code"], { name: "hook", arguments: event }), /"deny"/);
});
