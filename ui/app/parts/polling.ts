import { useEffect, useRef, useState } from "react";
import { describeForPage } from "../../wording.ts";

export interface Polled<T> {
  value?: T;
  /** Why the last look failed. The value before it stays. */
  failure?: string;
  /** Looks again at once. */
  again(): void;
}

/**
 * Keeps a value fresh. `look` gets the last value, and gives the same one back when nothing has changed. It
 * starts afresh when `subject` changes, and looks less often while the tab is hidden.
 */
export function usePolled<T>(subject: unknown, everyMs: number, look: (last?: T) => Promise<T>): Polled<T> {
  const [seen, setSeen] = useState<{ subject?: unknown; value?: T; failure?: string }>({});
  const wake = useRef(() => {});
  const latest = useRef(look);
  latest.current = look;
  useEffect(() => {
    const stop = new AbortController();
    document.addEventListener("visibilitychange", () => wake.current(), { signal: stop.signal });
    (async () => {
      let value: T | undefined;
      while (!stop.signal.aborted) {
        const woken = new Promise<void>((resume) => wake.current = resume);
        let failure: string | undefined;
        await latest.current(value).then((next) => value = next, (error) => failure = describeForPage(error));
        if (stop.signal.aborted) return;
        const next = { subject, value, failure };
        setSeen((last) =>
          last.subject === subject && last.value === next.value && last.failure === failure ? last : next
        );
        await Promise.race([
          woken,
          new Promise((resume) => setTimeout(resume, document.hidden ? everyMs * 5 : everyMs)),
        ]);
      }
    })();
    return () => stop.abort();
  }, [subject, everyMs]);
  return { ...seen.subject === subject && seen, again: () => wake.current() };
}

/** For `look`: the last value when the new one says the same, so that nothing is drawn again. */
export function unlessSame<T>(last: T | undefined, next: T): T {
  return JSON.stringify(last) === JSON.stringify(next) ? last! : next;
}
