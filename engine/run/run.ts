import { own } from "../base/json.ts";
import type { Plan } from "../workflow/plan.ts";
import { diff, type StateChange } from "./change.ts";
import type { Trace } from "./events.ts";
import type { Scope } from "./scope.ts";
import { worldFor } from "./secrets.ts";
import type { Frame, GateDecision, Lane, RunStatus, State, StepEntry } from "./state.ts";
import type { World } from "./world.ts";

/** How many attempts had started when a token was made; 0 for none. */
export function serialOf(token = ""): number {
  return Number(token.slice(1, -3));
}

/** What one event did. */
export interface Outcome {
  change: StateChange;
  trace: Trace[];
}

/**
 * A plan, a state and a world. The state is edited in place, through the methods here, which note each edit;
 * so an event costs what it touches, however large the run. Fields of an entry are replaced, never mutated.
 */
export class Run {
  /** Stands for `state.run.cursors`, which only `snapshot` brings up to date. */
  readonly cursors: Set<string>;
  /** Scopes already found, by path prefix. */
  readonly scopes: Map<string, Scope> = new Map();

  #status: RunStatus;
  #trace: Trace[] = [];
  #change: StateChange = {};
  #before = new Map<string, Partial<StepEntry> | undefined>();
  #lanes = new Map<string, Set<string>>();
  #dropped = new Set<string>();
  #added = new Set<string>();
  #agenda: (() => void)[] = [];
  #timed?: Set<string>;

  constructor(readonly plan: Plan, readonly state: State, public world: World) {
    this.world = worldFor(plan, world);
    this.cursors = new Set(state.run.cursors);
    this.#status = { ...state.run };
  }

  /** The state, complete and ready to store or copy. */
  snapshot(): State {
    this.#status.cursors = this.state.run.cursors = [...this.cursors];
    return this.state;
  }

  entry(path: string): Readonly<StepEntry> | undefined {
    return own(this.state.steps, path);
  }

  /** The entry of a step, made if need be, for changing. */
  edit(path: string): StepEntry {
    this.#touch(path);
    return own(this.state.steps, path) ??
      (this.state.steps[path] = { status: "pending", attempts: 0, visits: 0, outputs: {} });
  }

  /** Swaps a step's entry for another, or removes it. */
  replace(path: string, entry: StepEntry | undefined): void {
    this.#touch(path);
    if (entry) this.state.steps[path] = entry;
    else delete this.state.steps[path];
  }

  setLane(path: string, id: string, lane: Lane): void {
    this.edit(path).branches![id] = lane;
    this.#lanes.set(path, (this.#lanes.get(path) ?? new Set<string>()).add(id));
  }

  setFrame(path: string, frame: Frame | undefined): void {
    if (frame) this.state.frames[path] = frame;
    else if (own(this.state.frames, path)) delete this.state.frames[path];
    else return;
    (this.#change.frames ??= {})[path] = frame ?? null;
  }

  /** Gives up kept results: those that `which` picks, or all. */
  dropKept(which: string[] = Object.keys(this.state.kept ?? {})): void {
    for (const path of which) {
      delete this.state.kept![path];
      (this.#change.unkept ??= []).push(path);
    }
  }

  /** When each running container with a timeout fails. */
  deadlines(): [step: string, at: number][] {
    if (!this.state.run.timed) return [];
    this.#timed ??= new Set(Object.keys(this.state.steps));
    for (const path of this.#timed) {
      const entry = this.entry(path);
      if (entry?.status !== "running" || entry.deadline_ms === undefined) this.#timed.delete(path);
    }
    return Array.from(this.#timed, (path) => [path, this.entry(path)!.deadline_ms!]);
  }

  /** Starts the clock of a container that is running. */
  startClock(path: string, seconds: number): void {
    this.edit(path).deadline_ms = this.world.now() + seconds * 1000;
    this.state.run.timed = true;
    this.#timed?.add(path);
  }

  addCursor(path: string): void {
    if (this.cursors.has(path)) return;
    this.cursors.add(path);
    this.#added.add(path);
  }

  dropCursor(path: string): void {
    if (this.cursors.delete(path) && !this.#added.delete(path)) this.#dropped.add(path);
  }

  addDecision(decision: GateDecision): void {
    this.state.gates.push(decision);
    (this.#change.gates ??= []).push(decision);
  }

  addNote(note: State["notes"][number]): void {
    this.state.notes.push(note);
    (this.#change.notes ??= []).push(note);
  }

  tell(trace: Trace): void {
    this.#trace.push(trace);
  }

  /** A token that no other attempt of this run has had, and that another run or clone is unlikely to make. */
  newToken(): string {
    const serial = ++this.state.run.serial;
    let hash = 0x811c9dc5;
    for (const character of `${serial}${this.state.slug}${this.world.now()}`) {
      hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
    }
    return `t${serial}${(hash >>> 0).toString(36).padStart(3, "0").slice(-3)}`;
  }

  /** Queues a move. Moves run one after another, so a long chain of them never deepens the stack. */
  later(move: () => void): void {
    this.#agenda.push(move);
  }

  /** Whether any step has been edited since the last `settle`. */
  get touched(): boolean {
    return this.#before.size > 0;
  }

  /** Makes the queued moves, and hands over all that changed since the last call; nothing if nothing did. */
  settle(): Outcome | undefined {
    while (this.#agenda.length) for (const move of this.#agenda.splice(0)) move();

    const change = this.#change;
    for (const [path, before] of this.#before) {
      const after = this.entry(path);
      const patch = after ? diff<StepEntry>(before ?? {}, after) : before && null;
      if (patch !== undefined) (change.steps ??= {})[path] = patch;
      const lanes = this.#lanes.get(path);
      if (lanes && after?.branches && !patch?.branches) {
        (change.lanes ??= {})[path] = Object.fromEntries([...lanes].map((id) => [id, after.branches![id]]));
      }
    }
    const status = diff(this.#status, this.state.run);
    if (status) change.run = status;
    if (this.#dropped.size || this.#added.size) {
      change.cursors = { drop: [...this.#dropped], add: [...this.#added] };
    }

    const trace = this.#trace;
    this.#status = { ...this.state.run };
    this.#trace = [];
    this.#change = {};
    for (const notes of [this.#before, this.#lanes, this.#dropped, this.#added]) notes.clear();
    return Object.keys(change).length ? { change, trace } : undefined;
  }

  #touch(path: string): void {
    if (this.#before.has(path)) return;
    const entry = this.entry(path);
    this.#before.set(path, entry && { ...entry });
  }
}
