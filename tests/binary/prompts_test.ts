// Terminal prompts under the binary's permissions.
import { deepStrictEqual, equal, match } from "node:assert/strict";
import { inTerminal } from "../harness/terminal.ts";
import { TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { installedForm } from "./forms.ts";

const gate = (id, to) =>
  `{ id: ${id}, type: gate, prompt: Pass ${id}?, options: [{ id: go, label: Go, to: ${to} }] }`;
const TMUX = findProgram("tmux");

const FILES = {
  ".maestro/workflows/flow.yaml": `nodes: [${gate("one", "two")}, ${gate("two", "end")}]`,
  "below/keep": "",
};

/** Types a command line below the project's root. */
async function typed(form, project, sockets, line) {
  const { env } = await installedForm(form);
  const run = async (_tmux, ...args) => {
    const options = { args, cwd: project.path("below"), env, clearEnv: true };
    return { stdout: new TextDecoder().decode((await new Deno.Command(TMUX, options).output()).stdout) };
  };
  return await inTerminal({ run, path: sockets.root }, "sh", "-c", `${line}; read rest`);
}

testNeeding("tmux", TMUX, "confined, and started below the root, it prompts at a terminal", async () => {
  using project = new TestProject(FILES).commit();
  using sockets = new TestProject();
  const line = "maestro init; maestro answer; maestro run --slug first; echo exit $?";
  await using terminal = await typed("script", project, sockets, line);
  await terminal.play(/Install Maestro/, "Enter", /Which workflow/, "Enter");
  await terminal.play(/A name for the run/, "first", /first/, "Enter");
  await terminal.play(/Pass one\?/, "Down", /(?:●|>) Go/, "Enter", /Pass two\?/, "Escape");
  await terminal.play(/still waiting.*Pass two\?.*Go/s, "Down", /(?:●|>) Go/, "Enter", /exit 0/);
  const { gates } = JSON.parse(project.read(".maestro/runs/first/state.yaml"));
  deepStrictEqual(gates.map(({ via }) => via), ["tty", "tty"]);
});

const hasCompiler = TMUX && Deno.env.get("MAESTRO_COMPILER");

testNeeding(
  "tmux and MAESTRO_COMPILER",
  hasCompiler,
  "a Deno 1 binary says why it cannot prompt",
  async () => {
    using project = new TestProject(FILES).commit();
    using sockets = new TestProject();
    const line = ["init", "run flow --slug first", "answer"].map((verb) => `maestro ${verb}; echo exit $?`);
    await using terminal = await typed("binary", project, sockets, `${line.join("; ")}; echo Finished`);
    await terminal.play(/Finished/);
    const screen = await terminal.screen();
    equal(screen.match(/compiled with Deno 1\.\S+, which cannot show prompts/g).length, 3, screen);
    match(screen, /Give --slug and --workflow.*exit 3.*maestro ui.*exit 5.*maestro ui.*exit 3/s);
  },
);
