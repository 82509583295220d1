/**
 * All that Maestro knows of one harness. Every hook loads these objects, so what only other verbs need is loaded
 * on demand.
 *
 * @module
 */
import type { MaestroError } from "../../engine/base/errors.ts";
import type { Values } from "../../engine/base/json.ts";
import type { AgentAction } from "../../engine/run/actions.ts";
import type { Files } from "../../engine/run/world.ts";
import type { Project } from "../../engine/store/project.ts";
import type { DoctorFinding } from "../install/doctor/finding.ts";
import type { Role } from "../install/pack.ts";
import type { SettingsEntry } from "../install/settings/entry.ts";
import type { TokenUse } from "../token_use.ts";
import type { HookAdapter } from "./events.ts";
import type { HarnessName } from "./names.ts";

export interface Harness {
  name: HarnessName;
  aliases?: string[];
  title: string;
  /** Signs that it is in use: names in the project, variables of its shell, and programs on PATH. */
  signs: { names: string[]; variables: string[]; programs: string[] };
  /** The files, and folders with a final `/`, that `install` may write for it. */
  paths: string[];
  skillFolder: string;
  /** What a person types before a skill's name to call it. */
  skillPrefix: string;
  /** What makes it pass over the whole of a JSON settings file. */
  rejectsInJson: { comments?: true; byteOrderMark?: true };
  /** The name that it gives an MCP server, and the most that its elicitation form shows of a message. */
  mcpForm?: { client: string; lines: number; columns: number };
  hooks: HookAdapter;
  setup(): Promise<HarnessSetup>;
  headless?(): Promise<HeadlessClient>;
}

/** What one feature puts in a project: whole files by path, and entries in settings files. */
export interface Parts {
  files?: Record<string, string>;
  entries?: SettingsEntry[];
}

/** What `install` writes for a harness, and what `doctor` looks at. */
export interface HarnessSetup {
  role(role: Role): Parts;
  /** A role in the harness's own form, where `role` gives another. A person's own roles have this form. */
  nativeRole?(role: Role): Parts;
  /** More files for the folder of a skill that the model is not to list, where its front matter does not do that. */
  unlistedSkill?: Record<string, string>;
  /** Keeps a skill off the model's list, where nothing in its folder can. A person still calls it by name. */
  unlist?(skill: { name: string; description: string }): Parts;
  /** Maestro's lines in each of its ignore files, given the files, and folders with a final `/`, that are installed. */
  ignores?(places: string[], files: Files): Record<string, string[]>;
  /** Lets agents run these verbs without asking. */
  allow(verbs: string[]): Parts;
  /** Lets workers edit and commit in this folder, which is relative to the project unless config says otherwise. */
  checkouts?(folder: string): Parts;
  hooks: Parts;
  mcp: Parts;
  /** What is left for the person to do. */
  nextStep: string;
  /** Finds settings of the user's own that undo Maestro's. */
  check(files: Files): DoctorFinding[];
}

/** How a harness's own CLI is made to do a step. The prompt goes to its stdin. */
export interface HeadlessClient {
  program: string;
  /** Its sandbox keeps it from committing in a linked worktree. */
  needsClones?: true;
  /** Its trust and settings go by the folder that it starts in, so that is never a checkout. */
  startsInProject?: true;
  /** Why it could not do a step in this project, found before any attempt is spent. */
  obstacle?(
    project: Project,
    extraArgs: string[],
  ): Promise<MaestroError | undefined> | MaestroError | undefined;
  args(step: HeadlessStep): string[];
  /** Makes sense of the JSON lines that it printed. */
  read(events: Values[], action: AgentAction): HeadlessReply;
}

export interface HeadlessStep {
  action: AgentAction;
  project: Project;
  /** Where the step works. */
  folder: string;
  /** The verbs that Maestro's MCP server offers. */
  safeVerbs: string[];
}

export interface HeadlessReply {
  /** The agent's last message. */
  text?: string;
  error?: string;
  /** The tools that the client's permission rules kept it from using. */
  denied?: string[];
  usage?: TokenUse[];
}
