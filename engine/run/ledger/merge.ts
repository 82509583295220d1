/**
 * Joining two lines of one run that went on in different clones.
 *
 * A run is a tree of parts: scopes (`""`, `build[api]/`) and the steps in them. A part in which only one side did
 * work is taken from that side. Where both did, the parts inside it are looked at, if they can go on side by side.
 *
 * @module
 */
import { own } from "../../base/json.ts";
import type { ContainerNode, Plan } from "../../workflow/plan.ts";
import type { JournalRecord } from "../change.ts";
import type { Trace } from "../events.ts";
import { startReady } from "../flow/dag.ts";
import { resumeLanes } from "../flow/reset.ts";
import { unmask } from "../redact.ts";
import { Run } from "../run.ts";
import { findPlace, innerScope, locate, type Place } from "../scope.ts";
import { type GateDecision, isFinished, type RunStatus, type State, type StepEntry } from "../state.ts";
import type { World } from "../world.ts";

export interface Line {
  state: State;
  plan: Plan;
  /** Those that the other line lacks. */
  records: JournalRecord[];
  /** The tokens spent in `records`. */
  tokens: number;
}

export interface Merged {
  run: Run;
  trace: Trace[];
  /** The parts that both sides moved in ways that cannot both stand. */
  contested: string[];
}

/** Events that any clone may record by itself, and that decide nothing. */
const PASSIVE = new Set(
  ["note", "pause", "unpause", "resume", "refresh", "supply", "worktree", "child-started", "child-ended"],
);

/** What follows the side that the root is taken from. */
const OWN_STATUS = new Set(["status", "reason", "outputs", "cursors", "lost_proof", "first_serial"]);

/** Merges two lines, with `preferred` standing wherever they cannot both. */
export function mergeLines(preferred: Line, other: Line, world: World): Merged {
  const merge = new Merge(preferred, other, world);
  const run = merge.assemble();
  // Each side counted only its own lanes and steps, so together they may free more or finish the container.
  for (const path of merge.joined.reverse()) {
    const place = locate(run, path) as Place<ContainerNode>;
    if (run.entry(path)!.branches) resumeLanes(run, place);
    else if (place.node.type === "dag") {
      const scope = innerScope(run, place);
      run.edit(path).open = scope.graph.nodes.filter(({ id }) =>
        run.cursors.has(scope.prefix + id) || run.entry(scope.prefix + id)?.status === "running"
      ).length;
      startReady(run, scope, scope.graph.nodes);
    }
  }
  const trace = run.settle()?.trace ?? [];
  run.snapshot();
  return { run, trace, contested: merge.contested };
}

/** The parts that a record did work in; `""` when it bears on the whole run. */
export function partsWorkedIn({ event, state, change }: JournalRecord, line: Line, other: Line): string[] {
  const { type, step } = event;
  if (PASSIVE.has(type)) return [];
  if (type === "merge") return [event.contested ?? []].flat().map(String);
  if (type === "rebase" && line.state.workflow.plan === other.state.workflow.plan) return [];
  if (state) return type === "init" && state.parent && !event.force ? [] : [""];
  if (typeof step !== "string") {
    const forgotten = Object.entries(change?.steps ?? {}).flatMap(([path, patch]) => patch ? [] : [path]);
    return [event.steps ?? "", forgotten].flat().map(String);
  }
  if (own(line.state.steps, step)?.node_type === "builtin" && event.via === "engine") return [];
  // A person's answer about one failed lane.
  const lanes = Object.entries(change?.lanes?.[step] ?? {})
    .filter(([, { status, attempt }]) => status === "skipped" || (status === "running" && attempt));
  return lanes.length ? lanes.map(([id]) => `${step}[${id}]/`) : [step];
}

/** The parts around a step or scope, from the root down to itself. */
export function partsOf(path: string): string[] {
  const parts = [""];
  for (const { 0: end, index } of path.matchAll(/(?:\[[^\]]*\])?\//g)) {
    parts.push(path.slice(0, index), path.slice(0, index + end.length));
  }
  return parts.at(-1) === path ? parts : [...parts, path];
}

class Side {
  /** The parts that were themselves worked on. */
  readonly moved: Set<string>;
  /** For each part with work in it, the parts just inside it that have some. */
  readonly worked = new Map<string, Set<string>>();
  /** Grows as the engine moves a part along. */
  readonly progress = new Map<string, number>();
  readonly state: State;

  constructor(readonly line: Line, other: Line) {
    this.state = line.state;
    this.moved = new Set(line.records.flatMap((record) => partsWorkedIn(record, line, other)));
    for (const parts of Array.from(this.moved, partsOf)) {
      for (const [depth, part] of parts.entries()) {
        const inside = this.worked.get(part) ?? new Set();
        this.worked.set(part, depth + 1 < parts.length ? inside.add(parts[depth + 1]) : inside);
      }
    }
    for (const [path, entry] of Object.entries(this.state.steps)) {
      this.#count(path, 1 + entry.visits + Number(isFinished(entry)) + Number(Boolean(entry.replaced_by)));
      for (const [id, { status, run }] of Object.entries(entry.branches ?? {})) {
        this.#count(`${path}[${id}]/`, 1 + Number(status !== "running") + Number(Boolean(run)));
      }
    }
  }

  entry(path: string): StepEntry | undefined {
    return own(this.state.steps, path);
  }

  #count(path: string, amount: number): void {
    for (const part of partsOf(path)) this.progress.set(part, (this.progress.get(part) ?? 0) + amount);
  }
}

class Merge {
  readonly contested: string[] = [];
  /** The running containers that hold work of both sides, outermost first. */
  readonly joined: string[] = [];
  readonly #sides: [preferred: Side, other: Side];
  /** A part that is not listed comes from the same side as the part around it. */
  readonly #sources = new Map<string, Side>();
  readonly #preferredRun: Run;

  constructor(preferred: Line, other: Line, readonly world: World) {
    this.#sides = [new Side(preferred, other), new Side(other, preferred)];
    this.#preferredRun = new Run(preferred.plan, preferred.state, world);
    this.#choose("");
  }

  assemble(): Run {
    const base = this.#sourceOf("");
    const rest = this.#sides.find((side) => side !== base)!;
    const fromSources = <T>(field: (state: State) => Record<string, T> | undefined): Record<string, T> =>
      Object.fromEntries(
        [base, rest].flatMap((side) =>
          Object.entries(field(side.state) ?? {}).filter(([path]) => this.#sourceOf(path) === side)
        ),
      );
    const steps = fromSources(({ steps }) => steps);
    for (const path of this.joined) steps[path] = this.#joinedEntry(path);
    const cursors = [base, rest].flatMap((side) =>
      side.state.run.cursors.filter((path) => this.#sourceOf(path) === side && !this.joined.includes(path))
    ).concat(this.joined.filter((path) => steps[path].pending_ask));
    const secrets = { ...rest.state.local?.secrets, ...base.state.local?.secrets };
    const masked = rest.state.local?.masked ?? base.state.local?.masked;
    const notes = [...base.state.notes, ...rest.state.notes].map((note) =>
      [`${note.at} ${unmask(secrets, note.text)}`, note] as const
    );
    const state: State = {
      ...base.state,
      run: { ...mergeStatus(base.line, rest.line), cursors },
      frames: fromSources(({ frames }) => frames),
      steps,
      ...(base.state.kept && { kept: fromSources(({ kept }) => kept) }),
      gates: this.#decisions(base, rest),
      notes: [...new Map(notes).values()].sort(byTime),
      local: { secrets, masked },
    };
    return new Run(base.line.plan, state, this.world);
  }

  #choose(part: string): void {
    const [preferred, other] = this.#sides;
    const workers = this.#sides.filter(({ worked }) => worked.has(part));
    if (workers.length < 2) {
      const further = (other.progress.get(part) ?? 0) > (preferred.progress.get(part) ?? 0);
      this.#sources.set(part, workers[0] ?? (further ? other : preferred));
      return;
    }
    this.#sources.set(part, preferred);
    if (this.#isMoved(part)) this.contested.push(part);
    else if (part && !part.endsWith("/")) this.#chooseInContainer(part);
    else if (preferred.entry(part.slice(0, -1))?.node_type === "dag") this.#chooseInDag(part);
    else {
      // Steps that follow each other: both sides must have stayed inside the same container.
      const steps = new Set([...preferred.worked.get(part)!, ...other.worked.get(part)!]);
      const open = [...steps].find((step) => this.#canJoin(step));
      if (steps.size > 1 || !open) this.contested.push(part);
      if (open) this.#chooseInContainer(open);
    }
  }

  #chooseInContainer(path: string): void {
    const [mine, theirs] = this.#sides.map((side) => side.entry(path));
    if (!this.#canJoin(path) || theirs!.status !== "running") this.contested.push(path);
    if (!this.#canJoin(path)) return;
    this.joined.push(path);
    const lanes = Object.keys({ ...mine!.branches, ...theirs!.branches });
    for (const scope of mine!.branches ? lanes.map((id) => `${path}[${id}]/`) : [`${path}/`]) {
      this.#choose(scope);
    }
  }

  /** What the other side built on a result that does not stand goes with it. */
  #chooseInDag(prefix: string): void {
    const dag = findPlace(this.#preferredRun, prefix.slice(0, -1)) as Place<ContainerNode>;
    const { nodes } = innerScope(this.#preferredRun, dag).graph;
    const needs = new Map(nodes.map(({ id, needs = [] }) => [id, needs]));
    const undone = new Map<string, boolean>();
    const isUndone = (id: string): boolean => {
      if (!undone.has(id)) {
        const before = this.contested.length;
        const follows = needs.get(id)!.map(isUndone).includes(true);
        if (follows) this.contested.push(prefix + id);
        else this.#choose(prefix + id);
        undone.set(id, follows || this.contested.length > before);
      }
      return undone.get(id)!;
    };
    for (const { id } of nodes) isUndone(id);
  }

  /** Whether a container is open on the preferred side, and the other side has the same attempt of it. */
  #canJoin(path: string): boolean {
    const [mine, theirs] = this.#sides.map((side) => side.entry(path));
    return mine?.status === "running" && (theirs?.status === "running" || theirs?.status === "done") &&
      mine.visits === theirs.visits && mine.attempts === theirs.attempts &&
      (mine.token === theirs.token || JSON.stringify(mine.items) === JSON.stringify(theirs.items)) &&
      !this.#isMoved(path);
  }

  #isMoved(part: string): boolean {
    return this.#sides.some(({ moved }) => moved.has(part));
  }

  #sourceOf(path: string): Side {
    return this.#sources.get(partsOf(path).findLast((part) => this.#sources.has(part))!)!;
  }

  #joinedEntry(path: string): StepEntry {
    const entries = this.#sides.map((side) => side.entry(path)!);
    const { pending_ask: _, ...entry } = entries[0];
    if (!entry.branches) return entry;
    const ids = Object.keys({ ...entry.branches, ...entries[1].branches });
    const branches = Object.fromEntries(
      ids.map((id) => [id, this.#sourceOf(`${path}[${id}]/`).entry(path)!.branches![id]]),
    );
    const ask = entries.map(({ pending_ask }) => pending_ask)
      .find((ask) => ask && branches[ask.branch!]?.status === "asking");
    const started = Math.max(...entries.map(({ started = 0 }) => started));
    return { ...entry, branches, started, ...(ask && { pending_ask: ask }) };
  }

  /** A decision that only one side made stands if that side's step does. */
  #decisions(base: Side, rest: Side): GateDecision[] {
    const keyOf = ({ step, visit, option, at }: GateDecision): string => `${step} ${visit} ${option} ${at}`;
    const [inBase, inRest] = [base, rest].map(({ state }) => new Set(state.gates.map(keyOf)));
    const stands = (side: Side, { step }: GateDecision): boolean =>
      this.#sourceOf(step) === side || this.joined.includes(step);
    return [
      ...base.state.gates.filter((decision) => inRest.has(keyOf(decision)) || stands(base, decision)),
      ...rest.state.gates.filter((decision) => !inBase.has(keyOf(decision)) && stands(rest, decision)),
    ].sort(byTime);
  }
}

/** Tokens add up, and other counters take the larger value. Any other field that only the rest changed is theirs. */
function mergeStatus(base: Line, rest: Line): RunStatus {
  const [changedInBase, changedInRest] = [base, rest].map(({ records }) =>
    new Set(records.flatMap(({ change }) => Object.keys(change?.run ?? {})))
  );
  const status = new Map(Object.entries(base.state.run));
  const theirs = new Map(Object.entries(rest.state.run));
  for (const key of new Set([...changedInRest, ...theirs.keys()])) {
    const value = theirs.get(key);
    if (OWN_STATUS.has(key)) continue;
    if (typeof value === "number") status.set(key, Math.max(value, status.get(key) ?? 0));
    else if (changedInBase.has(key) || !(changedInRest.has(key) || value === true)) continue;
    else if (value === undefined) status.delete(key);
    else status.set(key, value);
  }
  if (rest.tokens) status.set("tokens", (base.state.run.tokens ?? 0) + rest.tokens);
  return Object.fromEntries(status) as RunStatus;
}

function byTime(a: { at: string }, b: { at: string }): number {
  return a.at < b.at ? -1 : Number(a.at > b.at);
}
