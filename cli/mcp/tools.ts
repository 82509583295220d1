/**
 * The safe verbs as MCP tools.
 *
 * @module
 */
// @ts-types="@modelcontextprotocol/sdk/types"
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { MaestroError } from "../../engine/base/errors.ts";
import { own } from "../../engine/base/json.ts";
import { didYouMean } from "../../engine/base/suggest.ts";
import type { Command, Flag } from "../../engine/runtime/command.ts";
import type { Arguments } from "../flags.ts";

/** A tool, and the command line that a call of it stands for. */
export interface Offered {
  tool: Tool;
  command: Command;
  argumentsOf(input: Record<string, unknown>): Arguments;
}

const POSITIONALS = "arguments";

export function offeredTools(commands: readonly Command[]): Map<string, Offered> {
  const offered = commands.filter(({ safe }) => safe).map(offerVerb);
  return new Map([...offered, knowledgeBase(commands)].map((entry) => [entry.tool.name, entry]));
}

/** Only a row's own flags are offered. Their `-file` twins and `--root` are not, so no call reads elsewhere. */
function offerVerb(command: Command): Offered {
  const { name, summary, flags } = command;
  const positionals: Record<string, Flag> = command.arguments
    ? { [POSITIONALS]: { type: "string", multiple: true, help: command.arguments } }
    : {};
  const offered = Object.entries(flags).filter(([, { shellOnly }]) => !shellOnly);
  const parameters = { ...positionals, ...Object.fromEntries(offered) };
  return {
    tool: toolOf(name.replaceAll("-", "_"), summary, parameters),
    command,
    argumentsOf: (input) => split(valuesOf(parameters, input), POSITIONALS),
  };
}

function knowledgeBase(commands: readonly Command[]): Offered {
  const command = commands.find(({ name }) => name === "collections")!;
  const parameters: Record<string, Flag> = {
    query: { type: "string", required: true, help: "The words to look for" },
    collection: { type: "string", multiple: true, help: "Look only in these collections" },
    limit: { type: "number", help: "How many hits at most" },
  };
  return {
    tool: toolOf(
      "ask_knowledge_base",
      "Search the documents and cards in this project's collections",
      parameters,
    ),
    command,
    argumentsOf(input): Arguments {
      const { flags, positionals } = split(valuesOf(parameters, input), "query");
      return { flags: flags.set("json", []), positionals: ["search", ...positionals] };
    },
  };
}

function toolOf(name: string, description: string, parameters: Record<string, Flag>): Tool {
  const entries = Object.entries(parameters);
  return {
    name,
    description,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(entries.map(([name, flag]) => [name, schemaOf(flag)])),
      required: entries.filter(([, { required }]) => required).map(([name]) => name),
      additionalProperties: false,
    },
  };
}

function schemaOf({ type, help, value, multiple, choices }: Flag): object {
  const one = { type: type === "text" ? "string" : type, ...(choices && { enum: choices }) };
  const description = type === "text" && value ? `${help} (${value})` : help;
  return multiple ? { type: "array", items: one, description } : { ...one, description };
}

/** Gives each parameter's values as a command line would. JSON may come as itself or as text. */
function valuesOf(parameters: Record<string, Flag>, input: Record<string, unknown>): Arguments["flags"] {
  const flags: Arguments["flags"] = new Map();
  for (const [name, value] of Object.entries(input)) {
    const flag = own(parameters, name);
    if (!flag) {
      const names = Object.keys(parameters);
      const message = `There is no parameter "${name}"${didYouMean(name, names)}`;
      throw new MaestroError("usage", message, `The parameters are: ${names.join(", ") || "(none)"}`);
    }
    if (value === null) continue;
    if (flag.type !== "boolean") {
      const values = flag.multiple ? [value].flat() : [value];
      flags.set(name, values.map((item) => typeof item === "string" ? item : JSON.stringify(item)));
    } else if (value === true) flags.set(name, []);
    else if (value !== false) throw new MaestroError("usage", `"${name}" must be true or false`);
  }
  return flags;
}

function split(flags: Arguments["flags"], positional: string): Arguments {
  const positionals = flags.get(positional) ?? [];
  flags.delete(positional);
  return { flags, positionals };
}
