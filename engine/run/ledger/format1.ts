/**
 * Reading a run of format 1: one tracked `journal.jsonl`, with `plan.json` and `memory-snapshot.json` beside it.
 * Those files are never written again. Every clone gives their records the same ids, and newer ones follow on.
 *
 * @module
 */
import { digest } from "../../base/digest.ts";
import { MaestroError } from "../../base/errors.ts";
import { isValues, tryParseJson } from "../../base/json.ts";
import { JOURNAL_FORMAT, type JournalRecord } from "../change.ts";
import { runFolder } from "../state.ts";
import { sharedPath, withRoot } from "./files.ts";
import { damagedShared, type SharedLedger, tooNew } from "./shared.ts";

export interface Format1Files {
  journal: string;
  plan?: string;
  memory?: string;
  state?: string;
}

/**
 * Adds the old files' records and values to a shared ledger.
 *
 * @param root The project's location, which that format left out.
 * @throws {MaestroError} If any line but an unfinished last one is not the record that belongs there.
 */
export function addFormat1(shared: SharedLedger, slug: string, files: Format1Files, root: string): void {
  const path = sharedPath(slug, "oldJournal");
  const lines = withRoot(files.journal, root).split("\n");
  const records: JournalRecord[] = [];
  let torn = 0;
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    const record = tryParseJson(line);
    const refuse = (reason: string): MaestroError => damagedShared(slug, `${path}:${index + 1}`, reason);
    if (/^(?:<{7}|={7}|>{7})/.test(line)) throw conflict(slug, `${path}:${index + 1}`);
    if (record === undefined && index === lines.length - 1) torn = 1;
    else if (!isValues(record) || typeof record.format !== "number") {
      throw refuse("this line is not a record");
    } else if (record.format > 1) throw tooNew(path, record.format);
    else if (record.seq !== records.length + 1) {
      throw refuse(`record ${records.length + 1} belongs here, not ${record.seq}`);
    } else {
      const parents = records.slice(-1).map(({ id }) => id);
      const id = digest(`${parents} ${record.seq} ${record.at}`).slice(0, 10);
      records.push({ ...record as unknown as JournalRecord, format: JOURNAL_FORMAT, id, parents });
    }
  }
  if (!records[0]?.state) throw damagedShared(slug, path, "it does not begin with the start of a run");

  const snapshot = tryParseJson(files.state ?? "");
  if (isValues(snapshot) && !snapshot.head && Number(snapshot.seq) > records.length + torn) {
    throw new MaestroError(
      "setup",
      `${path} ends at record ${records.length}, but state.yaml has seen ${snapshot.seq}`,
      "Restore the whole journal, from git or a backup. To give up the missing records instead, delete state.yaml",
    );
  }
  for (const record of records) shared.records.set(record.id, record);
  const { workflow, memory } = records.findLast(({ state }) => state)!.state!;
  for (const [hash, text] of [[workflow.plan, files.plan], [memory?.sha256, files.memory]]) {
    const value = tryParseJson(text ?? "");
    if (hash && value) shared.values.set(hash, value);
  }
}

function conflict(slug: string, place: string): MaestroError {
  return new MaestroError(
    "setup",
    `${place} has git conflict markers: the run went on in two clones with Maestro 0.1`,
    `Keep one side whole: git checkout --ours -- ${runFolder(slug)} (or --theirs). Its lines cannot be mixed`,
  );
}
