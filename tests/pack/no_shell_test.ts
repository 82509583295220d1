// The pack where PATH has no shell and no grep, as on Windows.
import { deepStrictEqual, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { findProgram } from "../support/needs.ts";
import { repository } from "./change.ts";

const FILES = {
  ".claude/skills/repo-review/SKILL.md": "Review it.\n",
  "deno.json": "{}",
  "limit.js": "export const limit = 1;\n",
  "setup.js":
    'Deno.mkdirSync("made");\nfor (const name of ["made/lib", "stamp"]) Deno.writeTextFileSync(name, "x");\n',
};
const CHANGE = {
  "limit.js": "export const limit = 2;\n",
  "limit_test.js": 'import { limit } from "./limit.js";\n' +
    'Deno.test("limit", () => { Deno.statSync("stamp"); if (limit !== 2) throw new Error("No"); });\n',
};

Deno.test("quick-change reaches a verdict with no sh, bash or grep, and serves only the person's commands", async () => {
  using folder = repository({ setup: "deno run -A setup.js", test: "deno test -A" }, FILES);
  using tools = new TestProject();
  Deno.symlinkSync(findProgram("git"), tools.path("git"));
  Deno.symlinkSync(Deno.execPath(), tools.path("deno"));
  // Without an `sh` on PATH, Maestro would turn to git's own.
  for (const name of ["sh", "bash", "grep"]) {
    tools.write(name, `#!/bin/sh\necho "${name} $*" >> '${tools.path("started")}'\nexit 1\n`);
    Deno.chmodSync(tools.path(name), 0o755);
  }
  const call = async (...args) => {
    const { code, stdout, stderr } = await folder.call(args, { env: { PATH: tools.root } });
    equal(code, 0, stderr);
    return JSON.parse(stdout);
  };
  await call("init", "--slug", "job", "--workflow", "quick-change", "--input", "change=Raise the limit");
  const served = [];
  let action = await call("next");
  while (action.action !== "ask_gate") {
    const { step, argv, artifacts, prompt_file } = action;
    if (argv) {
      served.push(`${step}: ${action.command.split(" -- ")[1]}`);
      action = await call("exec", "--step", step, "--", ...argv);
      continue;
    }
    if (step === "implement") {
      const checkout = /git worktree (.+?), which/.exec(folder.read(prompt_file))[1];
      for (const [name, text] of Object.entries(CHANGE)) Deno.writeTextFileSync(`${checkout}/${name}`, text);
      folder.git("-C", checkout, "add", ...Object.keys(CHANGE));
      folder.git("-C", checkout, "commit", "-qm", "Raise the limit");
    } else folder.write(artifacts[0], "No findings.\n");
    action = await call("complete", "--step", step, "--outputs", '{"summary":"Done.","blocking":false}');
  }
  match(action.prompt, /^Verified: the tests passed/m);
  deepStrictEqual(served, [
    "commands/setup: deno run -A setup.js",
    "verify/test: sh -c 'deno run -A setup.js && deno test -A'",
    "verify/proof: sh -c 'deno run -A setup.js && deno test -A'",
  ]);
  equal(tools.exists("started") && tools.read("started"), false);
});
