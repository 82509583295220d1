import { WINDOWS } from "./environment.ts";
import { sleep } from "./sleep.ts";

const TIDY_MS = 5000;
const SIGNALS: Deno.Signal[] = WINDOWS ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];

/** Runs `work` with a signal that Ctrl-C, a closed terminal or a polite kill aborts. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  for (const name of SIGNALS) Deno.addSignalListener(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) Deno.removeSignalListener(name, abort);
  }
}

/** For a process that an interrupt would simply end: it still ends, but `work` gets to tidy up first. */
export async function withCleanupOnInterrupt<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  let given: AbortSignal | undefined;
  try {
    return await interruptibly((signal) => work(given = signal));
  } finally {
    if (given?.aborted) {
      // Other work that is still tidying up absorbs this, and sends it again in its turn.
      Deno.kill(Deno.pid, "SIGTERM");
      await sleep(TIDY_MS);
    }
  }
}
