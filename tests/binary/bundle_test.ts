import { deepStrictEqual, ok } from "node:assert/strict";
import { basename, dirname } from "pathe";
import { chunksIn } from "../../tools/build/paths.ts";
import { ENTRY, TestProject } from "../support/cli.ts";
import { testNeeding } from "../support/needs.ts";
import { finished } from "./forms.ts";

// Each 10 KB adds about 0.25 ms to every call. Before raising one, move what a step seldom needs behind an import().
const START_UP_BYTES = { "main.": 200_000, "hooks-": 50_000 };

testNeeding(
  "a bundle",
  ENTRY.endsWith(".js"),
  "the code that every step loads stays within its budget",
  () => {
    for (const [prefix, budget] of Object.entries(START_UP_BYTES)) {
      const files = [ENTRY, ...chunksIn(dirname(ENTRY))].filter((path) => basename(path).startsWith(prefix));
      const bytes = files.reduce((sum, path) => sum + Deno.statSync(path).size, 0);
      ok(bytes > 0 && bytes <= budget, `${files} hold ${bytes} bytes, and the budget is ${budget}`);
    }
  },
);

testNeeding(
  "a bundle",
  ENTRY.endsWith(".js"),
  "the per-step verbs and hooks load no YAML, schema, UI or MCP code",
  async () => {
    const entry = Deno.readTextFileSync(ENTRY);
    ok(!/\bimport\(["`]\.\//.test(entry), "Deno reads each file that a literal import() names at start-up");

    const files = [ENTRY, ...chunksIn(dirname(ENTRY))].map((
      path,
    ) => [basename(path), Deno.readTextFileSync(path)]);
    const needed = files.filter(([name]) => /^(?:main\.|hooks-|rolldown-runtime-)/.test(name));
    const signs = {
      YAML: "tag:yaml.org",
      schema: "~run",
      UI: "Content-Security-Policy",
      MCP: "notifications/initialized",
    };
    for (const [what, sign] of Object.entries(signs)) {
      ok(files.some(([, code]) => code.includes(sign)), `${sign} is no longer a sign of ${what} code`);
      for (const [name, code] of needed) ok(!code.includes(sign), `${name} holds ${what} code`);
    }

    using project = new TestProject({
      "flow.yaml": `nodes:
  - { id: a, instruction: Work, model: "\${config.model}", next: g }
  - { id: g, type: gate, prompt: OK?, options: [{ id: ok, label: OK, to: a }, { id: stop, label: Stop, to: end }] }`,
      "maestro.config.yaml": "model: opus",
      ...Object.fromEntries(needed.map(([name, code]) => [`alone/${name}`, code])),
    });
    await project.json("init", "--slug", "s", "--workflow", "flow.yaml");
    const alone = async (args, stdin) => {
      const { stdout, stderr } = await finished(
        new Deno.Command(Deno.execPath(), {
          args: ["run", "-A", "alone/main.js", ...args],
          cwd: project.root,
          stdin: "piped",
          stdout: "piped",
          stderr: "piped",
        }).spawn(),
        stdin,
      );
      deepStrictEqual(stderr, "");
      return stdout;
    };
    ok((await alone(["next", "--slug", "s"])).includes('"run_agent"'));
    ok((await alone(["complete", "--slug", "s", "--step", "a", "--outputs", "{}"])).includes('"ask_gate"'));
    const hook = (event) => alone(["hook", "claude-code"], JSON.stringify({ session_id: "s", ...event }));
    await hook({
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command: "maestro next --slug s" },
    });
    ok((await alone(["status", "--slug", "s"])).includes("waiting on you"));
    await hook({ hook_event_name: "UserPromptSubmit", prompt: "OK" });
    ok((await alone(["gate-record", "--slug", "s", "--step", "g", "--option", "ok"])).includes("run_agent"));
  },
);
