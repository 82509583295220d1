import type { Harness } from "../harness.ts";
import { HOOKS } from "./hooks.ts";

export const OPENCODE: Harness = {
  name: "opencode",
  title: "OpenCode",
  signs: {
    names: [".opencode", "opencode.json", "opencode.jsonc"],
    variables: ["OPENCODE"],
    programs: ["opencode"],
  },
  paths: [".opencode/", ".agents/"],
  skillFolder: ".agents/skills",
  skillPrefix: "/",
  // The only such file is the plugin's, which reads plain JSON.
  rejectsInJson: { comments: true, byteOrderMark: true },
  hooks: HOOKS,
  setup: async () => (await import("./setup.ts")).SETUP,
  headless: async () => (await import("./headless.ts")).HEADLESS,
};
