import type { Command } from "../../engine/runtime/command.ts";

export const UI_COMMANDS: Command[] = [{
  name: "ui",
  group: "Author",
  summary: "Build, try and watch workflows in a browser",
  details:
    "Serves one page on 127.0.0.1 until Ctrl-C. Open the link that it prints, which holds this launch's " +
    "token. A FILE outside .maestro/workflows and .workflows is offered too.",
  arguments: "[FILE...]",
  flags: {
    port: { type: "number", value: "PORT", help: "The port (8422); 0 takes any free one" },
    export: { type: "string", value: "FILE", help: "Write the page to a file for offline use, and exit" },
  },
  example: "maestro ui --port 9000",
  load: async () => (await import("../commands/ui.ts")).ui,
}];
