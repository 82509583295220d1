/** A timer with a longer delay fires at once. */
const LONGEST_MS = 2 ** 31 - 1;

/**
 * Calls `act` after a delay, unless the function that it gives is called first. The first `setTimeout` of a
 * process loads Node's timers, which takes as long as the rest of a call.
 */
export function setDeadline(ms: number, act: () => void): () => void {
  const signal = AbortSignal.timeout(Math.min(Math.ceil(ms), LONGEST_MS));
  signal.addEventListener("abort", act);
  // A listener that stayed would keep the process alive until the deadline.
  return () => signal.removeEventListener("abort", act);
}
