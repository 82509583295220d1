import { deepStrictEqual } from "node:assert/strict";
import { inTerminal } from "../harness/terminal.ts";
import { MAESTRO, TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { programs } from "./support.ts";

testNeeding(
  "tmux",
  findProgram("tmux"),
  "bare init offers to install for the harness that it finds",
  async () => {
    using project = new TestProject({ ".cursorrules": "x" });
    using path = programs();
    const run = async (program, ...args) => {
      const { stdout } = await new Deno.Command(program, { args, cwd: project.root }).output();
      return { stdout: new TextDecoder().decode(stdout) };
    };
    const bare = ["env", "-u", "CLAUDECODE", "-u", "CODEX_SESSION_ID", `PATH=${path.root}`];
    await using terminal = await inTerminal({ run, path: path.root }, ...bare, ...MAESTRO, "init");
    await terminal.play(
      /Install Maestro in this project/,
      "Enter",
      /Cursor: open this folder.*Which workflow/s,
    );
    deepStrictEqual(JSON.parse(project.read(".maestro/install.json")).choices.harnesses, ["cursor"]);
  },
);
