/**
 * Many shared files as one. Each text that a person, an agent or a script gave stays plain, once, for reviewers and
 * for scanners of secrets. The plan and the engine's own notes, which are most of the bytes, are gzipped.
 *
 * @module
 */
import { gunzipSync, gzipSync, strFromU8, strToU8 } from "fflate";
import { isValues, type Json, mapValues, tryParseJson, type Values } from "../../base/json.ts";
import { JOURNAL_FORMAT } from "../change.ts";
import { REFERENCE, VALUE_FIELDS } from "./packing.ts";

const PLAIN_FIELDS = new Set([...VALUE_FIELDS, "reason", "input", "said", "text"]);

/** @param files In order, as `formatShared` wrote them. */
export function compact(files: Values[]): string {
  const records = files.flatMap((file) => file.records as Values[]);
  const planHashes = new Set(records.map(({ state }) => ((state as Values)?.workflow as Values)?.plan));
  const [plans, values]: Values[] = [{}, {}];
  for (const [hash, value] of files.flatMap((file) => Object.entries(file.values ?? {}))) {
    (planHashes.has(hash) ? plans : values)[hash] = value;
  }
  // Each text stands under the first name that it had, and leaves its index behind.
  const said: Values[] = [];
  const indexes = new Map<string, number>();
  const rest = replaceTexts({ records, values }, (text, name) => {
    if (!indexes.has(text)) indexes.set(text, said.push({ [name]: text }) - 1);
    return String(indexes.get(text));
  });
  const gzipped = gzipSync(strToU8(JSON.stringify({ plans, ...rest })), { level: 9, mtime: 0 });
  return `${JSON.stringify({ format: JOURNAL_FORMAT, said, gzip: btoa(strFromU8(gzipped, true)) })}\n`;
}

/** A shared file in its usual shape, whether or not it was compacted; `undefined` if it is garbled. */
export function expand(file: Json | undefined): Json | undefined {
  if (!isValues(file) || typeof file.gzip !== "string") return file;
  const { format, said, gzip } = file;
  try {
    const { plans, ...rest } = tryParseJson(strFromU8(gunzipSync(strToU8(atob(gzip), true)))) as Values;
    const { records, values } = replaceTexts(rest, (index) => {
      const [text] = Object.values((said as Values[])[Number(index)]);
      if (typeof text !== "string") throw new RangeError(index);
      return text;
    });
    return { format, records, values: { ...values as Values, ...plans as Values } };
  } catch {
    return undefined;
  }
}

/** Replaces each text in a file's values, and in the plain fields of its records. */
function replaceTexts({ records, values }: Values, replace: (text: string, name: string) => string): Values {
  const walk = (value: Json, name: string, isPlain: boolean): Json => {
    if (Array.isArray(value)) return value.map((item) => walk(item, name, isPlain));
    if (isValues(value)) {
      return mapValues(value, (item, key) => walk(item, key, isPlain || PLAIN_FIELDS.has(key)));
    }
    const isText = isPlain && typeof value === "string" && value && !value.startsWith(REFERENCE);
    return isText ? replace(value, name) : value;
  };
  return {
    records: walk(records, "", false),
    values: mapValues(values as Values, (value) => walk(value, "text", true)),
  };
}
