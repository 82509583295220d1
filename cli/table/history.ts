import { type Command, type Flag, JSON_OUTPUT, SLUG } from "../../engine/runtime/command.ts";

const VISIT: Flag = { type: "number", help: "Which visit of that step (the latest)" };

export const HISTORY_COMMANDS: Command[] = [
  {
    name: "rewind",
    group: "History",
    summary: "Take a run back to the moment when it entered a step",
    details: "The ledger keeps what came after, and no work file is changed.",
    flags: {
      slug: SLUG,
      to: { type: "string", value: "STEP", required: true, help: "The step" },
      visit: VISIT,
      json: JSON_OUTPUT,
    },
    example: "maestro rewind --slug dark-mode --to implement",
    load: async () => (await import("../commands/rewind.ts")).rewind,
  },
  {
    name: "fork",
    group: "History",
    summary: "Copy a run under a new slug, as it is or as it was at a step",
    flags: {
      slug: SLUG,
      as: { type: "string", value: "SLUG", required: true, help: "The name of the copy" },
      to: { type: "string", value: "STEP", help: "Take the copy back to this step" },
      visit: VISIT,
      json: JSON_OUTPUT,
    },
    example: "maestro fork --slug dark-mode --as dark-mode-2 --to implement",
    load: async () => (await import("../commands/rewind.ts")).fork,
  },
  {
    name: "pause",
    group: "History",
    summary: "Stop serving work, now or at a step",
    flags: {
      slug: SLUG,
      at: { type: "string", value: "STEP", help: "Go on until this step, by its path or id" },
    },
    example: "maestro pause --slug dark-mode --at implement",
    load: async () => (await import("../commands/pause.ts")).pause,
  },
  {
    name: "resume",
    group: "History",
    summary: "Lift a pause",
    flags: { slug: SLUG },
    example: "maestro resume --slug dark-mode",
    load: async () => (await import("../commands/pause.ts")).resume,
  },
  {
    name: "cancel",
    group: "History",
    summary: "End a run and its child runs, keeping their work",
    details: "No file, branch or checkout is removed, and rewind takes the run up again.",
    flags: { slug: SLUG, reason: { type: "string", value: "TEXT", help: "Why, for the log" } },
    example: 'maestro cancel --slug dark-mode --reason "no longer wanted"',
    load: async () => (await import("../commands/cancel.ts")).cancel,
  },
  {
    name: "upgrade-run",
    group: "History",
    summary: "Preview or import a run of the Python Maestro",
    flags: {
      slug: SLUG,
      workflow: { type: "string", value: "FILE|ID", help: "The workflow to go on under (the run's own)" },
      apply: { type: "boolean", help: "Import it, after backing the old ledger up" },
    },
    example: "maestro upgrade-run --slug dark-mode --apply",
    load: async () => (await import("../commands/upgrade_run.ts")).upgradeRun,
  },
  {
    name: "memory",
    group: "History",
    summary: "Show the lessons that are known and those that are waiting, or forget one",
    arguments: "[DOMAIN | forget DOMAIN KEY]",
    flags: { json: JSON_OUTPUT },
    example: "maestro memory forget api-review retry-everything",
    load: async () => (await import("../commands/memory.ts")).memory,
  },
];
