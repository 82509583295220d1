/**
 * Knowing which run a conversation leads, and telling its lead what comes next.
 *
 * @module
 */
import type { Driver } from "../../engine/runtime/driver.ts";
import { frontierOf } from "../../engine/run/serve.ts";
import { checkSlug } from "../../engine/store/ledger.ts";
import { isDrivenIn } from "../../engine/store/project.ts";
import { describeError, MaestroError } from "../../engine/base/errors.ts";
import { briefly } from "../brief.ts";
import { takesAction } from "../serving.ts";
import { PROTOCOL_COMMANDS } from "../table/protocol.ts";
import type { EngineCall } from "./tool_use.ts";
import type { Hook } from "./firing.ts";
import { rootAround } from "../project.ts";

/** No harness runs more subagents at once, and their actions fit the 10,000 characters that a hook may add. */
const MAX_WORKERS_IN_FLIGHT = 20;

export function drives({ verb, flags }: EngineCall): boolean {
  return takesAction(PROTOCOL_COMMANDS.find(({ name }) => name === verb), flags);
}

/** A run that is driven from this checkout. A git worktree holds only a copy, which a hook must never move. */
export function runHere(hook: Hook, slug: string | undefined): Driver | undefined {
  return slug && isDrivenIn(hook.project.root, slug) ? hook.driver(slug) : undefined;
}

/** The last call that takes an action here. Another project may well have a run of the same name. */
export function drivingCall({ project, event }: Hook, calls: EngineCall[]): EngineCall | undefined {
  const isHere = (folder: string | undefined): boolean =>
    !folder || folder === event.cwd || rootAround(folder) === project.root;
  return calls.findLast((call) => drives(call) && isHere(call.folder));
}

export async function noticeDriving(hook: Hook, calls: EngineCall[]): Promise<void> {
  const { project, conversation } = hook;
  const call = drivingCall(hook, calls);
  if (!call) return;
  const slug = call.flags.get("slug") ?? await (await import("../only_run.ts")).onlyRun(project);
  // The run may be started by the same command line, so it need not exist yet.
  checkSlug(slug);
  const starting = calls.some(({ verb }) => verb === "init") || undefined;
  conversation.drive(slug, { interrupted: undefined, behind: undefined, starting });
}

/** Serves the next action, in words for the lead. */
export async function nextFor(hook: Hook, driver: Driver): Promise<string> {
  const isAnother = hook.conversation.lead()?.slug !== driver.slug;
  hook.conversation.drive(driver.slug, { behind: undefined });
  const served = await orExplain(async () => {
    const inFlight = await driver.read((run) => frontierOf(run, driver.claims.has).claimed.length);
    return await driver.next({ brief: true, maxWorkers: Math.max(1, MAX_WORKERS_IN_FLIGHT - inFlight) });
  });
  if (typeof served === "string") return served;
  hook.served.push(served);
  // Hooks of one wave reach the lead in any order, so none may say to wait when another has brought work.
  if (served.action === "wait" && served.in_flight.length && !served.todo) {
    return "Other workers are running.";
  }
  return `Next${isAnother ? `, for --slug ${driver.slug}` : ""}: ${JSON.stringify(briefly(served))}`;
}

/** Gives the lead a refusal in words, where silence would leave it guessing. */
export async function orExplain<T>(work: () => Promise<T>): Promise<T | string> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof MaestroError) return `Maestro stopped at this: ${describeError(error)}`;
    throw error;
  }
}
