import type { Harness } from "../harness.ts";
import { HOOKS } from "./hooks.ts";

export const CODEX: Harness = {
  name: "codex",
  title: "Codex",
  signs: { names: [".codex"], variables: ["CODEX_SESSION_ID"], programs: ["codex"] },
  paths: [".codex/", ".agents/"],
  skillFolder: ".agents/skills",
  skillPrefix: "$",
  rejectsInJson: { comments: true, byteOrderMark: true },
  hooks: HOOKS,
  setup: async () => (await import("./setup.ts")).SETUP,
  headless: async () => (await import("./headless.ts")).HEADLESS,
};
