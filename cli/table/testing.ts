import { type Command, JSON_OUTPUT } from "../command.ts";

export const TESTING_COMMANDS: Command[] = [
  {
    name: "test",
    group: "Author",
    summary: "Run workflows against their scenarios, with no model",
    details:
      "Takes *.test.yaml files, folders or workflows; with none, .maestro/workflows/ and .workflows/. " +
      "It launches nothing, and exits with 1 if a scenario fails.",
    arguments: "[PATH...]",
    flags: {
      coverage: { type: "boolean", help: "List the routes and gate options that no scenario takes" },
      "min-coverage": { type: "number", value: "PERCENT", help: "Also fail when coverage is below this" },
      only: { type: "string", value: "TEXT", help: "Run only the scenarios with this in their name" },
      junit: { type: "string", value: "FILE", help: "Also write the results as JUnit XML" },
      json: JSON_OUTPUT,
    },
    example: "maestro test --min-coverage 100",
    load: async () => (await import("../commands/test.ts")).test,
  },
];
