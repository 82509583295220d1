import type { BuiltinEntry } from "./builtin.ts";

export const MEMORY_BUILTINS: Record<string, BuiltinEntry> = {
  consolidate_memory: {
    summary: "Fold the lessons in .maestro/memory/incoming/ into what later runs know",
    kind: "step",
    args: {
      threshold: { type: "number", description: "Distinct runs before a lesson is known (config, else 3)" },
    },
    outputs: { promoted: "number", candidates: "number", domains: "number", skipped: "list" },
    load: async () => (await import("./memory/consolidate.ts")).consolidateMemory,
  },
};
