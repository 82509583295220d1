/**
 * How a list was left: its search, filters and scroll. It lasts while the page is open.
 *
 * @module
 */
import { type RefCallback, useCallback, useState } from "react";

const states = new Map<string, unknown>();

/** State that outlives its component. The component must be keyed by whatever `key` depends on. */
export function useViewState<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(states.get(key) as T | undefined ?? initial);
  return [value, (next) => (states.set(key, next), setValue(next))];
}

/** A `ref` that scrolls its element to where it was. */
export function useKeptScroll(key: string): RefCallback<HTMLElement> {
  return useCallback((element) => {
    if (!element) return;
    element.scrollTop = Number(states.get(`scroll ${key}`) ?? 0);
    return () => void states.set(`scroll ${key}`, element.scrollTop);
  }, [key]);
}
