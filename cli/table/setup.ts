import { type Command, type Flag, JSON_OUTPUT } from "../../engine/runtime/command.ts";
import { HARNESS_NAMES } from "../harnesses/names.ts";

const HARNESSES = HARNESS_NAMES.map((name) => `[${name}]`).join(" ");
const DRY_RUN: Flag = { type: "boolean", help: "List what would change, and change nothing" };

export const SETUP_COMMANDS: Command[] = [
  {
    name: "install",
    group: "Set up",
    summary: "Set this project up for your coding agents, or upgrade it",
    details: "Harnesses and stacks are detected when none are named, and your choices are remembered. " +
      "Settings and files that you edited are merged; on a conflict, the stock file goes beside yours as " +
      "NAME.upstream. With overlays or packs, nothing changes unless the result validates and passes its tests.",
    arguments: HARNESSES,
    flags: {
      stack: {
        type: "string",
        value: "LIST",
        multiple: true,
        help: "Such as go,react; or all, none or auto",
      },
      pack: {
        type: "string",
        value: "SOURCE",
        multiple: true,
        help:
          "Add or update a team pack: a git URL, a folder or an installed pack's name, with an optional #REF",
      },
      "no-check": {
        type: "boolean",
        help: "Install even if workflows then fail to validate or pass their tests",
      },
      mcp: { type: "boolean", help: "Register the MCP server too" },
      "no-mcp": { type: "boolean", help: "Take the MCP server out again" },
      "no-hooks": { type: "boolean", help: "Leave hooks out; the lead then reports each step itself" },
      hooks: { type: "boolean", help: "Put hooks back in" },
      force: { type: "boolean", help: "Replace edited files too, keeping each as NAME.edited" },
      "dry-run": DRY_RUN,
      json: JSON_OUTPUT,
    },
    example: "maestro install claude-code --stack go,react",
    load: async () => (await import("../commands/install.ts")).install,
  },
  {
    name: "uninstall",
    group: "Set up",
    summary: "Remove what install added, for the harnesses named or for all",
    details: "Runs, memory, edited files and your own settings stay.",
    arguments: HARNESSES,
    flags: {
      pack: {
        type: "string",
        value: "NAME",
        multiple: true,
        help: "Remove this team pack, and nothing else",
      },
      "no-check": { type: "boolean", help: "Remove the pack even if your own overlays or workflows need it" },
      "dry-run": DRY_RUN,
      json: JSON_OUTPUT,
    },
    example: "maestro uninstall cursor",
    load: async () => (await import("../commands/install.ts")).uninstall,
  },
  {
    name: "pack",
    group: "Set up",
    summary: "Start a team pack from this project's overlays and own skills",
    details: "Makes the folder NAME, in which validate, test, graph, convert and simulate work.",
    arguments: "new NAME",
    flags: {},
    example: "maestro pack new acme",
    load: async () => (await import("../commands/pack.ts")).pack,
  },
  {
    name: "doctor",
    group: "Set up",
    summary: "Check this machine and project, and say how to fix what is wrong",
    details: "Changes nothing. Exits 1 when it finds a problem; warnings do not count.",
    flags: { json: JSON_OUTPUT },
    example: "maestro doctor",
    load: async () => (await import("../commands/doctor.ts")).doctor,
  },
  {
    name: "completions",
    group: "Set up",
    summary: "Print the completion script for a shell",
    arguments: "bash|zsh|fish|powershell",
    flags: {
      word: {
        type: "string",
        value: "TEXT",
        help: "For the scripts: complete this word, given those after --",
      },
    },
    example: "maestro completions bash",
    load: async () => (await import("../commands/completions.ts")).completions,
  },
];
