import { deepStrictEqual, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { programs } from "./support.ts";

Deno.test("verbs, flags, choices, runs and workflows are suggested", async () => {
  using project = new TestProject({
    ".maestro/runs/login/journal.jsonl": "",
    ".maestro/runs/$(oops)/journal.jsonl": "",
    ".maestro/workflows/ship.yaml": "nodes: []",
  });
  const suggest = async (word, ...before) =>
    (await project.text("completions", `--word=${word}`, "--", ...before)).split("\n").filter(Boolean);
  deepStrictEqual(await suggest("gate-"), ["gate-record", "gate-input-record"]);
  deepStrictEqual(await suggest("--outputs", "complete"), ["--outputs", "--outputs-file"]);
  deepStrictEqual(await suggest("c", "install", "--mcp"), ["claude-code", "codex", "cursor", "copilot"]);
  deepStrictEqual(await suggest("go,r", "install", "--stack"), ["go,react", "go,rust"]);
  deepStrictEqual(await suggest("", "next", "--slug"), ["login"]);
  deepStrictEqual(await suggest("", "init", "--workflow"), ["ship"]);
  deepStrictEqual(await suggest("", "validate"), []);
  for (const verb of ["run", "validate"]) deepStrictEqual(await suggest("s", verb), ["ship"]);

  const { code, stderr } = await project.call(["completions", "bsah"]);
  equal(code, 2);
  match(stderr, /did you mean "bash"/);
});

// Bash and zsh complete only at a prompt, so their scripts get the variables that the prompt would set.
const SHELLS = {
  bash:
    'eval "$(maestro completions bash)"; COMP_WORDS=(maestro install cu); COMP_CWORD=2; _maestro maestro cu; echo $COMPREPLY',
  zsh:
    'compdef() {}; compadd() { print ${(P)2} }; eval "$(maestro completions zsh)"; words=(maestro install cu) CURRENT=3 PREFIX=cu; _maestro',
  fish: "maestro completions fish | source; complete -C 'maestro install cu'",
};

for (const [shell, script] of Object.entries(SHELLS)) {
  testNeeding(shell, findProgram(shell), `the ${shell} script completes in ${shell}`, async () => {
    using path = programs();
    const env = {
      PATH: `${path.root}:${Deno.env.get("PATH")}`,
      XDG_CONFIG_HOME: path.root,
      XDG_DATA_HOME: path.root,
    };
    const { stdout } = await new Deno.Command(shell, { args: ["-c", script], env, cwd: path.root }).output();
    equal(new TextDecoder().decode(stdout), "cursor\n");
  });
}
