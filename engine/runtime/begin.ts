import type { Values } from "../base/json.ts";
import type { Plan } from "../workflow/plan.ts";
import type { JournalRecord } from "../run/change.ts";
import type { Trace } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import { type Start, startRun } from "../run/start.ts";
import { knowledgeIn } from "../builtins/memory/lessons.ts";
import { nativeDigest } from "../store/hashing.ts";
import type { Project } from "../store/project.ts";
import { worldOf } from "../store/world.ts";
import type { Driver } from "./driver.ts";

const MEMORY_SNAPSHOT_FORMAT = 1;

/** The lessons that are known now, in the shape that `${memory.*}` reads. */
export function currentMemory({ files }: Project): Values {
  return { format: MEMORY_SNAPSHOT_FORMAT, knowledge: knowledgeIn(files) };
}

/** Does what must come between compiling a plan and running it. */
export async function preparePlan({ files }: Project, plan: Plan): Promise<void> {
  if (plan.globs) await files.enableGlobs();
  await Promise.all(
    Object.values(plan.files).map(async (file) => file.sha256 ||= await nativeDigest(file.source)),
  );
}

/** Makes a run at its first step and freezes the memory that it will see. The caller records it. */
export async function freshRun(
  { project, slug, ledger }: Driver,
  plan: Plan,
  start: Omit<Start, "slug">,
  memory: Values,
): Promise<{ run: Run; trace: Trace[] }> {
  await preparePlan(project, plan);
  const sha256 = await nativeDigest(JSON.stringify(memory));
  ledger.values.set(sha256, memory);
  const world = worldOf(ledger, { memory: { sha256 } }, await project.config());
  return startRun(plan, { ...start, slug, memory: { sha256 } }, world);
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
