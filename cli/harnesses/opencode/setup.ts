import { parse } from "jsonc-parser";
import PLUGIN_CODE from "../../../generated/opencode_plugin.ts";
import { problem } from "../../install/doctor/finding.ts";
import type { HarnessSetup } from "../harness.ts";
import { isReadOnly, markdownRole } from "../shared/setup.ts";

/**
 * What the plugin is to do. Rules cannot go in a config file: OpenCode would let them replace a person's own
 * `"bash": "ask"`, and then allow every command.
 */
const CHOICES = ".opencode/maestro.json";
const CONFIGS = ["", ".opencode/"].flatMap((folder) => [`${folder}opencode.json`, `${folder}opencode.jsonc`]);

export const SETUP: HarnessSetup = {
  // OpenCode has a `general` of its own, which would be replaced for everyone.
  role: (role) =>
    role.name === "general" ? {} : markdownRole(`.opencode/agents/${role.name}.md`, role, {
      mode: "subagent",
      permission: {
        ...(isReadOnly(role) && { edit: "deny" }),
        ...(role.tools && !/\bBash\b/.test(role.tools) && { bash: "deny" }),
      },
    }),
  unlist: ({ name }) => ({ entries: [{ file: CHOICES, at: ["unlistedSkills"], item: name }] }),
  allow: (verbs) => ({
    files: { ".opencode/plugins/maestro.js": PLUGIN_CODE },
    entries: verbs.map((item) => ({ file: CHOICES, at: ["verbs"], item })),
  }),
  checkouts: (folder) => ({ entries: [{ file: CHOICES, at: ["checkouts"], value: folder }] }),
  hooks: { entries: [{ file: CHOICES, at: ["hooks"], value: true }] },
  mcp: { entries: [{ file: CHOICES, at: ["mcp"], value: true }] },
  nextStep: "start it here and type /maestro",
  check: (files) =>
    CONFIGS.filter((path) => {
      const { bash } = parse(files.read(path) ?? "")?.permission ?? {};
      const rules = typeof bash === "string" ? { "*": bash } : bash ?? {};
      return (rules["maestro *"] ?? rules["maestro*"] ?? rules["*"]) === "deny";
    }).map((path) =>
      problem(`${path} denies every maestro command`, 'Add "maestro *": "ask" to permission.bash.')
    ),
};
