/**
 * Writing the shared ledger: records with their secrets masked, and each large value once.
 *
 * @module
 */
import type { Json } from "../../base/json.ts";
import type { Plan } from "../../workflow/plan.ts";
import { JOURNAL_FORMAT, type JournalRecord } from "../change.ts";
import { mask } from "../redact.ts";
import type { State } from "../state.ts";
import { Packer } from "./packing.ts";
import { withoutSources } from "./plans.ts";
import { withholdOutputs } from "./withhold.ts";

/** A reference to anything smaller would save next to nothing. */
const MIN_SHARED_VALUE = 200;

/** @param nonce Makes it a name that git has never seen, even for records that are shared a second time. */
export function sharedFileName({ seq, id }: JournalRecord, nonce: string): string {
  return `${String(seq).padStart(4, "0")}-${id}-${nonce}.jsonl`;
}

/**
 * One file of the shared ledger, and the hashes of the values that it adds.
 *
 * @param isShared Whether an earlier file holds a value.
 * @param attachment Gives a plan or a memory snapshot that is to be shared with the run.
 */
export function formatShared(
  records: JournalRecord[],
  { plan, state }: { plan: Plan; state: State },
  isShared: (hash: string) => boolean,
  attachment: (hash: string) => Json | undefined,
): { text: string; hashes: string[] } {
  const values: Record<string, Json> = {};
  const set = (hash: string, value: Json | undefined): void => {
    if (value !== undefined && !isShared(hash)) values[hash] = value;
  };
  const packer = new Packer({ get: (hash) => values[hash], set }, MIN_SHARED_VALUE);
  const packed = records.map(({ format: _, secrets: _secrets, masked: _masked, ...record }) => {
    if (record.state) {
      const { workflow, memory } = record.state;
      const whole = attachment(workflow.plan) as Plan | undefined;
      set(workflow.plan, whole && withoutSources(whole) as unknown as Json);
      if (memory) set(memory.sha256, attachment(memory.sha256));
    }
    return packer.pack(mask(state.local?.secrets, withholdOutputs(record, plan, state.parent)));
  });
  const hashes = Object.keys(values);
  const file = { format: JOURNAL_FORMAT, records: packed, ...(hashes.length && { values }) };
  return { text: `${JSON.stringify(file)}\n`, hashes };
}
