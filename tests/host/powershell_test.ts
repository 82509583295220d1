// What Windows needs, as far as PowerShell on another system can show it.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { parsePowerShell } from "../../cli/hooks/shell.ts";
import { commandLine } from "../../engine/run/tasks/launch.ts";
import { MAESTRO, TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { projectWith, script } from "./support.ts";

const PWSH = findProgram("pwsh");
const QUIET = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };

/** Version 5.1 hands arguments to a program as later ones do with this setting. */
const AS_OLD = '$PSNativeCommandArgumentPassing = "Legacy"; ';

const SHELLS = {
  sh: (line) => ["/bin/sh", "-c", `PATH=$PWD/bin; ${line}`],
  PowerShell: (
    line,
  ) => [PWSH, "-NoProfile", "-NonInteractive", "-Command", `$env:PATH = "$PWD/bin"; ${AS_OLD}${line}`],
};

/** Runs a line with the project's `bin` as the whole PATH. */
async function typed(project, shell, line, { env = {}, stdin = "" } = {}) {
  const [program, ...args] = SHELLS[shell](line);
  const child = new Deno.Command(program, {
    args,
    cwd: project.root,
    env: { ...QUIET, MAESTRO_HOOK_SERVER: "", ...env },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  await new Response(stdin).body.pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

function putOnPath(project, body) {
  project.write("bin/maestro", `#!/bin/sh\n${body}\n`);
  Deno.chmodSync(project.path("bin/maestro"), 0o755);
}

const REAL = `exec ${commandLine(MAESTRO)} "$@"`;

async function hookCommands(project) {
  await project.text("install", "claude-code", "cursor", "gemini", "--stack", "none");
  return {
    claude: JSON.parse(project.read(".claude/settings.json")).hooks.PreToolUse[0].hooks[0].command,
    cursor: JSON.parse(project.read(".cursor/hooks.json")).hooks.stop[0].command,
    gemini: JSON.parse(project.read(".gemini/settings.json")).hooks.BeforeTool[0].hooks[0].command,
  };
}

testNeeding("pwsh", PWSH, "hooks are written in syntax that PowerShell 5.1 has too", async () => {
  using project = new TestProject();
  const lines = [...Object.values(await hookCommands(project)), "a || b"];
  const list = `foreach ($line in (ConvertFrom-Json $env:LINES)) {
    $tokens = $errors = $null
    [void][Management.Automation.Language.Parser]::ParseInput($line, [ref]$tokens, [ref]$errors)
    $errors.Count + @($tokens | Where-Object Kind -match 'AndAnd|OrOr|Question').Count
  }`;
  const { stdout } = await typed(project, "PowerShell", list, { env: { LINES: JSON.stringify(lines) } });
  deepStrictEqual(stdout.trim().split("\n"), ["0", "0", "0", "1"]);
});

for (const shell of Object.keys(SHELLS)) {
  testNeeding(
    "pwsh",
    PWSH,
    `${shell}: a hook guards, stands back for its server, and never blocks`,
    async () => {
      using project = new TestProject();
      const { claude, cursor, gemini } = await hookCommands(project);
      const stdin = JSON.stringify({
        hook_event_name: "PreToolUse",
        session_id: "s",
        cwd: project.root,
        tool_name: "PowerShell",
        tool_input: { command: "Set-Content -Path .maestro\\runs\\é\\state.yaml -Value x" },
      });
      const fire = (server) => typed(project, shell, claude, { stdin, env: { MAESTRO_HOOK_SERVER: server } });
      equal((await fire("")).code, 0, "with no Maestro");
      deepStrictEqual(await typed(project, shell, gemini), { code: 0, stdout: "", stderr: "" });

      putOnPath(project, REAL);
      const ended = new Deno.Command("true").spawn();
      await ended.status;
      for (const server of ["", String(ended.pid)]) {
        const { code, stdout, stderr } = await fire(server);
        deepStrictEqual([code, stderr], [0, ""]);
        match(JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason, /Only Maestro writes .*\/é\//);
      }
      deepStrictEqual(await fire(String(Deno.pid)), { code: 0, stdout: "", stderr: "" });

      putOnPath(project, 'echo "$@"; exit 2');
      deepStrictEqual(await typed(project, shell, cursor), { code: 0, stdout: "hook cursor\n", stderr: "" });
      deepStrictEqual(await typed(project, shell, gemini), { code: 0, stdout: "hook gemini\n", stderr: "" });
    },
  );

  testNeeding("pwsh", PWSH, `${shell}: a command that is served on Windows runs its exact argv`, async () => {
    const awkward = [
      "it's",
      'say "hi"',
      "",
      "a b\\",
      "‘x’",
      "@a",
      "a,b",
      "-Da.b",
      "--%",
      "$x`y",
      "a&b|c",
      "%A%",
    ];
    const words = [...awkward, "/root", "two\nlines", "é", "1.10", "*", "~", "#", "(a);{b}", "--"];
    const keep = "Deno.writeTextFileSync('argv.json', JSON.stringify(Deno.args.slice(1)))";
    const run = [Deno.execPath(), "run", "-A", "--no-config", "keep.js", "first", ...words];
    using project = projectWith([{ id: "a", type: "script", run }], { "keep.js": keep });
    putOnPath(project, REAL);
    await project.text("init", "--slug", "s", "--workflow", "flow.json");
    const { command } = JSON.parse((await project.call(["next"], { env: { OS: "Windows_NT" } })).stdout);
    match(command, /^[^"\\&|<>^!\n]+$/, "a batch file could read it too");
    const { stdout, stderr } = await typed(project, shell, command);
    equal(stderr, "");
    equal(JSON.parse(stdout).action, "done");
    deepStrictEqual(JSON.parse(project.read("argv.json")), words);
  });

  testNeeding("pwsh", PWSH, `${shell}: served command lines run, alone or after their setup`, async () => {
    const nodes = [
      { id: "a", type: "script", command: "git init -q one", next: "b" },
      { id: "b", type: "script", setup: "git init -q two", command: "(cd two && git init -q 'it is')" },
    ];
    for (const env of [{ OS: "Windows_NT" }, {}]) {
      using project = projectWith(nodes);
      putOnPath(project, REAL);
      Deno.symlinkSync(findProgram("git"), project.path("bin/git"));
      await project.text("init", "--slug", "s", "--workflow", "flow.json");
      let action = JSON.parse((await project.call(["next"], { env })).stdout);
      match(action.command, / -- git init -q one$/);
      action = JSON.parse((await typed(project, shell, action.command, { env })).stdout);
      // Only Windows is served quotes within quotes in a form that PowerShell reads.
      if (shell === "PowerShell" && !env.OS) continue;
      equal(JSON.parse((await typed(project, shell, action.command, { env })).stdout).action, "done");
      ok(project.exists("two/it is/.git"));
    }
  });
}

Deno.test("a script for sh runs where PATH has only git", async () => {
  using project = projectWith([script("a", "(echo one && echo two) | grep w > found")]);
  using tools = new TestProject();
  Deno.symlinkSync(findProgram("git"), tools.path("git"));
  const { code, stdout } = await project.call(["run", "flow.json"], { env: { PATH: tools.root } });
  equal(code, 0, stdout);
  equal(project.read("found"), "two\n");
});

Deno.test("the guard reads any word as PowerShell quotes it", () => {
  const quoted = fc.string().chain((word) =>
    fc.constantFrom(`'${word.replaceAll("'", "''")}'`, `"${word.replace(/["`$]/g, "`$&")}"`)
      .map((text) => ({ word, text }))
  );
  fc.assert(
    fc.property(fc.array(quoted), (words) => {
      deepStrictEqual(parsePowerShell(["echo", ...words.map(({ text }) => text), "2>$null"].join(" ")), {
        commands: [["echo", ...words.map(({ word }) => word)]],
        targets: [],
        plain: true,
      });
    }),
    { seed: 17 },
  );
});
