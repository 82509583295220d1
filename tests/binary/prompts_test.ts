// Under the binary's permissions on Deno 2. The prompt library needs Node's globals, which Deno 1 does not have.
import { deepStrictEqual } from "node:assert/strict";
import { inTerminal } from "../harness/terminal.ts";
import { TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { installedForm } from "./forms.ts";

const gate = (id, to) =>
  `{ id: ${id}, type: gate, prompt: Pass ${id}?, options: [{ id: go, label: Go, to: ${to} }] }`;
const TMUX = findProgram("tmux");

testNeeding("tmux", TMUX, "confined, and started below the root, it prompts at a terminal", async () => {
  const { env } = await installedForm("script");
  const flow = `nodes: [${gate("one", "two")}, ${gate("two", "end")}]`;
  using project = new TestProject({ ".maestro/workflows/flow.yaml": flow, "below/keep": "" }).commit();
  using sockets = new TestProject();
  const run = async (_tmux, ...args) => {
    const options = { args, cwd: project.path("below"), env, clearEnv: true };
    return { stdout: new TextDecoder().decode((await new Deno.Command(TMUX, options).output()).stdout) };
  };
  const line = "maestro init; maestro answer; maestro run --slug first; echo exit $?; read rest";
  await using terminal = await inTerminal({ run, path: sockets.root }, "sh", "-c", line);
  for (
    const [cue, ...keys] of [
      [/Install Maestro/, "Enter"],
      [/Which workflow/, "Enter"],
      [/A name for the run/, "first", "Enter"],
      [/Pass one\?/, "Down", "Enter"],
      [/Pass two\?/, "Escape"],
      [/still waiting.*Pass two\?/s, "Down", "Enter"],
      [/exit 0/],
    ]
  ) {
    await terminal.sees(cue);
    await terminal.press(...keys);
  }
  const { gates } = JSON.parse(project.read(".maestro/runs/first/state.yaml"));
  deepStrictEqual(gates.map(({ via }) => via), ["tty", "tty"]);
});
