/**
 * Going back: in the same run, or in a copy of it. Neither changes a work file or drops a record.
 *
 * @module
 */
import { MaestroError } from "../../base/errors.ts";
import { mapStrings, type Values } from "../../base/json.ts";
import type { JournalRecord } from "../../run/change.ts";
import { lineageOf } from "../../run/history/lineage.ts";
import { type Destination, revisit, stateAt } from "../../run/history/revisit.ts";
import { lookupAt } from "../../run/lookup.ts";
import { renderPaths } from "../../run/paths.ts";
import { Run } from "../../run/run.ts";
import { findPlace } from "../../run/scope.ts";
import { isFinished, runFolder, type State, timestamp } from "../../run/state.ts";
import { LEDGER_FILE } from "../../run/ledger/files.ts";
import { readHistory } from "../../store/journal.ts";
import { worldOf } from "../../store/world.ts";
import { Driver } from "../../runtime/driver.ts";
import { forkBranches } from "./branches.ts";

/** Where a run stands after a rewind or a fork. */
export interface Revisited {
  /** The run's name. */
  slug: string;
  /** The steps that are open. */
  active: string[];
  /** Artifacts and worktrees of the undone steps. They stay on disk as those steps left them. */
  left: string[];
}

export function rewind(driver: Driver, to: Destination): Promise<Revisited> {
  return driver.transact(async (session) => {
    const now = session.run;
    const records = readHistory(driver.ledger);
    const written = writtenBy(records);
    const state = stateAt(now, records, to);
    const cause = { type: "rewind", step: to.step, to_seq: state.seq };
    const { run, trace } = revisit(now.plan, state, now.world, to.step);
    await session.replaceRun(run, cause, trace);
    return {
      slug: driver.slug,
      active: [...run.cursors],
      left: filesLeft(now, run.state, written, cause.to_seq),
    };
  });
}

/** Copies a run under a new slug, with its own folder's files, as it is now or was at a step. */
export async function fork(source: Driver, slug: string, to?: Destination): Promise<Revisited> {
  const { project } = source;
  const target = new Driver(project, slug);
  const taken = (): MaestroError =>
    new MaestroError("setup", `There is already a run "${slug}"`, "Choose another name for --as");
  if (target.exists()) throw taken();
  const { plan, past, left } = await source.transact(({ run }) => {
    if (run.state.parent) {
      throw new MaestroError(
        "transition",
        `"${source.slug}" is a child run`,
        `Fork its parent "${run.state.parent.slug}"`,
      );
    }
    const records = readHistory(source.ledger);
    const written = writtenBy(records);
    const past = stateAt(run, records, to);
    // Tried on the source first, so that a refusal names a run that exists, and leaves no folder or branch.
    if (to) revisit(run.plan, structuredClone(past), run.world, to.step);
    return { plan: run.plan, past, left: to ? filesLeft(run, past, written, past.seq) : [] };
  });

  const cause = { type: "fork", from: source.slug, from_seq: past.seq };
  const branched = await forkBranches(source, past, slug);
  const created = await target.create(cause, async () => {
    copyFolder(source, runFolder(source.slug), runFolder(slug));
    const world = worldOf(source.ledger, past, await project.config());
    const state = renamed(branched, slug, world.now());
    copyArtifacts(target, new Run(plan, state, world));
    return revisit(plan, state, world, to?.step);
  });
  if (!created) throw taken();
  return { slug, active: await target.read((run) => [...run.cursors]), left };
}

/** The record that last proved each file. The state knows only of each step's latest visit. */
function writtenBy(records: JournalRecord[]): Map<string, number> {
  return new Map(
    lineageOf(records).flatMap(({ seq, change }) =>
      Object.values(change?.steps ?? {}).flatMap((patch) =>
        Object.keys(patch?.proof ?? {}).map((path) => [path, seq] as const)
      )
    ),
  );
}

function filesLeft(
  { state, world }: Run,
  past: State,
  written: Map<string, number>,
  since: number,
): string[] {
  const undone = Object.entries(state.steps).filter(([path, { token }]) =>
    past.steps[path]?.token !== token || !isFinished(past.steps[path])
  );
  const paths = undone.flatMap(([, { artifact = [], worktree }]) => artifact.concat(worktree?.path ?? []));
  const earlier = [...written].flatMap(([path, seq]) => seq > since ? [path] : []);
  return [...new Set([...earlier, ...paths])].filter((path) => world.files.kind(path) !== "missing");
}

function renamed(state: State, slug: string, now: number): State {
  const [from, to] = [runFolder(state.slug), runFolder(slug)];
  const moved = (text: string): string => text === from ? to : text.replaceAll(`${from}/`, `${to}/`);
  const copy = mapStrings(state as unknown as Values, moved) as unknown as State;
  for (const { inputs } of [copy, ...Object.values(copy.frames)]) {
    if (inputs.slug === state.slug) inputs.slug = slug;
  }
  for (const entry of Object.values(copy.steps)) {
    entry.proof &&= Object.fromEntries(
      Object.entries(entry.proof).map(([path, hash]) => [moved(path), hash]),
    );
    if (entry.status === "pending") delete entry.worktree;
  }
  return { ...copy, slug, created_at: timestamp(now) };
}

function copyFolder(driver: Driver, from: string, to: string): void {
  const { files } = driver.project;
  for (const name of files.list(from)) {
    const kind = files.kind(`${from}/${name}`);
    if (kind === "directory") copyFolder(driver, `${from}/${name}`, `${to}/${name}`);
    else if ((kind === "file" || kind === "blank") && !LEDGER_FILE.test(`${from}/${name}`)) {
      if (files.kind(`${to}/${name}`) === "missing") files.copy(`${from}/${name}`, `${to}/${name}`);
    }
  }
}

/** An artifact elsewhere whose path holds the slug is copied to where the fork's later steps will look. */
function copyArtifacts({ project: { files } }: Driver, run: Run): void {
  for (const [path, entry] of Object.entries(run.state.steps)) {
    const place = findPlace(run, path);
    if (entry.status !== "done" || !entry.artifact || !place || !("artifact" in place.node)) continue;
    const wanted = [place.node.artifact ?? []].flat().flatMap((template) =>
      renderPaths(template, lookupAt(run, place))
    );
    for (const [index, from] of entry.artifact.entries()) {
      const to = wanted[index];
      if (!to || files.kind(to) !== "missing" || files.kind(from) !== "file") continue;
      files.copy(from, to);
      const { [from]: _, ...others } = entry.proof ?? {};
      entry.artifact[index] = to;
      entry.proof = { ...others, [to]: files.hash(to)! };
    }
  }
}
