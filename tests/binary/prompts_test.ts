// Terminal prompts under the binary's permissions.
import { deepStrictEqual } from "node:assert/strict";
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
