/**
 * The child runs of a map with `separate_runs`: starting them, and bringing their results home.
 *
 * @module
 */
import type { Values } from "../base/json.ts";
import type { RunEvent } from "../run/events.ts";
import { nameOfItem, skippedFailureIn } from "../run/flow/lanes.ts";
import { rootScope } from "../run/scope.ts";
import { conceal } from "../run/redact.ts";
import type { Run } from "../run/run.ts";
import { childStart } from "../run/start.ts";
import { slugifyAnyScript } from "../store/slugs.ts";
import { Driver } from "./driver.ts";
import { beginRun } from "./begin.ts";

/** Gives the events that tell the parent which children have started and which have ended. */
export async function syncChildRuns(parent: Driver, step: string): Promise<RunEvent[]> {
  const { run, memory, lanes } = await parent.read((run) => ({
    run,
    memory: run.world.memory(),
    lanes: Object.entries(run.entry(step)?.branches ?? {})
      .filter(([, { status }]) => status === "running")
      .map(([lane, { run: slug }]) => ({ lane, slug, start: childStart(run, step, lane) })),
  }));
  const events: RunEvent[] = [];
  for (const { lane, slug, start } of lanes) {
    const address = { step, lane, attempt: start.parent.token };
    const child = slug === undefined ? undefined : new Driver(parent.project, slug);
    // Another run under the child's slug says nothing about this item.
    if (!child?.exists() || await child.read(({ state }) => state.parent?.slug !== parent.slug)) {
      events.push({ type: "child-started", ...address, slug: await startChild(parent, run, start, memory) });
      continue;
    }
    const { run: { status, outputs, reason, tokens }, local } = await child.read(({ state }) => state);
    const secrets = local?.secrets;
    if (status === "done") {
      const skipped = await child.read((run) => skippedFailureIn(run, rootScope(run)));
      events.push({ type: "child-ended", ...address, outputs, skipped, tokens, secrets });
    }
    if (status === "failed") {
      events.push({ type: "child-ended", ...address, failure: `Run "${slug}": ${reason}`, tokens, secrets });
    }
  }
  return events;
}

/** Takes the first slug that is free or already this item's. An older child is never adopted, nor its approvals. */
async function startChild(
  { project, slug: parentSlug }: Driver,
  run: Run,
  start: ReturnType<typeof childStart>,
  memory: Values,
): Promise<string> {
  const { step, token, index, item } = start.parent;
  const base = `${parentSlug}--${step.split("/").at(-1)}--${
    await slugifyAnyScript(conceal(run, nameOfItem(item))) || index
  }`;
  for (let version = 1;; version++) {
    const child = new Driver(project, version === 1 ? base : `${base}--v${version}`);
    if (await beginRun(child, run.plan, start, { type: "init" }, memory)) return child.slug;
    const theirs = await child.read((run) => run.state.parent);
    if (
      theirs?.slug === parentSlug && theirs.step === step && theirs.token === token && theirs.index === index
    ) {
      return child.slug;
    }
  }
}
