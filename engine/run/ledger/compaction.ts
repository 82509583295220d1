/**
 * Many shared files as one. What people, agents and scripts said stays plain text, for reviewers and for scanners of
 * secrets. The plan and the engine's own notes, which are most of the bytes, are gzipped.
 *
 * @module
 */
import { gunzipSync, gzipSync, strFromU8, strToU8 } from "fflate";
import { isValues, type Json, mapValues, tryParseJson, type Values } from "../../base/json.ts";
import { JOURNAL_FORMAT } from "../change.ts";
import { REFERENCE, VALUE_FIELDS } from "./packing.ts";

const PLAIN_FIELDS = new Set([...VALUE_FIELDS, "reason", "input", "said", "text"]);

/** Stands where a value was taken out, and holds its index. */
const TAKEN = "$said";

/** @param files In order, as `formatShared` wrote them. */
export function compact(files: Values[]): string {
  const said: Json[] = [];
  const indexes = new Map<string, number>();
  const take = (value: Json, key = ""): Json => {
    if (PLAIN_FIELDS.has(key) || key === TAKEN) {
      const text = JSON.stringify(value);
      if (text === "{}" || text.startsWith(`"${REFERENCE}`)) return value;
      if (!indexes.has(text)) indexes.set(text, said.push(value) - 1);
      return { [TAKEN]: indexes.get(text)! };
    }
    if (Array.isArray(value)) return value.map((item) => take(item));
    return isValues(value) ? mapValues(value, take) : value;
  };
  const records = files.flatMap((file) => file.records as Values[]);
  const hashes = new Set(records.map(({ state }) => ((state as Values)?.workflow as Values)?.plan));
  const values = files.flatMap((file) => Object.entries(file.values ?? {}));
  const plans = Object.fromEntries(values.filter(([hash]) => hashes.has(hash)));
  const gzipped = gzipSync(strToU8(JSON.stringify({ records: take(records), plans })), {
    level: 9,
    mtime: 0,
  });
  const file = {
    format: JOURNAL_FORMAT,
    said,
    values: Object.fromEntries(values.filter(([hash]) => !hashes.has(hash))),
    gzip: btoa(strFromU8(gzipped, true)),
  };
  return `${JSON.stringify(file)}\n`;
}

/** A shared file in its usual shape, whether or not it was compacted; `undefined` if it is garbled. */
export function expand(file: Json | undefined): Json | undefined {
  if (!isValues(file) || typeof file.gzip !== "string") return file;
  const { format, said, values, gzip } = file;
  const put = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(put);
    if (!isValues(value)) return value;
    if (typeof value[TAKEN] !== "number") return mapValues(value, put);
    const taken = (said as Json[])[value[TAKEN]];
    if (taken === undefined) throw new RangeError(TAKEN);
    return taken;
  };
  try {
    const { records, plans } = tryParseJson(strFromU8(gunzipSync(strToU8(atob(gzip), true)))) as Values;
    return { format, records: put(records), values: { ...values as Values, ...plans as Values } };
  } catch {
    return undefined;
  }
}
