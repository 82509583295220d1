import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { COMMANDS } from "../../cli/commands.ts";
import { Driver, Project } from "../../mod.ts";
import { testConfined } from "../binary/forms.ts";
import { MAESTRO, TestProject } from "../support/cli.ts";

const WORKFLOW = `nodes:
  - { id: write, instruction: Write, outputs: { n: number }, next: ship }
  - id: ship
    type: gate
    prompt: Ship it?
    options:
      - { id: ship, label: Ship, to: end }
      - { id: revise, label: Revise, to: talk, input: feedback }
  - id: talk
    type: interview
    artifact: decisions.json
    batch_size: 2
    sections: [{ id: size, title: Size, proposal: Small }, { id: name, title: Name }]
`;

const accept = (content) => ({ action: "accept", content });

/** The official client, connected to a run that has begun. It fills in forms from `answers`, if there are any. */
async function connected(answers = undefined, workflow = WORKFLOW) {
  const project = new TestProject({ "main.yaml": workflow });
  const client = new Client({ name: "test", version: "1" }, {
    capabilities: answers ? { elicitation: {} } : {},
  });
  const forms = [];
  if (answers) {
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      forms.push(params);
      const answer = answers.shift();
      return typeof answer === "function" ? answer() : answer;
    });
  }
  const [command, ...args] = [...MAESTRO, "mcp"];
  await client.connect(
    new StdioClientTransport({ command, args, cwd: project.root, env: Deno.env.toObject() }),
  );
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { isError, text: content[0]?.text, remark: content[1]?.text };
  };
  const json = async (name, input = {}) => {
    const { isError, text } = await call(name, input);
    ok(!isError, text);
    return JSON.parse(text);
  };
  await call("init", { slug: "demo", workflow: "main.yaml" });
  const state = () => JSON.parse(project.read(".maestro/runs/demo/state.yaml"));
  return {
    project,
    client,
    forms,
    call,
    json,
    state,
    toGate: () => json("complete", { step: "write", outputs: { n: 1 } }),
    decisions: () => state().gates.map(({ option, via, input }) => [option, via, input]),
    async [Symbol.asyncDispose]() {
      await client.close();
      project[Symbol.dispose]();
    },
  };
}

Deno.test("the tools are the safe verbs, with no way to name a file or another project", async () => {
  await using mcp = await connected();
  const { tools } = await mcp.client.listTools();
  const safe = COMMANDS.filter(({ safe }) => safe).map(({ name }) => name.replaceAll("-", "_"));
  deepStrictEqual(tools.map(({ name }) => name), [...safe, "ask_knowledge_base"]);
  ok(
    !tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties)).some((name) =>
      /-file$|^root$/.test(name)
    ),
  );

  using elsewhere = new TestProject({ "secret.yaml": "nodes: [{ id: hidden, instruction: Work }]" });
  const secret = elsewhere.path("secret.yaml");
  Deno.symlinkSync(secret, mcp.project.path("link.yaml"));
  const attempts = [
    ["note", { "text-file": secret }],
    ["next", { root: elsewhere.root }],
    ["exec", { step: "write" }],
    ...[secret, "link.yaml"].flatMap((path) => [
      ["init", { slug: "other", workflow: path }],
      ...["validate", "graph", "convert"].map((name) => [name, { arguments: [path] }]),
    ]),
  ];
  for (const [name, input] of attempts) {
    const { isError, text } = await mcp.call(name, input);
    deepStrictEqual([name, isError, text.includes("hidden")], [name, true, false]);
  }
});

Deno.test("a refusal is a tool error in words, and the run keeps up with the command line", async () => {
  await using mcp = await connected();
  match((await mcp.call("complete", { step: "write", outputs: '{"n": "x"}' })).text, /"n" must be a number/);
  match((await mcp.call("next", { slugg: "demo" })).text, /did you mean "slug"/);
  match((await mcp.call("next", { peek: "no" })).text, /must be true or false/);
  await mcp.project.text("complete", "--step", "write", "--output", "n=1");
  equal((await mcp.json("next")).action, "ask_gate");
  await mcp.json("gate_record", { step: "ship", option: "ship" });
  deepStrictEqual(mcp.decisions(), [["ship", "lead", undefined]]);
});

Deno.test("the form for an option's text leads back to the gate", async () => {
  const answers = [{ choice: "Revise" }, { choice: "Go back" }, { choice: "Ship" }];
  await using mcp = await connected(answers.map(accept));
  equal((await mcp.toGate()).action, "done");
  deepStrictEqual(mcp.decisions(), [["ship", "mcp", undefined]]);
});

Deno.test("a gate, its text and an interview are elicited inside one call", async () => {
  const answers = [{ choice: "Revise" }, { text: "Shorter" }, { choice: "Accept the proposal" }, {
    text: "Zed",
  }];
  await using mcp = await connected(
    answers.map(accept),
    WORKFLOW.replace("type: gate", "type: gate\n    confirm: direct"),
  );
  equal((await mcp.toGate()).action, "done");
  deepStrictEqual(mcp.decisions(), [["revise", "mcp", "Shorter"]]);
  deepStrictEqual(mcp.forms[0].requestedSchema.properties.choice.enum, ["(not now)", "Ship", "Revise"]);
  match(mcp.forms[2].message, /Accept the proposal: Small/);
  const { decisions } = JSON.parse(mcp.project.read("decisions.json"));
  deepStrictEqual(decisions.map(({ answer, via }) => [answer, via]), [["Small", "mcp"], ["Zed", "mcp"]]);
});

Deno.test("a cancelled, declined, empty or malformed form never approves", async () => {
  const answers = [
    { action: "cancel" },
    { action: "decline", content: { choice: "Ship" } },
    { action: "accept" },
    ...[{}, { choice: "" }, { choice: "(not now)" }, { choice: "Anything" }, { text: "Ship" }].map(accept),
  ];
  await using mcp = await connected(answers);
  await mcp.toGate();
  while (answers.length) {
    const { text, remark } = await mcp.call("next");
    equal(JSON.parse(text).action, "ask_gate");
    match(remark, /nothing is decided/);
  }
  await mcp.call("next", { peek: true });
  deepStrictEqual([mcp.decisions(), mcp.forms.length], [[], 8]);
});

Deno.test("a form holds no lock, and the first decision wins", async () => {
  const late = async () => {
    await mcp.project.text("gate-record", "--step", "ship", "--option", "ship");
    return accept({ choice: "Revise", text: "Too late" });
  };
  await using mcp = await connected([late]);
  equal((await mcp.toGate()).action, "done");
  deepStrictEqual(mcp.decisions(), [["ship", "lead", undefined]]);
});

Deno.test("ask_knowledge_base searches the collections", async () => {
  await using mcp = await connected();
  mcp.project.write("disk.md", "# Disk\n\nWhen the disk is full, remove old logs.\n");
  await mcp.call("collections", { arguments: ["create", "runbooks"] });
  await mcp.project.text("builtin", "ingest_to_collection", "collection=runbooks", "path=disk.md");
  match((await mcp.call("ask_knowledge_base", { query: "disk full" })).text, /remove old logs/);
  equal((await mcp.call("ask_knowledge_base", {})).isError, true);
});

Deno.test("the server outlives a bad line, and ends when its client goes", async () => {
  using project = new TestProject();
  const { code, stdout, stderr } = await project.call(["mcp"], {
    stdin: 'nonsense\n{"jsonrpc":"2.0","id":1,"method":"ping"}\r\n',
  });
  deepStrictEqual([code, stderr], [0, ""]);
  deepStrictEqual(stdout.trim().split("\n").map((line) => JSON.parse(line).error?.code ?? "pong"), [
    -32700,
    "pong",
  ]);
});

testConfined("the MCP server answers one call after another from below the root", async (maestro) => {
  using project = new TestProject({ "main.yaml": WORKFLOW, "src/a.txt": "" }).commit();
  await maestro.text(project.root, "init", "--slug", "demo", "--workflow", "main.yaml");
  const server = maestro.spawn(project.path("src"), "mcp");
  const [writer, reader] = [
    server.stdin.getWriter(),
    server.stdout.pipeThrough(new TextDecoderStream()).getReader(),
  ];
  const steps = [];
  for (
    const params of [{ name: "next" }, { name: "complete", arguments: { step: "write", output: ["n=1"] } }]
  ) {
    await writer.write(
      new TextEncoder().encode(
        `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`,
      ),
    );
    steps.push(JSON.parse(JSON.parse((await reader.read()).value).result.content[0].text).step);
  }
  await writer.close();
  deepStrictEqual([steps, (await server.status).code], [["write", "ship"], 0]);
  await Promise.all([reader.cancel(), server.stderr.cancel()]);
});

testConfined("in a linked worktree, MCP moves the run that the main checkout drives", async (maestro) => {
  using project = new TestProject({ "main.yaml": WORKFLOW });
  using outside = new TestProject();
  await maestro.text(project.root, "init", "--slug", "demo", "--workflow", "main.yaml");
  project.commit().git("worktree", "add", "-q", outside.path("linked"));
  const server = maestro.spawn(outside.path("linked"), "mcp");
  const [writer, reader] = [server.stdin.getWriter(), server.stdout.getReader()];
  const params = { name: "complete", arguments: { step: "write", outputs: { n: 1 }, serial: true } };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  await writer.write(new TextEncoder().encode(`${request}\n`));
  match(new TextDecoder().decode((await reader.read()).value), /ask_gate/);
  await Promise.all([writer.close(), server.status, reader.cancel(), server.stderr.cancel()]);
  equal((await maestro.json(project.root, "next")).step, "ship");
});

Deno.test("a wait that is cancelled claims no worker", async () => {
  await using mcp = await connected(
    undefined,
    "nodes: [{ id: a, instruction: One, next: b }, { id: b, instruction: Two }]",
  );
  await mcp.json("next");
  const cancel = new AbortController();
  const waiting = mcp.client.callTool({ name: "wait", arguments: {} }, undefined, { signal: cancel.signal });
  await mcp.json("next", { peek: true });
  cancel.abort();
  await waiting.catch(() => {});
  await mcp.json("next", { peek: true });
  await new Driver(new Project(mcp.project.root), "demo").send({
    type: "complete",
    step: "a",
    outputs: {},
    via: "lead",
  });
  // Several times as long as a wait takes to look again.
  await new Promise((resume) => setTimeout(resume, 300));
  equal((await mcp.json("next")).step, "b");
});
