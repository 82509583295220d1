/**
 * What this browser remembers between visits. Nothing depends on it, so a full or forbidden store is ignored.
 *
 * @module
 */
import { useState } from "react";

/** The number is the format of what is stored. */
const PREFIX = "maestro.1.";

export function recall<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** All that is remembered under keys that start so. */
export function recallAll<T>(start: string): T[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.flatMap((key) => recall<T>(key.slice(PREFIX.length)) ?? []);
  } catch {
    return [];
  }
}

/** `undefined` forgets. */
export function remember(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // See above.
  }
}

export function useRemembered<T>(key: string, fallback: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall<T>(key) ?? fallback);
  return [value, (next) => (remember(key, next), setValue(next))];
}
