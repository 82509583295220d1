import { MaestroError } from "../../base/errors.ts";
import type { JournalRecord } from "../change.ts";

/** The records that led to the present: since the run last started over, less those that a rewind undid. */
export function lineageOf(records: JournalRecord[]): JournalRecord[] {
  let lineage: JournalRecord[] = [];
  for (const record of records) {
    const type = record.aside ? "merge" : record.event.type;
    if (type === "rewind") lineage = lineage.filter(({ seq }) => seq <= Number(record.event.to_seq));
    else if (record.state && type !== "rebase" && type !== "merge") lineage = [];
    lineage.push(record);
  }
  return lineage;
}

/**
 * The records up to the moment when a step was last entered, or entered for the given visit; `undefined`
 * when the run reached it before these records begin.
 *
 * @throws {MaestroError} If there was no such visit.
 */
export function untilEntry(
  lineage: JournalRecord[],
  step: string,
  visit?: number,
): JournalRecord[] | undefined {
  const index = lineage.findLastIndex(({ trace }) =>
    trace?.some((fact) =>
      fact.kind === "entered" && fact.step === step && (visit ?? fact.visit) === fact.visit
    )
  );
  // What another clone did took effect here only with the merge.
  if (index >= 0) return lineage.slice(0, lineage.findIndex(({ aside }, at) => at >= index && !aside) + 1);
  if (visit === undefined) return undefined;
  const { event, state } = lineage[0];
  if (event.type === "fork" && visit > 0 && visit <= (state!.steps[step]?.visits ?? 0)) {
    throw new MaestroError(
      "transition",
      `Visit ${visit} of "${step}" was before this run was forked from "${event.from}"`,
      `Fork that run again: maestro fork --slug ${event.from} --as SLUG --to '${step}' --visit ${visit}`,
    );
  }
  throw new MaestroError(
    "transition",
    `Step "${step}" has had no visit ${visit}`,
    '"maestro log" shows its visits',
  );
}
