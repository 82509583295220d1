/**
 * Finds the few changes that lead from one value to another, so that only those are written to the text.
 *
 * @module
 */
import { isValues, type Json, type Values } from "../../engine/base/json.ts";
import type { DocumentPath } from "../../engine/workflow/problem.ts";

/** Each change's path holds in the document as the changes before it left it. */
export type ValueChange =
  | { kind: "replace"; path: DocumentPath; value: Json }
  | { kind: "remove"; path: DocumentPath }
  /** `path` is the map or list, and `key` is absent in a list. */
  | { kind: "insert"; path: DocumentPath; index: number; key?: string; value: Json }
  | { kind: "rename"; path: DocumentPath; key: string }
  | { kind: "swap"; path: DocumentPath; first: number; second: number };

/** For each object of a draft, the object it was copied from. It tells a moved item from a rewritten one. */
export type CopiedFrom = WeakMap<object, Json>;

export function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((x, i) => same(x, b[i]));
  if (!isValues(a) || !isValues(b)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((k) => Object.hasOwn(b, k) && same(a[k], b[k]));
}

/** A deep copy in which nothing is shared, not even what the text shares through an alias. */
export function unaliasedCopy(value: Json, origins: CopiedFrom): Json {
  if (value === null || typeof value !== "object") return value;
  const copy = Array.isArray(value)
    ? value.map((item) => unaliasedCopy(item, origins))
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unaliasedCopy(item, origins)]));
  origins.set(copy, value);
  return copy;
}

export function changesBetween(
  before: Json,
  after: Json,
  origins: CopiedFrom,
  path: DocumentPath = [],
): ValueChange[] {
  if (same(before, after)) return [];
  if (isValues(before) && isValues(after) && Object.keys(before).length && Object.keys(after).length) {
    return mapChanges(before, after, origins, path);
  }
  if (Array.isArray(before) && Array.isArray(after) && before.length && after.length) {
    return listChanges(before, after, origins, path);
  }
  return [{ kind: "replace", path, value: after }];
}

// In both kinds of collection, removals come last, so that it is never empty on the way.

function mapChanges(before: Values, after: Values, origins: CopiedFrom, path: DocumentPath): ValueChange[] {
  const changes: ValueChange[] = [];
  const keys = Object.keys(before);
  let index = 0;
  for (const [key, value] of Object.entries(after)) {
    if (Object.hasOwn(before, key)) {
      index = keys.indexOf(key);
      changes.push(...changesBetween(before[key], value, origins, [...path, key]));
    } else if (index < keys.length && !Object.hasOwn(after, keys[index])) {
      changes.push({ kind: "rename", path: [...path, keys[index]], key });
      changes.push(...changesBetween(before[keys[index]], value, origins, [...path, key]));
      keys[index] = key;
    } else {
      changes.push({ kind: "insert", path, index, key, value });
      keys.splice(index, 0, key);
    }
    index++;
  }
  for (const key of keys) {
    if (!Object.hasOwn(after, key)) changes.push({ kind: "remove", path: [...path, key] });
  }
  return changes;
}

function listChanges(before: Json[], after: Json[], origins: CopiedFrom, path: DocumentPath): ValueChange[] {
  const changes: ValueChange[] = [];
  const sources = matchItems(before, after, origins);
  const kept = new Set(sources);
  // The index in `before` of each item now in the text; -1 for a new one.
  const order = before.map((_, index) => index);
  let index = 0;
  after.forEach((value, position) => {
    const source = sources[position];
    if (source < 0) {
      changes.push({ kind: "insert", path, index, value });
      order.splice(index, 0, -1);
    } else {
      while (!kept.has(order[index])) index++;
      const found = order.indexOf(source);
      if (found !== index) {
        changes.push({ kind: "swap", path, first: index, second: found });
        [order[index], order[found]] = [source, order[index]];
      }
      changes.push(...changesBetween(before[source], value, origins, [...path, index]));
    }
    index++;
  });
  for (let last = order.length - 1; last >= 0; last--) {
    if (!kept.has(order[last])) changes.push({ kind: "remove", path: [...path, last] });
  }
  return changes;
}

/** For each item of `after`, its index in `before`, or -1: by origin, then by value, then by place. */
function matchItems(before: Json[], after: Json[], origins: CopiedFrom): number[] {
  const sources = after.map(() => -1);
  const free = new Set(before.keys());
  const tests: ((source: number, index: number) => boolean)[] = [
    (source, index) => origins.get(Object(after[index])) === before[source],
    (source, index) => source === index && same(before[source], after[index]),
    (source, index) => same(before[source], after[index]),
    (source, index) => source === index,
  ];
  for (const test of tests) {
    for (const index of after.keys()) {
      if (sources[index] >= 0) continue;
      sources[index] = [...free].find((source) => test(source, index)) ?? -1;
      free.delete(sources[index]);
    }
  }
  return sources;
}
