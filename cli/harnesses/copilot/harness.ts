import type { Harness } from "../harness.ts";
import { HOOKS } from "./hooks.ts";

export const COPILOT: Harness = {
  name: "copilot",
  title: "Copilot CLI",
  // Its instructions and agents under `.github/` may be there for the editor or the website.
  signs: { names: [".github/copilot"], variables: ["COPILOT_CLI"], programs: ["copilot"] },
  paths: [".github/agents/", ".github/hooks/", ".github/mcp.json", ".agents/"],
  skillFolder: ".agents/skills",
  skillPrefix: "/",
  rejectsInJson: {},
  hooks: HOOKS,
  setup: async () => (await import("./setup.ts")).SETUP,
  headless: async () => (await import("./headless.ts")).HEADLESS,
};
