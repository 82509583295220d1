import { deepStrictEqual, ok } from "node:assert/strict";
import { dirname } from "pathe";
import { chunksIn } from "../../tools/build/bundle.ts";
import { ENTRY, TestProject } from "../support/cli.ts";
import { testNeeding } from "../support/needs.ts";
import { finished } from "./forms.ts";

testNeeding(
  "a bundle",
  ENTRY.endsWith(".js"),
  "a per-step call needs only the entry file, which holds no YAML, schema, UI or MCP code",
  async () => {
    const entry = Deno.readTextFileSync(ENTRY);
    ok(!/\bimport\(["`]\.\//.test(entry), "Deno reads each file that a literal import() names at start-up");

    const chunks = chunksIn(dirname(ENTRY)).map((path) => Deno.readTextFileSync(path));
    const signs = {
      YAML: "tag:yaml.org",
      schema: "~run",
      UI: "Content-Security-Policy",
      MCP: "notifications/initialized",
    };
    for (const [what, sign] of Object.entries(signs)) {
      ok(chunks.some((chunk) => chunk.includes(sign)), `${sign} is no longer a sign of ${what} code`);
      ok(!entry.includes(sign), `the entry holds ${what} code`);
    }

    using project = new TestProject({
      "flow.yaml": `nodes:
  - { id: a, instruction: Work, model: "\${config.model}", next: g }
  - { id: g, type: gate, prompt: OK?, options: [{ id: ok, label: OK, to: end }] }`,
      "maestro.config.yaml": "model: opus",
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
    ok((await alone(["complete", "--slug", "s", "--step", "a", "--outputs", "{}"])).includes('"ask_gate"'));
    ok((await alone(["status", "--slug", "s"])).includes("waiting on you"));
    ok((await alone(["gate-record", "--slug", "s", "--step", "g", "--option", "ok"])).includes('"done"'));
  },
);
