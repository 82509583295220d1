import { type Command, JSON_OUTPUT } from "../../engine/runtime/command.ts";

export const TESTING_COMMANDS: Command[] = [
  {
    name: "test",
    group: "Author",
    summary: "Run workflows against their scenarios, with no model",
    details: "Takes *.test.yaml files, folders or workflows; with none, all in the project. " +
      "It launches nothing, and exits with 1 if a scenario fails.",
    arguments: "[PATH...]",
    flags: {
      coverage: { type: "boolean", help: "List the routes and gate options that no scenario takes" },
      "min-coverage": { type: "number", value: "PERCENT", help: "Also fail when coverage is below this" },
      only: { type: "string", value: "TEXT", help: "Run only the scenarios with this in their name" },
      junit: { type: "string", value: "FILE", help: "Also write the results as JUnit XML" },
      scaffold: {
        type: "string",
        value: "WORKFLOW",
        help: "Instead, write a passing scenario of its happy path",
      },
      "from-run": { type: "string", value: "SLUG", help: "Instead, write a scenario that repeats this run" },
      json: JSON_OUTPUT,
    },
    example: "maestro test --min-coverage 100",
    load: async () => (await import("../commands/test.ts")).test,
  },
  {
    name: "simulate",
    group: "Author",
    summary: "Walk a workflow with no scenario, search it for faults, or prove that a gate holds",
    details:
      "By itself it prints the happy path. It launches nothing and writes nothing, and exits with 1 if " +
      "it finds a fault or cannot prove what was asked.",
    arguments: "WORKFLOW",
    flags: {
      input: {
        type: "text",
        value: "NAME=VALUE",
        multiple: true,
        help: "An input; required ones are otherwise made up",
      },
      explore: {
        type: "boolean",
        help: "Search for dead ends, routes that no run can take, and endless loops",
      },
      "require-gate": {
        type: "string",
        value: "GATE[=OPTION]",
        multiple: true,
        help: "Prove that this gate, or any one of these, is approved first",
      },
      before: { type: "string", value: "STEP", help: "The step that needs the approval" },
      bound: { type: "number", value: "REPLIES", help: "How many replies a search may try (25000)" },
      json: JSON_OUTPUT,
    },
    example: "maestro simulate review --require-gate approve --before publish",
    load: async () => (await import("../commands/simulate.ts")).simulate,
  },
];
