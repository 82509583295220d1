import { deepStrictEqual, equal, match } from "node:assert/strict";
import * as fc from "fast-check";
import { HARNESSES } from "../../cli/harnesses/all.ts";
import { holdToCeiling } from "../../cli/hooks/ceiling.ts";
import { guardLedger } from "../../cli/hooks/guard.ts";
import { parseShell } from "../../cli/hooks/shell.ts";
import { toolUseOf } from "../../cli/hooks/tool_use.ts";
import { commandLine } from "../../engine/run/tasks/launch.ts";
import { Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";
import { led } from "./hook_rig.ts";

const patch = (...files) =>
  `*** Begin Patch\n${files.map((file) => `*** Update File: ${file}\n+x\n`).join("")}*** End Patch`;

/** A call is a shell command, or a tool's name with a path or an input. */
function verdicts(folder, judge, calls) {
  return calls.map((call) => {
    const [tool_name, input] = typeof call === "string" ? ["Bash", { command: call }] : call;
    const tool_input = typeof input === "string" ? { file_path: input } : input;
    // Only Codex has patches.
    const { hooks } = HARNESSES[JSON.stringify(call).includes("apply_patch") ? "codex" : "claude-code"];
    const event = hooks.decode({
      hook_event_name: "PreToolUse",
      session_id: "s",
      cwd: folder.root,
      tool_name,
      tool_input,
    });
    const hook = { project: new Project(folder.root), event };
    return [call, judge(hook, toolUseOf(hook, event.tool)) ? "denied" : "allowed"];
  });
}

function expect(folder, judge, allowed, denied) {
  deepStrictEqual(verdicts(folder, judge, [...allowed, ...denied]), [
    ...allowed.map((call) => [call, "allowed"]),
    ...denied.map((call) => [call, "denied"]),
  ]);
}

const ceiling = (...tools) => (hook, use) =>
  holdToCeiling(hook, {
    slug: "demo",
    step: "a",
    token: "t1",
    tools,
    artifacts: ["out/a b.md"],
    skill: "style",
  }, use);

Deno.test("the ledger can be read and committed, but not written", () => {
  const run = ".maestro/runs/demo";
  using folder = new TestProject({ [`${run}/state.yaml`]: "{}" });
  Deno.symlinkSync(folder.path(run), folder.path("link"));
  expect(folder, guardLedger, [
    ["Write", `${run}/plan.md`],
    ["Write", `${run}/docs/plan.json`],
    ["Read", `${run}/state.yaml`],
    `cat ${run}/state.yaml > copy.yaml 2>&1`,
    `cp ${run}/state.yaml copy.yaml`,
    `git add ${run}/journal.jsonl && git commit -m "rm ${run}/journal.jsonl"`,
  ], [
    ["Edit", `${run}/state.yaml`],
    ["Write", `src/../${run}/JOURNAL.jsonl`],
    ["Write", "link/state.yaml"],
    ["Edit", ".maestro/local/runs/demo/prompts/t1.md"],
    ["apply_patch", { command: patch("a.md", `${run}/plan.json`) }],
    `echo {} >> "${run}/journal.jsonl"`,
    `true; sed -i s/a/b/ ${run}/state.yaml`,
    `echo | tee ${run}/state.yaml`,
    `/bin/rm -f ${run}/journal.jsonl`,
  ]);
});

Deno.test("with no tools, a worker still reads its prompt and skill, writes its artifact and checks", () => {
  using folder = new TestProject();
  expect(folder, ceiling(), [
    ["Read", ".maestro/local/runs/demo/prompts/t1.md"],
    "sed -n '1,200p' .maestro/local/runs/demo/prompts/t1.md",
    ["Read", ".claude/skills/style/rules.md"],
    ["Write", "out/a b.md"],
    ["Bash", { command: `apply_patch <<'EOF'\n${patch("out/a b.md")}\nEOF` }],
    `maestro complete --check --step a --outputs '{"text": "a; $(b) > c"}'`,
  ], [
    ["Read", "secret.txt"],
    ["Read", ".claude/skills/style/../../settings.json"],
    ["Write", "src/main.ts"],
    ["WebFetch", {}],
    ["apply_patch", { command: patch("out/a b.md", "src/main.ts") }],
    ["Bash", { command: `apply_patch <<'EOF'\n${patch("out/a b.md")}\nEOF\ntouch x\nEOF` }],
    "cat secret.txt",
    "cat -- -secret",
    "cat 007",
    "maestro complete --check --step a --outputs-file secret.txt",
    "maestro complete --check --step a && touch x",
    "maestro collections search disk",
  ]);
});

Deno.test("the JSON dialect's names map to each harness's tools", () => {
  using folder = new TestProject();
  expect(folder, ceiling("read_file", "list_files", "Grep", "ask_knowledge_base"), [
    ["Read", "a.txt"],
    ["Glob", {}],
    ["mcp__maestro__ask_knowledge_base", { query: "disk" }],
    "maestro collections search 'disk full' --json",
    "cat a.txt | grep -n 'x$' 2>/dev/null && ls src",
    "find . -name '*.md'",
    "wc -l src/*.ts \\\n  a\\ b.txt",
  ], [
    ["Edit", "a.txt"],
    ["mcp__maestro__note", { text: "x" }],
    "maestro collections create x",
    "cat a.txt > b.txt",
    "cat $(touch x)",
    'cat "`touch x`"',
    "cat a.txt & touch x",
    "cat a.txt #'\ntouch x #'",
    "find . -delete",
    "find . -{delete,print}",
    "find . -de*",
    "rg x ''*",
    "rg --pre sh x",
    "sed -n 1p -i a.txt",
    "PATH=. cat a.txt",
  ]);
  expect(folder, ceiling("write_file"), [["Edit", "a.txt"], ["apply_patch", { command: patch("a.txt") }]], [
    "make",
  ]);
  expect(folder, ceiling("Edit"), [["apply_patch", { command: patch("a.txt") }]], [["Write", "a.txt"]]);
  expect(folder, ceiling("exec", "mcp__docs"), ["make $(id)", ["mcp__docs__find", {}]], [[
    "mcp__docs2__find",
    {},
  ]]);
  expect(folder, ceiling("Bash(git diff *)"), ["git diff", "git diff main"], [
    "git difftool",
    "git diff; git push",
  ]);
});

Deno.test("a self-serve workflow's workers get its ceiling without asking for one", async () => {
  using run = await led("nodes: [{ id: a, instruction: Work }]", "claude-code", {
    ".workflows/mine.yaml": "nodes: [{ id: a, instruction: Work }]",
  });
  await run.takeUp(run.first, "free");
  equal(await run.shell("make", { agent_id: "free" }), undefined);
  await run.text("init", "--slug", "mine", "--workflow", ".workflows/mine.yaml");
  await run.takeUp(await run.json("next", "--slug", "mine"), "held");
  equal((await run.shell("make", { agent_id: "held" })).permissionDecision, "deny");
  Deno.symlinkSync("..", run.path("out"));
  const writes = async (file_path) => !await run.tool("Write", { file_path }, { agent_id: "held" });
  for (const path of ["src/a.ts", ".maestro/runs/mine/report.md"]) equal(await writes(path), true, path);
  for (
    const path of [
      "maestro.config.yaml",
      ".maestro/workflows/a.yaml",
      "a/.git/config",
      "../a",
      "out/a",
    ]
  ) {
    equal(await writes(path), false, path);
  }
  equal((await run.shell("echo {} | maestro hook claude-code")).permissionDecision, "deny");
});

Deno.test("quoted words come back as they were, as one plain command", () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: fc.constantFrom(..." \n'\"\\$`;&|<>(){}#*a2é") }), { minLength: 1 }),
      (words) => {
        deepStrictEqual(parseShell(commandLine(words)), { commands: [words], targets: [], plain: true });
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a command line of megabytes is read whole", () => {
  const text = 'a \\" b '.repeat(400_000);
  deepStrictEqual(parseShell(`echo "${text}" '${text}' > out.txt`).targets, ["out.txt"]);
});

Deno.test("a headless worker's whole session is held to its tools", async () => {
  using project = new TestProject();
  const MAESTRO_WORKER = JSON.stringify({
    slug: "demo",
    step: "a",
    token: "t1",
    tools: ["Read"],
    artifacts: [],
  });
  const denied = async (command) => {
    const event = {
      hook_event_name: "PreToolUse",
      session_id: "s",
      tool_name: "Bash",
      tool_input: { command },
    };
    return (await project.call(["hook", "codex"], { stdin: JSON.stringify(event), env: { MAESTRO_WORKER } }))
      .stdout;
  };
  equal(await denied("cat a.txt"), "");
  match(await denied("make"), /may use only these tools: Read/);
  match(await denied("maestro next --slug demo"), /does not move the run/);
});

Deno.test("a self-serve worker cannot read credentials, by name or by link", async () => {
  using run = await led("nodes: [{ id: a, instruction: Work }]", "claude-code", {
    ".workflows/mine.yaml": "nodes: [{ id: a, instruction: Work }]",
    ".env": "KEY=made-up",
  });
  Deno.symlinkSync(".env", run.path("notes.txt"));
  await run.takeUp(run.first, "free");
  equal(await run.tool("Read", { file_path: ".env" }, { agent_id: "free" }), undefined);
  await run.text("init", "--slug", "mine", "--workflow", ".workflows/mine.yaml");
  await run.takeUp(await run.json("next", "--slug", "mine"), "held");
  const held = { agent_id: "held" };
  for (
    const answer of [
      await run.tool("Read", { file_path: ".env" }, held),
      await run.tool("Read", { file_path: run.path("notes.txt") }, held),
      await run.tool("Grep", { pattern: "KEY", path: ".env" }, held),
      await run.shell("head -n 3 README.md api/.env.local", held),
    ]
  ) match(answer.permissionDecisionReason, /may hold secrets/);
  equal(await run.shell("cat .env.example", held), undefined);
});

Deno.test("the guard and the ceiling understand PowerShell", () => {
  const run = ".maestro\\runs\\demo";
  const typed = (...lines) => lines.map((command) => ["PowerShell", { command }]);
  using folder = new TestProject();
  expect(
    folder,
    guardLedger,
    typed(`Get-Content ${run}\\state.yaml > copy.yaml`, `Copy-Item ${run}\\state.yaml copy.yaml -Force`),
    typed(
      `Set-Content -Path:${run}\\state.yaml -Value x`,
      `'{}' | Out-File -Append "${run}\\journal.jsonl"`,
      `echo 'it''s' >> ${run}\\journal.jsonl`,
      `if ($?) { REMOVE-ITEM a.txt,${run}\\state.yaml }`,
      `Copy-Item -Destination ${run}\\state.yaml -Path a.txt`,
      `Copy-Item a.txt ${run}\\state.yaml -Force`,
    ),
  );
  expect(
    folder,
    ceiling("Grep"),
    typed(
      "Get-Content -Raw -Encoding utf8 .maestro\\local\\runs\\demo\\prompts\\t1.md",
      "Select-String -Path src\\a.ts -Pattern 'x$' 2>$null",
    ),
    typed(
      "Get-Content secret.txt",
      "Get-Content 'out/a b.md',secret.txt",
      'Select-String "a\\"; New-Item x; echo "b"',
      'echo "$(New-Item x)"',
      "echo (New-Item x)",
      "echo 'a’; New-Item x; echo ‘b'",
    ),
  );
});
