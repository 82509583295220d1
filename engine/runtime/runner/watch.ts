import type { Report } from "../../run/events.ts";
import { mask } from "../../run/redact.ts";
import { unlessMissing } from "../../store/disk.ts";
import { readJournalFrom } from "../../store/journal.ts";
import type { Driver, Session } from "../driver.ts";
import { catchUp } from "../offer.ts";
import { type Needs, needsOf } from "./needs.ts";
import type { Progress } from "./types.ts";

/** One run in the runner's care: the main one, or a child. */
export class WatchedRun {
  needs?: Needs;
  /** Whether the run may have moved since `needs` was taken. */
  stale = true;
  /** When the last look ended, and how long it took. */
  lookedAt = 0;
  lookMs = 0;
  /** Set when a child has ended, so that its result is fetched. */
  hasNews = false;
  /** The work in progress, by token. */
  readonly tasks = new Map<string, AbortController>();
  /** The agent steps that the runner has claimed and not reported, by token. */
  readonly claimed = new Map<string, string>();

  #version?: string;
  #journalRead: number;
  #unwritten?: { results: Report[]; written: Promise<unknown> };
  #endBatch!: () => void;
  readonly #batch: Promise<void>;

  constructor(readonly driver: Driver, readonly tell?: (progress: Progress) => void) {
    this.#journalRead = unlessMissing(() => Deno.statSync(driver.ledger.journalPath).size) ?? 0;
    this.#batch = driver.batch(() => new Promise<void>((resolve) => this.#endBatch = resolve));
  }

  /** Notices what other processes have done, and what has come due. */
  poll(): void {
    this.stale ||= this.driver.ledger.version() !== this.#version ||
      Date.now() >= (this.needs?.dueAt ?? Infinity);
  }

  async look(): Promise<Needs> {
    this.stale = false;
    const needs = await this.driver.transact(async (session) => {
      const started = performance.now();
      const { seq } = session.run.state;
      this.#tellTrace(session);
      const needs = needsOf(session.run, await catchUp(session));
      this.#version = session.run.state.seq === seq ? this.driver.ledger.version() : undefined;
      this.lookedAt = performance.now();
      this.lookMs = this.lookedAt - started;
      return needs;
    });
    // What the look itself wrote is no news.
    this.#version ??= this.driver.ledger.version();
    return this.needs = needs;
  }

  /** Results that arrive together share one write to the disk. */
  record(result: Report): Promise<unknown> {
    if (!this.#unwritten) {
      const results: Report[] = [];
      // The read waits its turn for the lock, and meanwhile more results gather.
      const written = this.driver.read(() => {}).finally(() => this.#unwritten = undefined)
        .then(() => this.driver.sendIfCurrent(results));
      this.#unwritten = { results, written };
    }
    this.#unwritten.results.push(result);
    return this.#unwritten.written;
  }

  /** Frees the agent steps that were cut short, and brings `state.yaml` up to date. */
  async close(): Promise<void> {
    try {
      await this.driver.transact(async (session) => {
        const claimed = [...this.claimed].filter(([token, step]) =>
          session.run.cursors.has(step) && session.run.entry(step)!.token === token
        );
        if (claimed.length) await session.apply({ type: "resume", claimed: claimed.map(([, step]) => step) });
        this.#tellTrace(session);
      }, { allowEdited: true });
    } finally {
      this.#endBatch();
      await this.#batch;
    }
  }

  /** The journal shows every move, whoever made it. The lock must be held, so that its lines are whole. */
  #tellTrace({ run }: Session): void {
    if (!this.tell) return;
    const { ledger, slug } = this.driver;
    const { records, end } = readJournalFrom(ledger, this.#journalRead);
    this.#journalRead = end;
    for (const { trace = [] } of records) {
      for (const fact of mask(run.state.local?.secrets, trace)) this.tell({ ...fact, slug });
    }
  }
}
