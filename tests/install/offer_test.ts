import { deepStrictEqual, match } from "node:assert/strict";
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
    const tmux = async (...args) => {
      const command = new Deno.Command("tmux", {
        args: ["-S", path.path("socket"), ...args],
        cwd: project.root,
      });
      return new TextDecoder().decode((await command.output()).stdout);
    };
    const sees = async (pattern) => {
      for (let tries = 0; tries < 600 && !pattern.test(await tmux("capture-pane", "-p")); tries++) {
        await new Promise((resume) => setTimeout(resume, 100));
      }
      match(await tmux("capture-pane", "-p"), pattern);
    };
    const bare = ["-u", "CLAUDECODE", "-u", "CODEX_SESSION_ID", `PATH=${path.root}`];
    await tmux("new-session", "-d", "-x", "150", "-y", "80", "env", ...bare, ...MAESTRO, "init");
    try {
      await sees(/Install Maestro in this project/);
      await tmux("send-keys", "Enter");
      await sees(/Cursor: open this folder/);
      deepStrictEqual(JSON.parse(project.read(".maestro/install.json")).choices.harnesses, ["cursor"]);
    } finally {
      await tmux("kill-server");
    }
  },
);
