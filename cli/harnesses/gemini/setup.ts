import { parse } from "jsonc-parser";
import { stringify as toToml } from "smol-toml";
import { own } from "../../../engine/base/json.ts";
import { LOCAL_FOLDER } from "../../../engine/run/ledger/files.ts";
import { runFolder } from "../../../engine/run/state.ts";
import type { Files } from "../../../engine/run/world.ts";
import { type DoctorFinding, problem, warning } from "../../install/doctor/finding.ts";
import type { HarnessSetup } from "../harness.ts";
import {
  allowsEverything,
  forEitherShell,
  groupedHook,
  hookCommand,
  type HookRegistration,
  markdownRole,
  MCP_SERVER,
  RECORDING_TIMEOUT,
} from "../shared/setup.ts";
import { AGENT_TOOL, SHELL_TOOL } from "./hooks.ts";
import { QUESTION_TOOL } from "./questions.ts";

const SETTINGS = ".gemini/settings.json";
const POLICY = ".gemini/policies/maestro.toml";
/** Its listing of the project, which goes with every request, reads only the first. Its reading tools read both. */
const [UNLISTED, READABLE] = [".geminiignore", ".gemini/maestro.ignore"];

/** Gemini's tools for those of a role. */
const TOOLS: Record<string, string[]> = {
  Read: ["read_file"],
  Grep: ["grep_search"],
  Glob: ["glob", "list_directory"],
  Bash: [SHELL_TOOL],
  Write: ["write_file"],
  Edit: ["replace"],
  Skill: ["activate_skill"],
  WebFetch: ["web_fetch"],
  WebSearch: ["google_web_search"],
};

/** Those of its commands that a stock skill is named like. It would tell everyone of the clash at each start. */
const OWN_COMMANDS = ["plan"];

/** Its own, 30 turns and 10 minutes, would cut off an implementer. A step's `timeout` is the limit that counts. */
const WORKER_LIMITS = { max_turns: 500, timeout_mins: 240 };

const HOOKS: HookRegistration[] = [
  { event: "BeforeAgent" },
  { event: "BeforeTool", timeout: RECORDING_TIMEOUT * 1000 },
  {
    event: "AfterTool",
    matcher: `^(${AGENT_TOOL}|${QUESTION_TOOL}|${SHELL_TOOL}|mcp_maestro_.*)$`,
    timeout: RECORDING_TIMEOUT * 1000,
  },
  { event: "AfterAgent" },
];

/** Gemini's tools refuse what git ignores, and workers must read their prompts and logs. */
const READABLE_PROMPTS = [
  `!/${LOCAL_FOLDER}/`,
  `/${LOCAL_FOLDER}/*`,
  `!/${LOCAL_FOLDER}/runs/`,
  `!/${LOCAL_FOLDER}/runs/**`,
];

/** Gemini shows a hook's errors, so a teammate who has no Maestro would read "not found" at every tool call. */
const HOOK_COMMAND = forEitherShell(
  `command -v maestro >/dev/null && ${hookCommand("gemini")}`,
  `if (!(Get-Command maestro -EA 0)) { exit 0 }; ${hookCommand("gemini")}`,
);

// There is no `checkouts`: Gemini refuses to start while a folder in `context.includeDirectories` is missing.
export const SETUP: HarnessSetup = {
  role: (role) =>
    markdownRole(`.gemini/agents/${role.name}.md`, role, {
      ...(role.tools && { tools: role.tools.split(/, */).flatMap((tool) => own(TOOLS, tool) ?? []) }),
      ...WORKER_LIMITS,
    }),
  // It lists every skill that is on, so a command stands in for each.
  unlist: ({ name, description }) => ({
    entries: [{ file: SETTINGS, at: ["skills", "disabled"], item: name }],
    files: {
      [`.gemini/commands/${OWN_COMMANDS.includes(name) ? `maestro-${name}` : name}.toml`]: toToml({
        description,
        prompt: `Read the skill .agents/skills/${name}/SKILL.md, and work by it.\n\n{{args}}`,
      }),
    },
  }),
  ignores(places, files) {
    // With this setting, no ignore file overrules another, and workers could not read their skills.
    const canHide =
      parse(files.read(SETTINGS, true) ?? "")?.context?.fileFiltering?.respectGitIgnore !== false;
    const hidden = canHide ? [...places, `${runFolder("*")}/ledger/`].map((place) => `/${place}`) : [];
    return { [UNLISTED]: hidden, [READABLE]: [...READABLE_PROMPTS, ...hidden.map((line) => `!${line}`)] };
  },
  // Not `tools.allowed`: one command in that list makes Gemini deny all the others.
  allow: (verbs) => ({
    files: {
      [POLICY]: toToml({
        rule: [
          { toolName: SHELL_TOOL, commandPrefix: verbs.map((verb) => `maestro ${verb}`) },
          { toolName: "activate_skill", argsPattern: '"name":"maestro"' },
          { toolName: "*", mcpName: "maestro" },
        ].map((rule) => ({ ...rule, decision: "allow", priority: 20 })),
      }),
    },
    entries: [
      // This list takes the place of the person's own folder, so that is named too.
      ...[POLICY, "~/.gemini/policies"].map((item) => ({ file: SETTINGS, at: ["policyPaths"], item })),
      { file: SETTINGS, at: ["context", "fileFiltering", "customIgnoreFilePaths"], item: READABLE },
    ],
  }),
  hooks: {
    entries: HOOKS.map((hook) =>
      groupedHook(SETTINGS, hook, { type: "command", name: "maestro", command: HOOK_COMMAND })
    ),
  },
  mcp: { entries: [{ file: SETTINGS, at: ["mcpServers", "maestro"], value: MCP_SERVER }] },
  nextStep: "start it here, trust the folder, enable the new agents and type /maestro",
  check,
};

function check(files: Files): DoctorFinding[] {
  const { tools, hooksConfig, experimental } = parse(files.read(SETTINGS) ?? "") ?? {};
  const blanket = `${SHELL_TOOL}(maestro)`;
  const isIn = (list: unknown, item: string): boolean => [list].flat().includes(item);
  return [
    ...isIn(tools?.allowed, blanket) ? [allowsEverything(SETTINGS)] : [],
    ...isIn(tools?.exclude, blanket) || isIn(tools?.exclude, SHELL_TOOL)
      ? [problem(`${SETTINGS} denies every maestro command`, "Remove that from tools.exclude.")]
      : [],
    ...hooksConfig?.enabled === false || isIn(hooksConfig?.disabled, "maestro")
      ? [warning(`${SETTINGS} turns hooks off`, "Runs still work, with more model requests for each step.")]
      : [],
    ...experimental?.enableAgents === false
      ? [warning(`${SETTINGS} turns subagents off`, "The lead then does each step itself.")]
      : [],
  ];
}
