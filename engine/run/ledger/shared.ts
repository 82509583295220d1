/**
 * Reading the shared ledger. It is read by meaning, so white space and the order of keys do not matter.
 *
 * @module
 */
import { digest } from "../../base/digest.ts";
import { MaestroError } from "../../base/errors.ts";
import { isValues, type Json, tryParseJson } from "../../base/json.ts";
import type { Plan } from "../../workflow/plan.ts";
import { JOURNAL_FORMAT, type JournalRecord } from "../change.ts";
import { runFolder } from "../state.ts";
import { expand } from "./compaction.ts";
import { sharedPath } from "./files.ts";
import { Packer } from "./packing.ts";
import { planDigestText } from "./plans.ts";
import type { Records } from "./records.ts";

/** What ids and hashes look like. They become names of files. */
const NAME = /^\w+$/;

export interface SharedLedger {
  records: Records;
  /** By hash: plans, memory snapshots and packed values. */
  values: Map<string, Json>;
  /** The files that could not be read, with the id of the last record of each. */
  unreadable: { path: string; id: string }[];
}

export function isSharedFile(name: string): boolean {
  return /^\d+-\w+-\w+\.jsonl$/.test(name);
}

/**
 * A record whose values are not all there is left out, like one whose file is gone.
 *
 * @throws {MaestroError} If a file is from a newer version.
 */
export function parseShared(slug: string, files: Iterable<[name: string, text: string]>): SharedLedger {
  const shared: SharedLedger = { records: new Map(), values: new Map(), unreadable: [] };
  const copies: [path: string, record: JournalRecord][] = [];
  for (const [name, text] of files) {
    const path = `${sharedPath(slug, "records")}/${name}`;
    const stored = tryParseJson(text);
    if (isValues(stored) && Number(stored.format) > JOURNAL_FORMAT) throw tooNew(path, stored.format);
    const file = expand(stored);
    const records = isValues(file) && Array.isArray(file.records) ? file.records : [null];
    if (!isValues(file) || !records.every(isRecord)) {
      shared.unreadable.push({ path, id: name.split("-")[1] });
      continue;
    }
    for (const record of records) copies.push([path, record as unknown as JournalRecord]);
    for (const [hash, value] of Object.entries(file.values ?? {})) {
      if (NAME.test(hash)) shared.values.set(hash, value);
    }
  }
  const get = (hash: string): Json => {
    if (!shared.values.has(hash)) throw new RangeError(hash);
    return shared.values.get(hash)!;
  };
  const packer = new Packer({ get, set() {} }, Infinity);
  for (const [path, { secrets: _, aside: _aside, ...record }] of copies) {
    try {
      if (!shared.records.has(record.id)) {
        shared.records.set(record.id, { ...packer.unpack(record), format: JOURNAL_FORMAT });
      }
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      shared.unreadable.push({ path, id: record.id });
    }
  }
  return shared;
}

/** The plan that a run names, if the ledger has it unchanged. */
export function sharedPlan({ values }: SharedLedger, hash: string): Plan | undefined {
  const plan = values.get(hash) as unknown as Plan | undefined;
  if (!isValues(plan) || !isValues(plan.files)) return undefined;
  return [planDigestText(plan), `${JSON.stringify(plan)}\n`].some((text) => digest(text) === hash)
    ? plan
    : undefined;
}

export function isRecord(value: Json | undefined): boolean {
  return isValues(value) && typeof value.id === "string" && NAME.test(value.id) &&
    typeof value.seq === "number" && Array.isArray(value.parents) && isValues(value.event) &&
    (value.parents.length > 0 || isValues(value.state));
}

export function tooNew(path: string, format: unknown): MaestroError {
  return new MaestroError(
    "setup",
    `${path} has format ${format}, written by a newer Maestro than this one`,
    "Nothing was changed. Upgrade Maestro to open this run",
  );
}

export function damagedShared(slug: string, place: string, reason: string): MaestroError {
  return new MaestroError(
    "setup",
    `${place} is damaged: ${reason}`,
    `Nothing was changed. Restore the run's folder (git checkout -- ${
      runFolder(slug)
    }), or pull the rest of it`,
  );
}
