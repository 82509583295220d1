import { deepStrictEqual } from "node:assert/strict";
import { inTerminal } from "../harness/terminal.ts";
import { MAESTRO, TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { programs } from "./support.ts";

function bareInit(project, path) {
  const run = async (program, ...args) => {
    const { stdout } = await new Deno.Command(program, { args, cwd: project.root }).output();
    return { stdout: new TextDecoder().decode(stdout) };
  };
  const bare = ["env", "-u", "CLAUDECODE", "-u", "CODEX_SESSION_ID", `PATH=${path.root}`];
  // The shell keeps the terminal open, and says how init ended.
  const shell = ["/bin/sh", "-c", '"$@"; echo "ended with $?"; read _', "sh"];
  return inTerminal({ run, path: path.root }, ...shell, ...bare, ...MAESTRO, "init");
}

testNeeding("tmux", findProgram("tmux"), "Ctrl-C at the offer to install ends init", async () => {
  using project = new TestProject({ ".workflows/a.yaml": "nodes: [{ id: a, instruction: Work }]" });
  using path = programs();
  await using terminal = await bareInit(project, path);
  await terminal.play(/Install Maestro in this project/, "C-c", /No run was started.*ended with 130/s);
});

testNeeding(
  "tmux",
  findProgram("tmux"),
  "bare init offers to install for the harness that it finds",
  async () => {
    using project = new TestProject({ ".cursorrules": "x" });
    using path = programs();
    await using terminal = await bareInit(project, path);
    await terminal.play(
      /Install Maestro in this project/,
      "Enter",
      /Cursor: open this folder.*Which workflow/s,
    );
    deepStrictEqual(JSON.parse(project.read(".maestro/install.json")).choices.harnesses, ["cursor"]);
  },
);
