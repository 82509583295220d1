/**
 * The records of a run as a graph. Each names the one that it follows, and a merge names two.
 *
 * @module
 */
import type { JournalRecord } from "../change.ts";

/** By id. */
export type Records = Map<string, JournalRecord>;

/** A record and all that came before it, oldest first, less what `known` has. */
export function ancestryOf(
  records: Records,
  head: string,
  known: Pick<Set<string>, "has"> = new Set(),
): JournalRecord[] {
  const found = new Set(known.has(head) ? [] : [head]);
  for (const id of found) {
    for (const parent of records.get(id)!.parents) if (!known.has(parent)) found.add(parent);
  }
  return Array.from(found, (id) => records.get(id)!).sort(oldestFirst);
}

/**
 * The history that led to a record, as one line numbered from 1. What a merge brought in stands just before it,
 * marked `aside`. A record's own number is one more than the count of its ancestors, so it is the same in any clone.
 */
export function historyOf(records: Records, head: string): JournalRecord[] {
  const line: JournalRecord[] = [];
  for (let record = records.get(head); record; record = records.get(record.parents[0])) line.push(record);
  const seen = new Set<string>();
  const history: JournalRecord[] = [];
  for (const record of line.reverse()) {
    const [, merged] = record.parents;
    for (const other of merged ? ancestryOf(records, merged, seen) : []) {
      seen.add(other.id);
      history.push({ ...other, seq: history.length + 1, aside: true });
    }
    seen.add(record.id);
    history.push(record);
  }
  return history;
}

/** The records that nothing follows, the furthest on first. */
export function headsOf(records: Iterable<JournalRecord>): JournalRecord[] {
  const all = [...records];
  const followed = new Set(all.flatMap(({ parents }) => parents));
  return all.filter(({ id }) => !followed.has(id)).sort(oldestFirst).reverse();
}

/** How many tokens some records spent. Each holds only the run's total. */
export function tokensSpentIn(records: Records, some: JournalRecord[]): number {
  const totalAt = (id: string): number => {
    for (let record = records.get(id); record; record = records.get(record.parents[0])) {
      const total = record.state ? record.state.run.tokens ?? 0 : record.change?.run?.tokens;
      if (typeof total === "number") return total;
    }
    return 0;
  };
  const spending = some.filter(({ change }) => change?.run?.tokens);
  return spending.reduce((sum, { id, parents }) => sum + totalAt(id) - totalAt(parents[0]), 0);
}

function oldestFirst(a: JournalRecord, b: JournalRecord): number {
  return a.seq - b.seq || (a.at + a.id < b.at + b.id ? -1 : 1);
}
