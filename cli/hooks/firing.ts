import type { Served } from "../../engine/run/actions.ts";
import type { Driver } from "../../engine/runtime/driver.ts";
import type { Conversation } from "../../engine/store/conversations.ts";
import type { Project } from "../../engine/store/project.ts";
import type { HookAdapter, HookEvent } from "../harnesses/events.ts";

/** One firing of a hook. */
export interface Hook {
  adapter: HookAdapter;
  event: HookEvent;
  project: Project;
  conversation: Conversation;
  /** The same driver for each use of a slug, so that the run is loaded once. */
  driver(slug: string): Driver;
  /** The actions that this firing has got for the lead. */
  served: Served[];
  safeVerbs?(): Promise<string[]>;
}
