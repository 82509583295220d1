/**
 * Reading `journal.jsonl`, and rebuilding a run from it. A step that trusts the snapshot never loads this.
 *
 * @module
 */
import { digest } from "../base/digest.ts";
import { MaestroError } from "../base/errors.ts";
import { isValues, tryParseJson } from "../base/json.ts";
import { type Plan, PLAN_FORMAT } from "../workflow/plan.ts";
import { normalizeText } from "../base/text.ts";
import { JOURNAL_FORMAT, type JournalRecord, replay } from "../run/change.ts";
import { type State, STATE_FORMAT } from "../run/state.ts";
import { readText } from "./disk.ts";
import type { Ledger } from "./ledger.ts";
import { withRoot } from "./portable.ts";

export interface Journal {
  records: JournalRecord[];
  /** The last line has no line feed. If it is no record either, a crash cut it short and it starts at `tornAt`. */
  unterminated: boolean;
  tornAt?: number;
}

/** @throws {MaestroError} If any line but an unfinished last one is not the record that belongs there. */
export function readJournal(ledger: Ledger): Journal {
  const bytes = Deno.readFileSync(ledger.journalPath);
  const lines = withRoot(normalizeText(new TextDecoder().decode(bytes)), ledger.project.root).split("\n");
  const journal: Journal = { records: [], unterminated: lines.at(-1) !== "" };
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    const record = tryParseJson(line);
    const refuse = (reason: string): MaestroError => damaged(ledger, `journal.jsonl:${index + 1}`, reason);
    if (/^(?:<{7}|={7}|>{7})/.test(line)) throw conflict(ledger, index + 1);
    if (record === undefined && index === lines.length - 1) journal.tornAt = bytes.lastIndexOf(10) + 1;
    else if (!isValues(record) || typeof record.format !== "number") {
      throw refuse("this line is not a record");
    } else if (record.format > JOURNAL_FORMAT) throw tooNew(ledger, "journal.jsonl", record.format);
    else if (record.seq !== journal.records.length + 1) {
      throw refuse(`record ${journal.records.length + 1} belongs here, not ${record.seq}`);
    } else journal.records.push(record as unknown as JournalRecord);
  }
  if (!journal.records[0]?.state) {
    throw damaged(ledger, "journal.jsonl", "it does not begin with the start of a run");
  }
  return journal;
}

/** The records from a byte offset on, and the offset after them. They are not checked against earlier ones. */
export function readJournalFrom(ledger: Ledger, start: number): { records: JournalRecord[]; end: number } {
  const file = Deno.openSync(ledger.journalPath);
  try {
    const bytes = new Uint8Array(Math.max(0, file.statSync().size - start));
    file.seekSync(start, Deno.SeekMode.Start);
    for (let read = 0; read < bytes.length;) read += file.readSync(bytes.subarray(read)) ?? Infinity;
    const lines = withRoot(new TextDecoder().decode(bytes), ledger.project.root).split("\n");
    const records = lines.map((line) => tryParseJson(line)).filter(isValues);
    return { records: records as unknown as JournalRecord[], end: start + bytes.length };
  } finally {
    file.close();
  }
}

export interface Recovered {
  journal: Journal;
  state: State;
  /** Absent when `plan.json` is not the one that the journal names. */
  plan?: Plan;
  /** The plan was found where an interrupted call had staged it. */
  staged: boolean;
  /** Whether `state.yaml` says the same already. */
  current: boolean;
}

/** Works out a run from its tracked files, trusting only the journal. */
export function recover(ledger: Ledger): Recovered {
  const stored = tryParseJson(withRoot(readText(ledger.statePath) ?? "", ledger.project.root));
  const snapshot = isValues(stored) ? stored : {};
  if (Number(snapshot.format) > STATE_FORMAT) throw tooNew(ledger, "state.yaml", snapshot.format);

  const journal = readJournal(ledger);
  let state: State;
  try {
    state = replay(journal.records);
    if (state.run.cursors.some((step) => !state.steps[step])) throw new Error("a current step has no entry");
  } catch (cause) {
    throw damaged(
      ledger,
      "journal.jsonl",
      `its records do not add up to a run (${(cause as Error).message})`,
    );
  }
  if (state.slug !== ledger.slug) {
    throw new MaestroError(
      "setup",
      `${ledger.folder} holds the run "${state.slug}": its folder was copied or renamed`,
      `Give the folder its old name. To copy a run, use "maestro fork --slug ${state.slug} --as ${ledger.slug}"`,
    );
  }
  if (state.format > STATE_FORMAT) throw tooNew(ledger, "journal.jsonl", state.format);
  if (Number(snapshot.seq) > state.seq + (journal.tornAt === undefined ? 0 : 1)) {
    throw new MaestroError(
      "setup",
      `${ledger.folder}/journal.jsonl ends at record ${state.seq}, but state.yaml has seen ${snapshot.seq}`,
      "Restore the whole journal, from git or a backup. To give up the missing records instead, delete state.yaml",
    );
  }

  const texts = [readText(ledger.planPath), readText(ledger.stagedPlanPath)];
  const found = texts.findIndex((text) => text !== undefined && digest(text) === state.workflow.plan);
  const plan = tryParseJson(texts[Math.max(found, 0)] ?? "");
  if (isValues(plan) && Number(plan.format) > PLAN_FORMAT) throw tooNew(ledger, "plan.json", plan.format);
  const current = sorted(snapshot) === sorted(state);
  return {
    journal,
    // The stored order of keys is kept, so that a fresh clone has no diff to show.
    state: current ? snapshot as unknown as State : state,
    plan: found < 0 ? undefined : plan as unknown as Plan,
    staged: found === 1,
    current,
  };
}

function sorted(value: unknown): string {
  return JSON.stringify(
    value,
    (_, item) =>
      isValues(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => a < b ? -1 : 1)) : item,
  );
}

function damaged({ folder }: Ledger, place: string, reason: string): MaestroError {
  return new MaestroError(
    "setup",
    `${folder}/${place} is damaged: ${reason}`,
    `Nothing was changed. Restore the run's folder (git checkout -- ${folder}), or move it away to start again`,
  );
}

function conflict({ folder }: Ledger, line: number): MaestroError {
  return new MaestroError(
    "setup",
    `${folder}/journal.jsonl:${line} has git conflict markers: the run went on in two clones`,
    `Keep one side whole: git checkout --ours -- ${folder} (or --theirs). Its lines cannot be mixed`,
  );
}

function tooNew({ folder }: Ledger, file: string, format: unknown): MaestroError {
  return new MaestroError(
    "setup",
    `${folder}/${file} has format ${format}, written by a newer Maestro than this one`,
    "Nothing was changed. Upgrade Maestro to open this run",
  );
}
