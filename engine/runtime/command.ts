import type { Driver } from "./driver.ts";
import type { Project } from "../store/project.ts";

/** One flag of a verb. */
export interface Flag {
  /** `text` is JSON or free text, and gets a `--NAME-file` twin that takes a path or `-` for stdin. */
  type: "boolean" | "string" | "text" | "number";
  /** One line for `--help`. */
  help: string;
  /** The word that stands for the value in help. */
  value?: string;
  /** It may be repeated. */
  multiple?: boolean;
  /** It must be given. */
  required?: boolean;
  /** It must be given, unless this other flag is. */
  requiredWithout?: string;
  /** The only values that it takes. */
  choices?: readonly string[];
  /** It is not offered over MCP, where a call has one answer. */
  shellOnly?: boolean;
}

/** One row of the table that parsing, help, completions, allow rules and MCP tools all derive from. */
export interface Command {
  /** The verb. */
  name: string;
  /** Where help lists it. */
  group: "Run" | "Report" | "Inspect" | "History" | "Author" | "Set up";
  /** One line for `--help`. */
  summary: string;
  /** More for `--help`, where the summary is not enough. */
  details?: string;
  /** The positional arguments as help shows them, such as `FILE` or `[PATH...]`. Without it there are none. */
  arguments?: string;
  /** By name, without the dashes. */
  flags: Record<string, Flag>;
  /** A whole command line. */
  example: string;
  /** Launches nothing that a workflow or config names, so it is allow-listed in harnesses and offered over MCP. */
  safe?: boolean;
  /** Only an agent or its harness calls it, so `--help` lists it apart. */
  forAgents?: boolean;
  /** Flags that the row does not declare stay among the positionals, in order, instead of being refused. */
  passthrough?: boolean;
  /** Gives its code. */
  load(): Promise<Handler>;
}

/** One invocation. Handlers print only through it, so MCP can call the same ones. */
export interface Call {
  /** The words that are no flags. */
  readonly positionals: string[];
  /** The project around the working directory. */
  readonly project: Project;
  /** Where relative arguments start from. */
  readonly cwd: string;
  /** Whether a person is at a terminal on both stdin and stdout. */
  readonly interactive: boolean;
  /** Aborts when the caller no longer wants the answer. */
  readonly signal?: AbortSignal;
  /** Whether a flag was given. */
  has(flag: string): boolean;
  /** A `string` or `text` flag; a `-file` twin has already been read. */
  text(flag: string): string | undefined;
  /** Every value of a repeatable flag. */
  texts(flag: string): string[];
  /** A `number` flag. */
  number(flag: string): number | undefined;
  /** A path argument made project-relative. Refuses one outside the project. */
  path(argument: string): string;
  /** The driver of a run: by default that of `--slug`, or of the only live run when the flag is left out. */
  driver(slug?: string): Promise<Driver>;
  /** The whole table of verbs. */
  commands(): Promise<readonly Command[]>;
  /** Writes a line to stdout: text as it is, anything else as one line of JSON. */
  print(value: unknown): void;
  /** Writes a line to stderr. */
  warn(text: string): void;
}

/** Gives the exit code; nothing means 0. Failures are thrown as `MaestroError`. */
export type Handler = (call: Call) => number | void | Promise<number | void>;

export const SLUG: Flag = { type: "string", value: "SLUG", help: "The run; optional when only one is live" };
export const STEP: Flag = {
  type: "string",
  value: "STEP",
  required: true,
  help: "The step, as it was served",
};
const TOKEN: Flag = {
  type: "string",
  value: "TOKEN",
  help: "The token that came with the action. Without --step, it implies --brief",
};
export const ADDRESS: Record<string, Flag> = {
  step: { ...STEP, required: false, requiredWithout: "token" },
  token: TOKEN,
};
export const BRIEF: Flag = { type: "boolean", help: "Print the action in its short form" };
export const JSON_OUTPUT: Flag = { type: "boolean", help: "Print JSON" };

/** The flags of every verb that prints the next action. */
export const SERVING: Record<string, Flag> = {
  slug: SLUG,
  brief: BRIEF,
  serial: { type: "boolean", help: "Serve one worker at a time" },
  "inline-prompts": { type: "boolean", help: "Put whole prompts in the action instead of in files" },
};
