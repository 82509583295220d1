import { useState } from "react";

const kept = new Map<string | undefined, unknown>();

/** State that outlives its component while the page is open. Without a key, it is ordinary state. */
export function useKept<T>(key: string | undefined, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(kept.get(key) as T | undefined ?? initial);
  return [value, (next) => (key && kept.set(key, next), setValue(next))];
}
