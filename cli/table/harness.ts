import type { Command } from "../../engine/runtime/command.ts";
import { HARNESS_NAMES } from "../harnesses/names.ts";

export const HARNESS_COMMANDS: Command[] = [
  {
    name: "hook",
    group: "Set up",
    forAgents: true,
    summary: "Answer one of a harness's hooks",
    details: 'The harness calls it, with the event on stdin. "maestro install" sets that up.',
    arguments: HARNESS_NAMES.join("|"),
    flags: {},
    example: "maestro hook claude-code",
    load: async () => (await import("../hooks/hook.ts")).hook,
  },
  {
    name: "mcp",
    group: "Set up",
    forAgents: true,
    summary: "Serve the safe verbs as MCP tools, over stdio",
    details: 'Gates and interviews go to the person as forms. "maestro install --mcp" sets it up.',
    flags: {
      hooks: {
        type: "string",
        choices: HARNESS_NAMES,
        help: "Answer this harness's hooks instead, and offer no tools",
      },
    },
    example: "maestro mcp",
    load: async () => (await import("../mcp/server.ts")).mcp,
  },
];
