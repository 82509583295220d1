import type { Values } from "../base/json.ts";
import type { Plan } from "../workflow/plan.ts";
import type { JournalRecord } from "../run/change.ts";
import type { Trace } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import { type Start, startRun } from "../run/start.ts";
import { KNOWLEDGE_FOLDER, runFolder } from "../run/state.ts";
import { nativeDigest } from "../store/hashing.ts";
import type { Project } from "../store/project.ts";
import { MEMORY_SNAPSHOT, worldOf } from "../store/world.ts";
import type { Driver } from "./driver.ts";

const MEMORY_SNAPSHOT_FORMAT = 1;

/** The lessons that are known now, in the shape that `${memory.*}` reads. */
export function currentMemory({ files }: Project): Values {
  const domains = files.list(KNOWLEDGE_FOLDER).filter((name) => name.endsWith(".md"));
  const textOf = (name: string): string => files.read(`${KNOWLEDGE_FOLDER}/${name}`) ?? "";
  const knowledge = domains.map((name) => [name.slice(0, -3), textOf(name)]);
  return { format: MEMORY_SNAPSHOT_FORMAT, knowledge: Object.fromEntries(knowledge) };
}

/** Does what must come between compiling a plan and running it. */
export async function readyPlan({ files }: Project, plan: Plan): Promise<void> {
  if (plan.globs) await files.enableGlobs();
  await Promise.all(
    Object.values(plan.files).map(async (file) => file.sha256 ||= await nativeDigest(file.source)),
  );
}

/** Makes a run at its first step and freezes the memory that it will see. The caller records it. */
export async function freshRun(
  { project, slug }: Driver,
  plan: Plan,
  start: Omit<Start, "slug">,
  memory: Values,
): Promise<{ run: Run; trace: Trace[] }> {
  await readyPlan(project, plan);
  const text = `${JSON.stringify(memory, null, 2)}\n`;
  const world = worldOf(project, slug, await project.config(), memory);
  const started = startRun(plan, {
    ...start,
    slug,
    memory: { snapshot: MEMORY_SNAPSHOT, sha256: await nativeDigest(text) },
  }, world);
  project.files.write(`${runFolder(slug)}/${MEMORY_SNAPSHOT}`, text);
  return started;
}

/** Starts a run under the driver's slug; false when there is one already. */
export function beginRun(
  driver: Driver,
  plan: Plan,
  start: Omit<Start, "slug">,
  event: JournalRecord["event"],
  memory: Values = currentMemory(driver.project),
): Promise<boolean> {
  return driver.create(event, () => freshRun(driver, plan, start, memory));
}
