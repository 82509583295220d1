import { isValues, type Json, tryParseJson, type Values } from "../../engine/base/json.ts";
import type { AgentAction } from "../../engine/run/actions.ts";
import type { Project } from "../../engine/store/project.ts";
import type { TokenUse } from "../token_use.ts";

/** How one harness's own CLI is made to do a step. The prompt goes to its stdin. */
export interface Client {
  /** The arguments for a step that works in `folder`. */
  args(action: AgentAction, project: Project, folder: string): string[];
  /** Makes sense of the JSON lines that it printed. */
  read(events: Values[], action: AgentAction): ClientReply;
}

export interface ClientReply {
  /** The agent's last message. */
  text?: string;
  error?: string;
  /** The tools that the client's permission rules kept it from using. */
  denied?: string[];
  usage?: TokenUse[];
}

export function jsonLines(output: string): Values[] {
  return output.split("\n").flatMap((line) => tryParseJson(line) ?? []).filter(isValues);
}

/** The value as an object; an empty one if it is anything else. */
export function fields(value: Json | undefined): Values {
  return isValues(value) ? value : {};
}
