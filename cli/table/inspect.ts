import { type Command, JSON_OUTPUT, SLUG } from "../../engine/runtime/command.ts";

export const INSPECT_COMMANDS: Command[] = [
  {
    name: "todo",
    group: "Inspect",
    summary: "Show a run's stages as a checklist",
    flags: { slug: SLUG, json: JSON_OUTPUT },
    example: "maestro todo --slug dark-mode",
    safe: true,
    load: async () => (await import("../commands/lists.ts")).todo,
  },
  {
    name: "runs",
    group: "Inspect",
    summary: "List the runs, newest first",
    details: "A terminal gets a table; anything else gets JSON.",
    flags: { json: JSON_OUTPUT },
    example: "maestro runs",
    safe: true,
    load: async () => (await import("../commands/lists.ts")).runs,
  },
  {
    name: "log",
    group: "Inspect",
    summary: "Show a run as a timeline: who decided what, and why each route was taken",
    flags: {
      slug: SLUG,
      step: { type: "string", value: "STEP", help: "Only this step and those inside it" },
      last: { type: "number", help: "Only this many of the latest entries" },
      follow: {
        type: "boolean",
        shellOnly: true,
        help: "Go on printing, an entry a line, until the run ends",
      },
      json: JSON_OUTPUT,
    },
    example: "maestro log --slug dark-mode --last 20",
    safe: true,
    load: async () => (await import("../commands/log.ts")).log,
  },
  {
    name: "report",
    group: "Inspect",
    summary: "Show where time and tokens went",
    flags: {
      slug: SLUG,
      all: { type: "boolean", help: "Across all runs: the steps that loop and fail most" },
      format: {
        type: "string",
        choices: ["text", "json", "markdown"],
        help: "Markdown suits a pull request",
      },
      json: JSON_OUTPUT,
    },
    example: "maestro report --slug dark-mode --format markdown",
    safe: true,
    load: async () => (await import("../commands/report.ts")).report,
  },
];
