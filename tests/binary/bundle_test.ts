import { deepStrictEqual, ok } from "node:assert/strict";
import { ENTRY, TestProject } from "../support/cli.ts";
import { testNeeding } from "../support/needs.ts";
import { finished } from "./forms.ts";

testNeeding(
  "a bundle",
  ENTRY.endsWith(".js"),
  "a per-step call needs only the entry file",
  async () => {
    const entry = Deno.readTextFileSync(ENTRY);
    ok(!/\bimport\(["`]\.\//.test(entry), "Deno reads each file that a literal import() names at start-up");

    using project = new TestProject({
      "flow.yaml": "nodes: [{ id: a, instruction: Work }]",
      "alone/main.js": entry,
    });
    await project.json("init", "--slug", "s", "--workflow", "flow.yaml");
    const alone = async (args) => {
      const { stdout, stderr } = await finished(
        new Deno.Command(Deno.execPath(), {
          args: ["run", "-A", "alone/main.js", ...args],
          cwd: project.root,
          stdin: "piped",
          stdout: "piped",
          stderr: "piped",
        }).spawn(),
      );
      deepStrictEqual(stderr, "");
      return stdout;
    };
    ok((await alone(["next", "--slug", "s"])).includes('"run_agent"'));
    ok((await alone(["complete", "--slug", "s", "--step", "a", "--outputs", "{}"])).includes('"done"'));
  },
);
