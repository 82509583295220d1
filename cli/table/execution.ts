import { type Command, JSON_OUTPUT, SLUG } from "../../engine/runtime/command.ts";
import { HEADLESS_NAMES } from "../harnesses/names.ts";

export const EXECUTION_COMMANDS: Command[] = [
  {
    name: "run",
    group: "Run",
    summary: "Drive a workflow in a terminal or in CI",
    details:
      "Runs scripts and built-ins, and asks gates and interviews of a person at a terminal. It parks at " +
      "anything else. Without --slug it starts a new run; with the slug of a live run it resumes that one.\n" +
      "Exit codes: 0 done, 1 failed, 5 parked, 124 out of time, 130 interrupted.",
    arguments: "[FILE|ID]",
    flags: {
      slug: { type: "string", value: "SLUG", help: "The run to start or resume" },
      input: { type: "text", value: "NAME=VALUE", multiple: true, help: "An input of the workflow" },
      inputs: { type: "text", value: "JSON", help: "Inputs as one object" },
      force: { type: "boolean", help: "Start over though the run exists" },
      harness: {
        type: "string",
        value: "NAME",
        choices: HEADLESS_NAMES,
        help: "Hand agent steps to this installed CLI",
      },
      "harness-arg": { type: "string", value: "ARG", multiple: true, help: "One more argument for that CLI" },
      agents: { type: "number", value: "N", help: "How many agents work at once (4)" },
      json: { type: "boolean", help: "Print how it ended as JSON, and progress on stderr" },
      "outputs-only": { type: "boolean", help: "Print only the run's outputs, and all else on stderr" },
    },
    example: "maestro run release.yaml --input version=1.4.0",
    load: async () => (await import("../commands/run.ts")).run,
  },
  {
    name: "answer",
    group: "Run",
    summary: "Decide a waiting gate or interview in your own terminal",
    details: "It needs a terminal, and starts no work: whoever drives the run goes on from your answer.",
    flags: { slug: SLUG },
    example: "maestro answer --slug login",
    load: async () => (await import("../commands/answer.ts")).answer,
  },
  {
    name: "clean",
    group: "Set up",
    summary: "Remove the checkouts that are merged and clean, and the logs of ended runs",
    flags: { "dry-run": { type: "boolean", help: "Only say what would happen" }, json: JSON_OUTPUT },
    example: "maestro clean --dry-run",
    load: async () => (await import("../commands/clean.ts")).clean,
  },
  {
    name: "builtin",
    group: "Author",
    summary: "List the built-ins, or run one",
    details: "Give arguments as --name value or name=value; the first required one needs no name. " +
      "It prints the outputs, and exits with 1 if there are complaints.",
    arguments: "[NAME] [ARGUMENT...]",
    flags: { describe: { type: "boolean", help: "Show its arguments and outputs instead of running it" } },
    passthrough: true,
    example: "maestro builtin file_nonempty README.md",
    load: async () => (await import("../commands/builtin.ts")).builtin,
  },
];
