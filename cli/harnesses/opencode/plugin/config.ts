// Adds Maestro's rules to the person's own, and weakens none that denies.
import { existsSync, realpathSync } from "node:fs";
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
}
