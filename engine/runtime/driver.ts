/**
 * The one loop behind every interface: lock, load, apply, save, serve.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import type { Plan } from "../workflow/plan.ts";
import type { AgentAction, AskAction, Served } from "../run/actions.ts";
import type { JournalRecord } from "../run/change.ts";
import type { Completed, Exited, Report, RunEvent, Trace } from "../run/events.ts";
import { liveChildren } from "../run/flow/lanes.ts";
import { judge } from "../run/tasks/results.ts";
import { mask } from "../run/redact.ts";
import { Run } from "../run/run.ts";
import { worldFor } from "../run/secrets.ts";
import { questionsOf } from "../run/serve.ts";
import { Claims } from "../store/claims.ts";
import { Ledger } from "../store/ledger.ts";
import type { Project } from "../store/project.ts";
import { worldOf } from "../store/world.ts";
import { editedFiles, lostPlanError, refuseEdited } from "./frozen_plan.ts";
import { type Access, loadRun, needsMending } from "./load.ts";
import { catchUp, type NextOptions } from "./offer.ts";
import { applyInBatch, type BatchRow, claimAgents, serveNext } from "./serving.ts";
import { Session } from "./session.ts";

export type { NextOptions, Session };

export interface TransactOptions {
  /** Go ahead though a workflow file has been edited since the run took it up. */
  allowEdited?: boolean;
  /** Stands in for the plan if that is lost, for a caller that is about to replace it. */
  sparePlan?: (file: string) => Plan;
}

/** How far `state.yaml` and the shared ledger may fall behind the journal during a batch. */
const SNAPSHOT_INTERVAL_MS = 2_000;
/** The same in characters. What is shared at once becomes one file, which is in memory several times over. */
const MAX_UNPUBLISHED_SIZE = 4_000_000;

/**
 * Drives one run. It keeps the run in memory between calls, and reloads when another process has moved it.
 *
 * @internal
 */
export class Driver {
  readonly ledger: Ledger;
  readonly claims: Claims;
  #held?: { run: Run; version: string | undefined };
  #batches = 0;
  #snapshotDue?: number;

  /** @throws {MaestroError} If the slug cannot name a run. */
  constructor(readonly project: Project, readonly slug: string) {
    this.ledger = new Ledger(project, slug);
    this.claims = new Claims(this.ledger);
  }

  /** Whether the run has been started. A damaged one is an error, never "no". */
  exists(): boolean {
    return this.ledger.exists();
  }

  /** Serves the next action, claiming any workers in it. */
  next(options: NextOptions = {}): Promise<Served> {
    return serveNext(this, options);
  }

  /** Records a report, then serves the next action. */
  async report(event: RunEvent, options: NextOptions = {}): Promise<Served> {
    let repeat = false;
    const served = await serveNext(this, options, async (session) => {
      repeat = !await session.apply(event) && "token" in event;
    });
    return repeat ? { ...served, repeat } : served;
  }

  /** Records each report on its own merits, then serves the next action with how each one fared. */
  async reportAll(reports: Report[], options: NextOptions = {}): Promise<Served> {
    const batch: BatchRow[] = [];
    const served = await serveNext(this, options, async (session) => {
      for (const report of reports) batch.push(await applyInBatch(session, report));
    });
    return { ...served, batch };
  }

  /** Records an event and serves nothing, so it claims no work; false when it changed nothing. */
  async send(event: RunEvent): Promise<boolean> {
    const harmless = event.type === "note" || event.type === "pause";
    return Boolean(await this.transact((session) => session.apply(event), { allowEdited: harmless }));
  }

  /** Records the results of work done without the lock, dropping any whose step has moved on meanwhile. */
  sendIfCurrent(events: RunEvent[]): Promise<boolean> {
    return this.transact(async (session) => {
      let moved = false;
      for (const event of events) {
        try {
          if (await session.apply(event)) moved = true;
        } catch (error) {
          if (!session.survives(error)) throw error;
        }
      }
      return moved;
    }, { allowEdited: true });
  }

  /**
   * Says what is wrong with a result. It records nothing, so a worker in a read-only sandbox can ask.
   *
   * @throws {MaestroError} If it would be refused outright.
   */
  check(event: Completed | Exited): Promise<string[]> {
    return this.#inspect((session) => {
      const { failure } = judge(session.run, event);
      return failure ? [failure] : session.check(event);
    }, {});
  }

  /** All that is waiting for a person. It claims nothing. */
  questions(): Promise<AskAction[]> {
    return this.transact(async (session) => questionsOf(session.run, await catchUp(session)));
  }

  /** Claims up to `maxWorkers` ready agent steps, lead steps among them, for a caller that runs agents itself. */
  claimAgents(maxWorkers: number): Promise<AgentAction[]> {
    return claimAgents(this, maxWorkers);
  }

  /** Looks at the run, even after an edit or on a read-only disk. `look` must change nothing. */
  async read<T>(look: (run: Run) => T): Promise<T> {
    // No session is under way while a run is held, and no other process has moved it.
    if (this.#held && this.#held.version === this.ledger.version() && this.#snapshotDue === undefined) {
      this.claims.load();
      return look(this.#held.run);
    }
    return await this.#inspect((session) => look(session.run), { allowEdited: true });
  }

  /** Runs `work`, which records nothing, under the lock if that can be written and else without. */
  async #inspect<T>(work: (session: Session) => T | Promise<T>, options: TransactOptions): Promise<T> {
    let locked = false;
    try {
      return await this.#locked(() => {
        locked = true;
        return this.#session(work, options, "read");
      });
    } catch (error) {
      if (locked || !(error instanceof MaestroError) || !error.cause) throw error;
      this.claims.load();
      return await work(new Session(await this.#load(options, "look"), this.ledger, this.claims));
    }
  }

  /** The workflow files that no longer say what the run took up. */
  editedFiles(plan: Plan): string[] {
    return editedFiles(this.ledger, plan);
  }

  /** Every record since the run was first started, with its secrets masked. */
  async journal(): Promise<JournalRecord[]> {
    const { historyIn } = await import("./recovery.ts");
    return this.read(({ state }) =>
      historyIn(this.ledger, state).map(({ secrets: _, ...record }) => mask(state.local?.secrets, record))
    );
  }

  /** Runs `work` under the lock. What it applies is durable when this returns, and discarded if it throws. */
  async transact<T>(work: (session: Session) => T | Promise<T>, options: TransactOptions = {}): Promise<T> {
    let dropped: string[] = [];
    const result = await this.#locked(() =>
      this.#session(
        async (session) => {
          const before = liveChildren(session.run);
          const result = await work(session);
          const after = new Set(before.length ? liveChildren(session.run) : []);
          dropped = before.filter((slug) => !after.has(slug));
          return result;
        },
        options,
        "drive",
      )
    );
    for (const child of this.#driversOf(dropped)) await child.sendIfCurrent([{ type: "abandon" }]);
    return result;
  }

  /** The drivers of the child runs that this one is waiting for. */
  async children(): Promise<Driver[]> {
    return this.#driversOf(await this.read(liveChildren));
  }

  #driversOf(slugs: string[]): Driver[] {
    return slugs.map((slug) => new Driver(this.project, slug)).filter((child) => child.ledger.version());
  }

  /** Starts the run from what `make` gives; false, without calling it, when there is one already. */
  create(
    event: JournalRecord["event"],
    make: () => Promise<{ run: Run; trace?: Trace[] }>,
  ): Promise<boolean> {
    return this.ledger.locked(async () => {
      if (this.ledger.version()) return false;
      const { run, trace } = await make();
      run.state.seq = 0;
      delete run.state.head;
      this.ledger.holdsPlan = false;
      this.ledger.takeUp({ shared: "" }, [], []);
      this.claims.clear();
      const session = new Session(run, this.ledger, this.claims);
      await session.replaceRun(run, event, trace);
      this.#save(session);
      return true;
    });
  }

  /** Runs many transactions, writing `state.yaml` now and then and at the end rather than after each. */
  async batch<T>(work: () => Promise<T>): Promise<T> {
    this.#batches++;
    try {
      return await work();
    } finally {
      if (--this.#batches === 0 && this.#snapshotDue !== undefined) await this.read(() => {});
    }
  }

  #locked<T>(work: () => Promise<T>): Promise<T> {
    return this.exists() ? this.ledger.locked(work) : Promise.reject(this.ledger.missing());
  }

  async #session<T>(
    work: (session: Session) => T | Promise<T>,
    options: TransactOptions,
    access: Access,
  ): Promise<T> {
    const run = await this.#load(options, access);
    this.claims.load();
    const session = new Session(run, this.ledger, this.claims);
    // Whatever was half applied when something threw must not be used again.
    this.#held = undefined;
    const result = await work(session);
    if (this.#save(session) && session.run.state.run.status !== "running" && !session.run.state.parent) {
      await (await import("./compact_shared.ts")).compactShared(this.ledger, session.run);
    }
    return result;
  }

  async #load({ allowEdited, sparePlan }: TransactOptions, access: Access): Promise<Run> {
    const config = await this.project.config();
    const fresh = this.#held === undefined || this.#held.version !== this.ledger.version() ||
      (access === "drive" && needsMending(this.ledger, this.#held.run.state, this.#held.run.cursors));
    let run = this.#held?.run;
    if (fresh || !run) {
      const { state, plan = sparePlan?.(state.workflow.file) } = await loadRun(this.ledger, access);
      if (!plan) throw lostPlanError(this.ledger);
      run = new Run(plan, state, worldOf(this.ledger, state, config));
      this.#snapshotDue = undefined;
    }
    run.world = worldFor(run.plan, worldOf(this.ledger, run.state, config));
    if (run.plan.globs) await this.project.files.enableGlobs();
    if (!allowEdited && (fresh || !this.#batches)) await refuseEdited(this.ledger, run.plan);
    return run;
  }

  /** Says whether it shared anything. */
  #save(session: Session): boolean {
    const { run } = session;
    const now = Date.now();
    const recorded = session.commit();
    if (recorded) this.#snapshotDue ??= now + SNAPSHOT_INTERVAL_MS;
    const deferred = (session.continues || this.#batches > 0) && now < this.#snapshotDue! &&
      this.ledger.unpublishedSize < MAX_UNPUBLISHED_SIZE;
    const shares = this.#snapshotDue !== undefined && !deferred;
    if (shares) {
      this.ledger.publish(run.plan, run.snapshot());
      this.#snapshotDue = undefined;
    }
    // Last, so that as little as can be lies between claiming a step and handing it over.
    try {
      this.claims.save(run);
    } catch (cause) {
      if (!recorded || !(cause instanceof MaestroError)) throw cause;
      const advice = `The report is recorded. Free some space, then run "maestro next --slug ${this.slug}"`;
      throw new MaestroError("setup", cause.message, advice, { cause });
    }
    if (this.ledger.holdsPlan) this.#held = { run, version: this.ledger.knownVersion() };
    return shares;
  }
}
