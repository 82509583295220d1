import { type Command, JSON_OUTPUT } from "../../engine/runtime/command.ts";

export const LANGUAGE_COMMANDS: Command[] = [
  {
    name: "validate",
    group: "Author",
    summary: "Lint workflows and all that they include",
    details:
      "Takes files, folders or ids, in any dialect; with none, every workflow in .maestro/workflows/ and " +
      ".workflows/. Prints the counts, and exits with 1 if there is an error.",
    arguments: "[WORKFLOW...]",
    flags: {
      json: { ...JSON_OUTPUT, help: "Add the problems to the JSON instead of wording them on stderr" },
    },
    example: "maestro validate .maestro/workflows/review.yaml",
    safe: true,
    load: async () => (await import("../commands/validate.ts")).validate,
  },
  {
    name: "graph",
    group: "Author",
    summary: "Print a workflow's steps and the routes between them",
    arguments: "WORKFLOW",
    flags: {
      format: {
        type: "string",
        value: "FORMAT",
        choices: ["json", "mermaid"],
        help: "json (the default), or mermaid for a flowchart that also shows nested steps",
      },
    },
    example: "maestro graph review --format mermaid",
    safe: true,
    load: async () => (await import("../commands/graph.ts")).graph,
  },
];
