import type { Harness } from "../harness.ts";
import { HOOKS } from "./hooks.ts";

export const CURSOR: Harness = {
  name: "cursor",
  title: "Cursor",
  signs: {
    names: [".cursor", ".cursorrules"],
    variables: ["CURSOR_AGENT", "CURSOR_TRACE_ID"],
    programs: ["cursor", "cursor-agent"],
  },
  paths: [".cursor/", ".agents/"],
  skillFolder: ".agents/skills",
  skillPrefix: "/",
  // Its documentation does not say.
  rejectsInJson: {},
  hooks: HOOKS,
  setup: async () => (await import("./setup.ts")).SETUP,
};
