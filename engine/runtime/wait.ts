import { isAsk, type Served } from "../run/actions.ts";
import { frontierOf } from "../run/serve.ts";
import type { Driver, NextOptions } from "./driver.ts";
import { sleep } from "../host/sleep.ts";

/** Less than the two minutes that a harness gives a shell command. */
const DEFAULT_SECONDS = 100;
const POLL_MS = 50;

/** How long to wait. */
export interface WaitOptions extends NextOptions {
  /** The longest wait. @default 100 */
  seconds?: number;
  /** Ends the wait early. */
  signal?: AbortSignal;
}

/**
 * Serves the next action once it differs from the question or wait that the lead was last given, or when time
 * is up. An answer that came before this call ends it at once.
 */
export async function waitForMove(driver: Driver, options: WaitOptions = {}): Promise<Served> {
  const deadline = Date.now() + (options.seconds ?? DEFAULT_SECONDS) * 1000;
  const idleAt = await driver.read(() => driver.claims.idleAt);
  let todo: Served["todo"];
  for (let seen = idleAt;;) {
    const version = driver.ledger.version();
    const action = await driver.next(options.signal?.aborted ? { ...options, peek: true } : options);
    todo = action.todo ?? todo;
    const { seq, dueAt } = await driver.read((run) => ({ seq: run.state.seq, dueAt: frontierOf(run).dueAt }));
    const idle = isAsk(action) || action.action === "wait";
    if (!idle || seq !== (seen ??= seq) || Date.now() >= deadline || options.signal?.aborted) {
      return { ...action, ...(todo && { todo }) };
    }

    const ledgers = (await driver.children()).map(({ ledger }) => ledger);
    const versions = ledgers.map((ledger) => ledger.version());
    const moved = (): boolean =>
      driver.ledger.version() !== version ||
      ledgers.some((ledger, index) => ledger.version() !== versions[index]);
    const due = action.action === "wait" && action.due_in !== undefined
      ? Date.now() + action.due_in * 1000
      : dueAt;
    const until = Math.min(deadline, due ?? Infinity);
    const keepsWaiting = (): boolean => !moved() && Date.now() < until && !options.signal?.aborted;
    do await sleep(POLL_MS); while (keepsWaiting());
    // Whoever has stopped waiting would never start a worker that was claimed for them.
    if (options.signal?.aborted) return { ...action, ...(todo && { todo }) };
  }
}
