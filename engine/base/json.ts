/** Any value that JSON can hold. */
export type Json = null | boolean | number | string | Json[] | Values;

/** Named values: inputs, outputs, arguments. */
export interface Values {
  /** One value. */
  [name: string]: Json;
}

export function isValues(value: unknown): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a key that users chose, so that `constructor` is a name like any other. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Parses JSON; `undefined` when the text is something else. */
export function tryParseJson(text: string): Json | undefined {
  // A missing file is often read as empty, and throwing is slow.
  if (!text) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Parses what a step reported. A whole number too long for a double, such as an id, is kept as its digits. */
export function tryParseReported(text: string): Json | undefined {
  if (!/\d{16}/.test(text)) return tryParseJson(text);
  if (tryParseJson(text) === undefined) return undefined;
  const exact = text.replace(
    /"[^"\\]*(?:\\.[^"\\]*)*"|-?[\d.]+(?:e[+-]?\d+)?/gi,
    (token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
  return tryParseJson(exact);
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  // A copy has every key as its own, so assigning to `__proto__` is as safe as to any other.
  const mapped: Record<string, T | U> = { ...record };
  for (const key of Object.keys(record)) mapped[key] = change(record[key], key);
  return mapped as Record<string, U>;
}

/** Rebuilds a value with every string in it, at any depth, replaced. */
export function mapStrings(value: Json, change: (text: string) => Json): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  return isValues(value) ? mapValues(value, (item) => mapStrings(item, change)) : value;
}
