import { Driver } from "./driver.ts";

const LOOK_MS = 500;

/**
 * Does work that is no longer wanted once its run has ended, as when a person cancels it. The work is then stopped
 * through its signal, which is no error.
 *
 * @throws The reason of `outer`, when that is what stopped it.
 */
export async function untilRunEnds(
  { project, slug }: Driver,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const watcher = new Driver(project, slug);
  const stop = new AbortController();
  const relay = (): void => stop.abort(outer.reason);
  outer.addEventListener("abort", relay);
  let seen = watcher.ledger.version();
  const timer = setInterval(async () => {
    const before = seen;
    if ((seen = watcher.ledger.version()) === before) return;
    // A ledger that cannot be read is for the work's own report to complain of.
    if (await watcher.read(({ state }) => state.run.status !== "running").catch(() => false)) stop.abort();
  }, LOOK_MS);
  try {
    await work(stop.signal);
  } catch (error) {
    if (outer.aborted || !stop.signal.aborted) throw error;
  } finally {
    clearInterval(timer);
    outer.removeEventListener("abort", relay);
  }
}
