// The real clients, on a scripted model: this shows the wiring, not a model's obedience.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { ClientHome, findClient } from "../support/clients.ts";
import { MockModel, USAGE } from "../support/mock_model.ts";
import { worker } from "../support/mock_worker.ts";
import { testNeeding } from "../support/needs.ts";
import { projectWith, stateOf } from "./support.ts";

const RUN = ["run", "flow.json", "--slug", "job", "--harness"];
const MAY_WRITE = { ".claude/settings.json": '{"permissions": {"allow": ["Write"]}}' };
/** Neither is its client's default. */
const MODELS = { claude: "claude-chosen", codex: "gpt-6-luna" };
const COMMIT = "cd ../.maestro-worktrees/$(basename $PWD)/*/ && pwd && " +
  "git -c user.name=Worker -c user.email=w@example.com commit -q --allow-empty -m Built";
const GATE = {
  id: "approve",
  type: "gate",
  prompt: "Ship it?",
  options: [{ id: "yes", label: "Yes", to: "end" }],
};

for (const client of ["claude", "codex"] as const) {
  const test = (name, fn) => testNeeding(client, findClient(client), `${client}: ${name}`, fn);

  test("does a wave of agent steps, records their tokens, and the gate parks", async () => {
    const write = {
      id: "write",
      instruction: 'Content: page ${loop.item}\nResult: {"words": 2, "fail": 1}',
      artifact: "${loop.item}.md",
      outputs: { words: "number", fail: "number" },
      model: MODELS[client],
    };
    using project = projectWith([{
      id: "each",
      type: "map",
      over: ["a", "b"],
      steps: [write],
      next: "approve",
    }, GATE], MAY_WRITE).commit();
    await using model = new MockModel(worker);
    using home = new ClientHome(project, model);
    const { code, stdout, stderr } = await home.run("maestro", ...RUN, client);
    equal(code, 5, stdout + stderr);
    match(stdout, /"approve" needs a person/);
    deepEqual([project.read("a.md"), project.read("b.md")], ["page a\n", "page b\n"]);
    const { outputs, telemetry } = stateOf(project).steps["each[1]/write"];
    const turns = model.exchanges.length / 2;
    deepEqual(outputs, { words: 2, fail: 1 });
    deepEqual(telemetry, {
      model: MODELS[client],
      input_tokens: turns * USAGE.input_tokens,
      output_tokens: turns * USAGE.output_tokens,
      total_tokens: turns * (USAGE.input_tokens + USAGE.output_tokens),
    });
    ok(model.exchanges.every(({ conversation }) => conversation.model === MODELS[client]));
  });

  test("works in the step's worktree, and writes its artifact in the project", async () => {
    const step = {
      id: "build",
      // Codex starts in the project, which it trusts, and goes where its prompt says.
      instruction: `Try: ${client === "claude" ? "pwd" : COMMIT}\nContent: built`,
      isolate: "worktree",
      artifact: "notes.md",
    };
    using project = projectWith([step], MAY_WRITE).commit();
    await using model = new MockModel(worker);
    using home = new ClientHome(project, model);
    const { code, stdout } = await home.run("maestro", ...RUN, client);
    equal(code, 0, stdout);
    const said = model.exchanges.at(-1).conversation.items.find(({ kind }) => kind === "result").text;
    ok(said.includes(project.path(stateOf(project).steps.build.worktree.path)), said);
    if (client === "codex") match(project.git("log", "--format=%s", "maestro/job/build"), /^Built$/m);
  });

  test("cannot write when the step's tools only read", async () => {
    const step = {
      id: "look",
      instruction: "Content: x",
      artifact: "x.md",
      tools: ["read_file"],
      retries: 0,
    };
    using project = projectWith([step], MAY_WRITE).commit();
    await using model = new MockModel(worker);
    using home = new ClientHome(project, model);
    const { code, stdout } = await home.run("maestro", ...RUN, client);
    equal(code, 1, stdout);
    ok(model.exchanges.length > 1);
    equal(project.exists("x.md"), false);
    const offered = model.exchanges[0].conversation.tools.filter((name) =>
      /^(?:Read|Write|Edit|Bash)$/.test(name)
    );
    if (client === "claude") deepEqual(offered, ["Read"]);
  });
}

testNeeding(
  "claude",
  findClient("claude"),
  "claude: its own permission rules apply, and the failure names them",
  async () => {
    const files = { ".claude/settings.json": '{"permissions": {"ask": ["Write"]}}' };
    using project = projectWith(
      [{ id: "write", instruction: "Content: x", artifact: "x.md", retries: 0 }],
      files,
    ).commit();
    await using model = new MockModel(worker);
    using home = new ClientHome(project, model);
    match((await home.run("maestro", ...RUN, "claude")).stdout, /permission rules denied Write/);
    equal(project.exists("x.md"), false);
  },
);

Deno.test("a client that is not installed is refused before a run is started", async () => {
  using empty = new TestProject();
  using project = projectWith([{ id: "write", instruction: "Write" }]);
  const { code, stderr } = await project.call([...RUN, "codex"], { env: { PATH: empty.root } });
  equal(code, 3);
  match(stderr, /Cannot start "codex"/);
  equal(project.exists(".maestro/runs/job"), false);
});

testNeeding(
  "codex",
  findClient("codex"),
  "codex: no git, or no trust, is named before an attempt is spent",
  async () => {
    using project = projectWith([{ id: "a", instruction: "Work", artifact: "a.md" }]);
    await using model = new MockModel(worker);
    using home = new ClientHome(project, model);
    match((await home.run("maestro", ...RUN, "codex")).stderr, /Codex works only in a git repository/);
    project.commit();
    const config = `${home.path}/.codex/config.toml`;
    Deno.writeTextFileSync(config, Deno.readTextFileSync(config).replace(/\[projects[^]*/, ""));
    match((await home.run("maestro", ...RUN, "codex")).stderr, /does not trust this project/);
    deepEqual(model.exchanges, []);
    equal((await home.run("maestro", ...RUN, "codex", "--harness-arg=--sandbox=workspace-write")).code, 0);
  },
);
