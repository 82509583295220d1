/**
 * Driving a run, and its child runs, as far as they go without a lead.
 *
 * @module
 */
import { join } from "pathe";
import { describeError } from "../../base/errors.ts";
import type { AgentAction, AskAction } from "../../run/actions.ts";
import { isRefusal } from "../../run/address.ts";
import { limit } from "../../run/settings.ts";
import { Driver } from "../driver.ts";
import { sleep } from "../../host/sleep.ts";
import { runAutomaticSteps } from "../automatic_steps.ts";
import { type Attempt, runAttempt } from "../exec.ts";
import type { AgentResult, Ending, RunnerOptions } from "./types.ts";
import { WatchedRun } from "./watch.ts";

export type * from "./types.ts";

const DEFAULT_AGENTS_AT_ONCE = 4;
/** How soon an answer, a pause or a reset from another process is noticed. */
const POLL_MS = 200;
/** While scripts are queueing, a run is left alone for this many times as long as the last look at it took. */
const REST_FACTOR = 20;
/** The key of the one task that has no token. */
const CHORES = "chores";

/**
 * Runs scripts and built-ins, each the moment it is due, and hands agent steps and questions to the callbacks.
 * Returns when the run has ended, or nothing is left that it can do.
 *
 * @throws {MaestroError} If the ledger cannot be used, as when the workflow is edited.
 */
export async function driveRun(driver: Driver, options: RunnerOptions = {}): Promise<Ending> {
  const config = await driver.project.config();
  await driver.transact(() => {});
  const deadline = Date.now() + limit(config, "run_seconds") * 1000;
  const ending = await new Runner(driver, options, Math.ceil(limit(config, "concurrency")), deadline).drive();
  if (ending.status !== "failed") return ending;
  const { describeWorktreesLeft } = await import("../worktrees.ts");
  return { ...ending, reason: ending.reason + await describeWorktreesLeft(driver) };
}

class Runner {
  readonly #main: WatchedRun;
  /** Every live run, with the one that waits for it. */
  readonly #watches = new Map<string, { watch: WatchedRun; parent?: WatchedRun }>();
  readonly #all: WatchedRun[] = [];
  readonly #running = new Set<Promise<void>>();
  /** Scripts that wait for one of the `slots`. */
  readonly #queue = new Set<() => void>();
  readonly #asked = new Set<string>();
  #agents = 0;
  #asking: "no" | "now" | "declined" = "no";
  #failure?: { error: unknown };
  #wake = (): void => {};

  constructor(
    driver: Driver,
    readonly options: RunnerOptions,
    private slots: number,
    readonly deadline: number,
  ) {
    this.#main = this.#adopt(driver);
  }

  async drive(): Promise<Ending> {
    const wake = (): void => this.#wake();
    this.options.signal?.addEventListener("abort", wake);
    try {
      return await this.#loop();
    } finally {
      this.options.signal?.removeEventListener("abort", wake);
      for (const { tasks } of this.#all) for (const task of tasks.values()) task.abort();
      await Promise.all(this.#running);
      await Promise.all(this.#all.map((watch) => watch.close()));
    }
  }

  async #loop(): Promise<Ending> {
    for (let polledAt = Date.now();;) {
      if (this.#failure) throw this.#failure.error;
      if (this.options.signal?.aborted) return { status: "interrupted" };
      for (const { watch } of this.#watches.values()) if (this.#wantsLook(watch)) await this.#advance(watch);
      if (this.#main.needs!.ending) return this.#main.needs!.ending;
      if (Date.now() >= this.deadline) return { status: "out-of-time" };

      const watches = Array.from(this.#watches.values(), ({ watch }) => watch);
      const idle = !this.#running.size && !watches.some(({ needs }) => needs?.backingOff);
      const dueAt = watches.reduce(
        (first, { needs }) => Math.min(first, needs?.dueAt ?? first),
        polledAt + POLL_MS,
      );
      if (idle || Date.now() >= dueAt) { for (const watch of watches) watch.poll(); }
      if (Date.now() >= dueAt) {
        polledAt = Date.now();
        // A chain of built-ins never waits for anything, and would keep signals and timers out.
        await sleep(0);
      }
      const stopping = this.#failure || this.options.signal?.aborted;
      if (stopping || watches.some((watch) => this.#wantsLook(watch))) continue;
      if (idle) return { status: "parked", waiting: watches.flatMap(({ needs }) => needs!.obstacles) };
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.max(0, dueAt - Date.now()));
        this.#wake = () => resolve(clearTimeout(timer));
      });
    }
  }

  /** A look costs as much as there are open steps, so one after every script would take quadratic time. */
  #wantsLook({ stale, lookedAt, lookMs }: WatchedRun): boolean {
    return stale && (!this.#queue.size || performance.now() - lookedAt > lookMs * REST_FACTOR);
  }

  /** Stops the work that a run no longer wants, and starts what it does. */
  async #advance(watch: WatchedRun): Promise<void> {
    const earlier = watch.needs?.children ?? [];
    const needs = await watch.look();
    for (const [token, task] of watch.tasks) if (token !== CHORES && !needs.open.has(token)) task.abort();
    const children = new Set(needs.children);
    for (const slug of earlier) if (!children.has(slug)) this.#release(slug);
    if (needs.ending) {
      const { parent } = this.#watches.get(watch.driver.slug)!;
      if (parent) parent.stale = parent.hasNews = true;
      return;
    }
    for (const slug of children) {
      if (this.#watches.has(slug)) continue;
      const child = new Driver(watch.driver.project, slug);
      if (child.exists()) this.#adopt(child, watch);
      else watch.hasNews = true;
    }

    if ((needs.chores || watch.hasNews) && !watch.tasks.has(CHORES)) {
      watch.hasNews = false;
      this.#start(watch, CHORES, () => runAutomaticSteps(watch.driver, [], false));
    }
    for (const attempt of needs.attempts) {
      if (!watch.tasks.has(attempt.token)) {
        this.#start(watch, attempt.token, (signal) => this.#script(watch, attempt, signal));
      }
    }
    const room = (this.options.agentsAtOnce ?? DEFAULT_AGENTS_AT_ONCE) - this.#agents;
    if (needs.agents && this.options.agent && room > 0) {
      for (const action of await watch.driver.claimAgents(room)) {
        this.#start(watch, action.token, (signal) => this.#agent(watch, action, signal));
      }
      // Claims bring deadlines, and a worktree that could not be made has failed its step.
      watch.stale = true;
    }
    const question = needs.questions.find(({ token }) => !this.#asked.has(`${watch.driver.slug} ${token}`));
    if (question && this.options.ask && this.#asking === "no") {
      this.#start(watch, question.token, (signal) => this.#ask(watch, question, signal));
    }
  }

  #adopt(driver: Driver, parent?: WatchedRun): WatchedRun {
    const watch = new WatchedRun(driver, this.options.onProgress);
    this.#watches.set(driver.slug, { watch, parent });
    this.#all.push(watch);
    return watch;
  }

  /** Lets go of a child run that nothing waits for any more. */
  #release(slug: string): void {
    const watch = this.#watches.get(slug)?.watch;
    this.#watches.delete(slug);
    for (const task of watch?.tasks.values() ?? []) task.abort();
    for (const child of watch?.needs?.children ?? []) this.#release(child);
  }

  #start(watch: WatchedRun, key: string, work: (signal: AbortSignal) => Promise<unknown>): void {
    const task = new AbortController();
    watch.tasks.set(key, task);
    const running: Promise<void> = work(task.signal).catch((error) => {
      if (!task.signal.aborted) this.#failure ??= { error };
    }).then(() => {
      this.#running.delete(running);
      watch.tasks.delete(key);
      watch.stale = true;
      this.#wake();
    });
    this.#running.add(running);
  }

  async #script(watch: WatchedRun, attempt: Attempt, signal: AbortSignal): Promise<void> {
    if (this.slots > 0) this.slots--;
    else await new Promise<void>((resolve) => this.#queue.add(resolve));
    const subject = { slug: watch.driver.slug, step: attempt.step };
    try {
      signal.throwIfAborted();
      await runAttempt(watch.driver, attempt, {
        signal,
        onStart: () => watch.tell?.({ kind: "started", ...subject }),
        record: (result) => {
          const log = result.type === "exit" && result.exitCode ? result.log : undefined;
          watch.tell?.({ kind: "stopped", ...subject, log });
          return watch.record(result);
        },
      });
    } finally {
      const [next] = this.#queue;
      if (this.#queue.delete(next)) next();
      else this.slots++;
    }
  }

  async #agent(watch: WatchedRun, action: AgentAction, signal: AbortSignal): Promise<void> {
    const { driver, driver: { slug, project } } = watch;
    const { step, token } = action;
    this.#agents++;
    watch.claimed.set(token, step);
    try {
      const worktree = await driver.read((run) => run.entry(step)?.worktree);
      const folder = worktree ? join(project.root, worktree.path) : project.root;
      watch.tell?.({ kind: "started", slug, step });
      const result = await Promise.resolve().then(() => this.options.agent!(action, { slug, folder, signal }))
        .catch((error): AgentResult => ({ fail: describeError(error) }));
      signal.throwIfAborted();
      watch.tell?.({ kind: "stopped", slug, step });
      await recordAgent(driver, action, result);
      watch.claimed.delete(token);
    } finally {
      this.#agents--;
      for (const { watch } of this.#watches.values()) watch.stale ||= watch.needs?.agents === true;
    }
  }

  async #ask(watch: WatchedRun, question: AskAction, signal: AbortSignal): Promise<void> {
    const { slug } = watch.driver;
    this.#asking = "now";
    this.#asked.add(`${slug} ${question.token}`);
    const answer = await Promise.resolve().then(() => this.options.ask!(question, { slug, signal }))
      .catch((error) => signal.aborted ? undefined : Promise.reject(error));
    try {
      const late = answer && !await watch.driver.send({ token: question.token, ...answer });
      const reason = "It was already answered, and that answer stands";
      if (late) watch.tell?.({ kind: "refused", slug, step: question.step, reason });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      watch.tell?.({ kind: "refused", slug, step: question.step, reason: error.message });
    }
    this.#asking = answer || signal.aborted ? "no" : "declined";
    for (const { watch } of this.#watches.values()) watch.stale ||= Boolean(watch.needs?.questions.length);
  }
}

/** The agent has gone and cannot repair a refused result, so the reason goes to the next attempt. */
async function recordAgent(driver: Driver, { step, token }: AgentAction, result: AgentResult): Promise<void> {
  const report = { step, token, via: result.via ?? "engine", telemetry: result.telemetry };
  const remark = result.remark ? `; ${result.remark}` : "";
  const fail = (reason: string, final?: boolean): Promise<boolean> =>
    driver.sendIfCurrent([{ type: "fail", ...report, reason: reason + remark, final }]);
  if ("fail" in result) return void await fail(result.fail, result.final);
  try {
    const event = { type: "complete", ...report, outputs: result.outputs } as const;
    await driver.transact((session) => session.apply(event), { allowEdited: true });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    await fail(error.message);
  }
}
