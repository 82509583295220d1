/**
 * One event from a harness, answered by the checkout that it concerns.
 *
 * @module
 */
import { describeError } from "../../engine/base/errors.ts";
import type { Values } from "../../engine/base/json.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { Conversation } from "../../engine/store/conversations.ts";
import { owningCheckout, type Project } from "../../engine/store/project.ts";
import type { Harness } from "../harnesses/harness.ts";
import { openProject, rootAround } from "../project.ts";
import { isOutOfReach, type Output, relaunch } from "../relaunch.ts";
import { concernsThisCheckout } from "./checkout.ts";
import type { Hook } from "./firing.ts";
import { respond } from "./respond.ts";

export interface HookSetting {
  project: Project;
  cwd: string;
  output: Output;
  /** The folder that the session began in, which its agents may have left. */
  sessionFolder?: string;
  /** Lets a server keep the project's runs in memory between events. */
  drivers?: Map<string, Driver>;
  safeVerbs?(): Promise<string[]>;
}

export async function answerHook(harness: Harness, payload: Values, setting: HookSetting): Promise<void> {
  const { project, cwd, output, sessionFolder, safeVerbs, drivers = new Map<string, Driver>() } = setting;
  const { name, hooks: adapter } = harness;
  const event = adapter.decode(payload);
  if (!event) return;
  const driver = (slug: string): Driver =>
    drivers.get(slug) ?? drivers.set(slug, new Driver(project, slug)).get(slug)!;
  const hook: Hook = {
    adapter,
    event,
    project,
    conversation: new Conversation(project, event.conversation),
    driver,
    served: [],
    safeVerbs,
  };

  const home = sessionFolder && sessionFolder !== project.root ? rootAround(sessionFolder) : project.root;
  const other = home === project.root ? owningCheckout(project.root) : home;
  if (!other || concernsThisCheckout(hook)) {
    const response = await respond(hook);
    const encoded = response && adapter.encode(response, payload);
    if (encoded) output.print(JSON.stringify(encoded));
  } else if (isOutOfReach(other)) {
    const stdin = JSON.stringify({ cwd, ...payload });
    // Or it would be sent back here.
    const env = adapter.sessionFolderVariable ? { [adapter.sessionFolderVariable]: "" } : {};
    await relaunch(other, { args: ["hook", name], stdin, env, output });
  } else {await answerHook(harness, { cwd, ...payload }, {
      project: openProject(other),
      cwd,
      output,
      safeVerbs,
    });}
}

export function describeHookError(error: unknown): string {
  return `warning: Maestro's hook did nothing: ${describeError(error)}`;
}
