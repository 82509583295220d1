import type { Harness } from "../harness.ts";
import { HOOKS } from "./hooks.ts";

export const GEMINI: Harness = {
  name: "gemini",
  title: "Gemini CLI",
  signs: { names: [".gemini", "GEMINI.md"], variables: ["GEMINI_CLI"], programs: ["gemini"] },
  paths: [".gemini/", ".agents/", ".geminiignore"],
  skillFolder: ".agents/skills",
  skillPrefix: "/",
  rejectsInJson: { byteOrderMark: true },
  hooks: HOOKS,
  setup: async () => (await import("./setup.ts")).SETUP,
  headless: async () => (await import("./headless.ts")).HEADLESS,
};
