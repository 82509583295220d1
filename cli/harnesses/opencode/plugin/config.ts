// Adds Maestro's rules to the person's own, and weakens none that denies.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Config, Rules } from "./api.ts";

/** What `maestro install` chose. */
export interface Choices {
  verbs?: string[];
  unlistedSkills?: string[];
  checkouts?: string;
  hooks?: boolean;
  mcp?: boolean;
}

export function configure(config: Config, choices: Choices, root: string): void {
  const { verbs = [], unlistedSkills = [], checkouts, mcp } = choices;
  const permission = config.permission ??= {};
  const add = (kind: string, action: string, patterns: string[]): void => {
    const own: Rules = permission[kind] ?? {};
    const { "*": otherwise, ...particular } = typeof own === "string" ? { "*": own } : own;
    if ((otherwise ?? permission["*"]) === "deny") return;
    // The last rule that matches wins.
    permission[kind] = {
      ...(otherwise && { "*": otherwise }),
      ...Object.fromEntries(patterns.map((pattern) => [pattern, action])),
      ...particular,
    };
  };
  add("bash", "allow", verbs.map((verb) => `maestro ${verb} *`));
  // That takes a skill off the model's list. A person still calls it by name.
  add("skill", "deny", unlistedSkills);
  if (checkouts) {
    const folder = resolve(root, checkouts.replace(/^~(?=[\\/]|$)/, homedir));
    add("external_directory", "allow", [resolve(existsSync(folder) ? realpathSync(folder) : folder, "*")]);
  }
  if (mcp) config.mcp = { maestro: { type: "local", command: ["maestro", "mcp"] }, ...config.mcp };
  listLeadSkill(config, resolve(root, ".agents/skills/maestro"));
}

/** OpenCode's menu lists no skills, and takes no Enter while it matches nothing. So `/maestro` alone must be a command. */
function listLeadSkill(config: Config, folder: string): void {
  const file = resolve(folder, "SKILL.md");
  if (!existsSync(file)) return;
  const skill = readFileSync(file, "utf8").replace(/^\uFEFF?---.*?\n---\s*/s, "");
  const template = `${skill}\nThe files that this skill links to are in ${folder}.`;
  config.command = { maestro: { description: "Start or resume a Maestro run", template }, ...config.command };
}
