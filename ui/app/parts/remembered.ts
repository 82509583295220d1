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

export function remember(key: string, value: unknown): void {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // See above.
  }
}

export function useRemembered<T>(key: string, fallback: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall<T>(key) ?? fallback);
  return [value, (next) => (remember(key, next), setValue(next))];
}
