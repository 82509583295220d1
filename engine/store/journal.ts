/**
 * Reading the working journal. A step that trusts the snapshot never loads this.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { isValues, tryParseJson } from "../base/json.ts";
import { JOURNAL_FORMAT, type JournalRecord } from "../run/change.ts";
import { WORKING, workingFolder } from "../run/ledger/files.ts";
import { historyOf, type Records } from "../run/ledger/records.ts";
import { isRecord, tooNew } from "../run/ledger/shared.ts";
import { unlessMissing } from "./disk.ts";
import type { Ledger } from "./ledger.ts";

export interface Journal {
  /** In order: each record comes after those that it follows, and the run stands at the last. */
  records: Records;
  head?: string;
  /** The last line has no line feed. If it is no record either, a crash cut it short and it starts at `tornAt`. */
  unterminated: boolean;
  tornAt?: number;
}

/** @throws {MaestroError} If any line but an unfinished last one is not a record that can stand there. */
export function readJournal(ledger: Ledger): Journal {
  const bytes = unlessMissing(() => Deno.readFileSync(ledger.journalPath)) ?? new Uint8Array();
  const lines = new TextDecoder().decode(bytes).split("\n");
  const journal: Journal = { records: new Map(), unterminated: lines.at(-1) !== "" };
  const folder = workingFolder(ledger.slug);
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    const parsed = tryParseJson(line);
    if (parsed === undefined && index === lines.length - 1) {
      journal.tornAt = bytes.lastIndexOf(10) + 1;
      break;
    }
    const place = `${folder}/${WORKING.journal}:${index + 1}`;
    if (isValues(parsed) && Number(parsed.format) > JOURNAL_FORMAT) throw tooNew(place, parsed.format);
    const record = parsed as unknown as JournalRecord;
    const fault = !isRecord(parsed)
      ? "this line is not a record"
      : journal.records.has(record.id)
      ? "this record is there twice"
      : record.parents.some((id) => !journal.records.has(id)) && "the record before this one is missing";
    if (fault) {
      throw new MaestroError(
        "setup",
        `${place} is damaged: ${fault}`,
        `Nothing was changed. Move ${folder} away, and the run is taken up from the shared ledger`,
      );
    }
    journal.records.set(record.id, ledger.packer.unpackParsed(record, line));
    journal.head = record.id;
  }
  return journal;
}

/** All that led to the present, with real values. The run must have been loaded under the lock. */
export function readHistory(ledger: Ledger): JournalRecord[] {
  const { records, head } = readJournal(ledger);
  return historyOf(records, head!);
}

/** The records from a byte offset on, still packed, and the offset after them. */
export function readJournalFrom(ledger: Ledger, start: number): { records: JournalRecord[]; end: number } {
  const file = Deno.openSync(ledger.journalPath);
  try {
    const bytes = new Uint8Array(Math.max(0, file.statSync().size - start));
    file.seekSync(start, Deno.SeekMode.Start);
    for (let read = 0; read < bytes.length;) read += file.readSync(bytes.subarray(read)) ?? Infinity;
    const lines = new TextDecoder().decode(bytes).split("\n");
    const records = lines.map((line) => tryParseJson(line)).filter(isValues);
    return { records: records as unknown as JournalRecord[], end: start + bytes.length };
  } finally {
    file.close();
  }
}
