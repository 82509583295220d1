/**
 * What each document said when this person read it. It is theirs alone, so it stays in their browser.
 *
 * @module
 */
import type { State } from "../../../engine/run/state.ts";
import { recall, remember } from "../parts/remembered.ts";

interface Look {
  /** What it said when it was last read. */
  text: string;
  /** What it said at their last decision or else their first look, if that was something else. */
  before?: string;
}

function keyOf({ slug, created_at }: State, path: string): string {
  return `look.${slug}.${created_at}.${path}`;
}

export function lastRead(state: State, path: string): string | undefined {
  return recall<Look>(keyOf(state, path))?.text;
}

/** Notes that a text is being read, and gives the different one that changes count from, if any. */
export function lookAt(state: State, path: string, text: string): string | undefined {
  const last = recall<Look>(keyOf(state, path));
  const first = last?.before ?? last?.text;
  const before = first === text ? undefined : first;
  remember(keyOf(state, path), { text, before });
  return before;
}

/** After a decision, changes count from what was decided on. */
export function settleLooks(state: State, paths: string[]): void {
  for (const path of paths) {
    const last = recall<Look>(keyOf(state, path));
    if (last) remember(keyOf(state, path), { text: last.text });
  }
}
