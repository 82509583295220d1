/**
 * What a person has typed and not yet saved or sent: answers, comments, edits, a walk. It outlasts a reload, and
 * a launch on another port. Each change goes to this browser's store at once, and stays there until the server
 * has it. Values must be JSON.
 *
 * @module
 */
import { create } from "zustand";
import { own } from "../../../engine/base/json.ts";
import type { Kept } from "../../protocol.ts";
import type { KeptStore } from "../hosts/host.ts";
import { recallAll, remember } from "./remembered.ts";

const BETWEEN_SENDS_MS = 150;
const RETRY_MS = 1500;

const useEntries = create<Record<string, Kept>>(() => ({}));
const outbox = new Map<string, Kept>();
/** Unknown until what was kept earlier is back. The offline page has no `store`. */
let home: { project: string; store?: KeptStore } | undefined;
let sending = false;

export function kept<T>(key: string): T | undefined {
  return own(useEntries.getState(), key)?.value as T | undefined;
}

/** `undefined` forgets. */
export function keep(key: string, value: unknown): void {
  const { at = 0, value: before } = own(useEntries.getState(), key) ?? {};
  if (value === undefined && before === undefined) return;
  post(value === undefined ? { key, at } : { key, at: Math.max(Date.now(), at + 1), value });
}

/** `initial` must be the same object each time. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const value = useEntries((entries) => own(entries, key)?.value as T | undefined);
  return [value ?? initial, (next) => keep(key, next)];
}

/** All that is kept under keys that start so, by the rest of its key. */
export function keptUnder<T>(start: string, entries = useEntries.getState()): [string, T][] {
  return Object.values(entries).filter(({ key, value }) => key.startsWith(start) && value !== undefined)
    .map(({ key, value }) => [key.slice(start.length), value as T]);
}

export function useKeptUnder<T>(start: string): [string, T][] {
  return keptUnder(start, useEntries());
}

/** Brings back what earlier visits kept, as soon as the server can be reached. */
export async function restoreKept(store?: KeptStore): Promise<void> {
  const list = store ? await store.list().catch(() => {}) : { project: location.pathname, entries: [] };
  if (!list) return pause(RETRY_MS).then(() => restoreKept(store));
  const typedMeanwhile = [...outbox.values()];
  home = { project: list.project, store };
  useEntries.setState(Object.fromEntries(list.entries.map((entry) => [entry.key, entry])));
  for (const entry of [...recallAll<Kept>(browserKey("")), ...typedMeanwhile]) {
    if (entry.at >= (own(useEntries.getState(), entry.key)?.at ?? 0)) post(entry);
    else remember(browserKey(entry.key), undefined);
  }
}

function browserKey(key: string): string {
  return `kept.${home!.project} ${key}`;
}

function post(entry: Kept): void {
  useEntries.setState({ [entry.key]: entry });
  outbox.set(entry.key, entry);
  if (!home) return;
  remember(browserKey(entry.key), home.store || entry.value !== undefined ? entry : undefined);
  if (home.store && !sending) send(home.project, home.store);
}

async function send(project: string, store: KeptStore): Promise<void> {
  sending = true;
  while (outbox.size) {
    const entries = [...outbox.values()];
    const stored = await store.store({ project, entries }).then(() => true, () => false);
    for (const entry of stored ? entries : []) {
      if (outbox.get(entry.key) !== entry) continue;
      outbox.delete(entry.key);
      remember(browserKey(entry.key), undefined);
    }
    await pause(stored ? BETWEEN_SENDS_MS : RETRY_MS);
  }
  sending = false;
}

function pause(ms: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, ms));
}
