/**
 * Protects what a mount cannot: names that do not exist yet.
 *
 * At the top of the workspace each gets an empty placeholder to mount over. Anywhere else, one that appears
 * fails the step. It is left as it is: nothing tells what the step made from what a person made meanwhile.
 * Steps that overlap, in any process, share one session, since removing a placeholder would undo the others' mounts.
 *
 * @module
 */
import { dirname, join, relative } from "pathe";
import { digest } from "../../base/digest.ts";
import { tryParseJson } from "../../base/json.ts";
import { CONFIG_FILE } from "../../workflow/sources.ts";
import { isAlive } from "../process_tree.ts";
import { PROTECTED_NAMES } from "./protected.ts";
import { type Survey, survey, surveyWithin } from "./survey.ts";

/** Runs `work` while no other process is in a section of the same name. */
export type Exclusive = <T>(name: string, work: () => T | Promise<T>) => Promise<T>;

/** Where sandboxed steps keep their sessions and scratch files. */
export const SANDBOX_FOLDER = ".maestro/local/sandbox";

/** Folders, which git does not see, except for the config. A placeholder for `*.md` would disturb globs. */
const PLACEHOLDERS = PROTECTED_NAMES.filter((name) => name.startsWith(".") || name === CONFIG_FILE);

interface Session {
  format: 1;
  /** The steps that are running. Process ids come round again, so each also has a time by which it has ended. */
  holders: { pid: number; until: number }[];
  placeholders: string[];
  baseline: Survey;
  /** When the last sweep began, and all that sweeps have found. */
  sweptAt: number;
  blocked: string[];
}

/** Runs `work` under guard. `blocked` lists the protected paths that were written meanwhile. */
export async function guarded<T>(
  { root, workspace, exclusive, until }: {
    root: string;
    workspace: string;
    exclusive: Exclusive;
    until: number;
  },
  work: (baseline: Survey) => Promise<T>,
): Promise<{ result: T; blocked: string[] }> {
  const file = join(root, SANDBOX_FOLDER, `${digest(workspace).slice(0, 12)}.json`);
  const entered = await exclusive("sandbox", async () => {
    const old = load(file);
    const holders: Session["holders"] = [];
    for (const holder of old?.holders ?? []) {
      if (holder.until > Date.now() && await isAlive(root, holder.pid)) holders.push(holder);
    }
    const session = old && holders.length ? old : begin(root, workspace, old?.placeholders ?? []);
    return save(file, { ...session, holders: [...holders, { pid: Deno.pid, until }] });
  });

  const [outcome] = await Promise.allSettled([work(entered.baseline)]);
  const endedAt = Date.now();
  const blocked = await exclusive("sandbox", () => {
    const session = load(file) ?? entered;
    // Steps that end together need only one sweep.
    if (session.sweptAt <= endedAt) sweep(workspace, session);
    session.holders.splice(
      session.holders.findIndex((one) => one.pid === Deno.pid && one.until === until) >>> 0,
      1,
    );
    save(file, session);
    if (!session.holders.length) {
      for (const path of session.placeholders) removeIfEmpty(path);
      Deno.removeSync(file);
    }
    return session.blocked.slice(entered.blocked.length);
  });
  if (outcome.status === "rejected") throw outcome.reason;
  return { result: outcome.value, blocked };
}

/** `leftOver` are the placeholders of a session whose process was killed. */
function begin(root: string, workspace: string, leftOver: string[]): Session {
  for (const path of leftOver) removeIfEmpty(path);
  const present = new Set(Array.from(Deno.readDirSync(workspace), ({ name }) => name));
  const placeholders = PLACEHOLDERS.filter((name) => !present.has(name)).map((name) => {
    const path = `${workspace}/${name}`;
    if (name === CONFIG_FILE) Deno.writeTextFileSync(path, "", { append: true });
    else Deno.mkdirSync(path, { recursive: true });
    return path;
  });
  const baseline = surveyWithin(root, workspace);
  return { format: 1, holders: [], placeholders, baseline, sweptAt: 0, blocked: [] };
}

/** Notes the protected names that have appeared, and the links that have changed, since the last sweep. */
function sweep(workspace: string, session: Session): void {
  session.sweptAt = Date.now();
  const before = session.baseline.entries;
  const after = session.baseline.entries = survey(workspace).entries;
  for (const path of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const link = before[path]?.link;
    const intact = path in after ? path in before && after[path].link === link : link === undefined;
    if (!intact) session.blocked.push(relative(workspace, path));
  }
}

function removeIfEmpty(path: string): void {
  try {
    const { isDirectory, size } = Deno.lstatSync(path);
    if (isDirectory || size === 0) Deno.removeSync(path);
  } catch {
    // Someone has removed it or put it to use.
  }
}

function load(file: string): Session | undefined {
  try {
    return tryParseJson(Deno.readTextFileSync(file)) as Session | undefined;
  } catch {
    return undefined;
  }
}

function save(file: string, session: Session): Session {
  Deno.mkdirSync(dirname(file), { recursive: true });
  Deno.writeTextFileSync(file, JSON.stringify(session));
  return session;
}
