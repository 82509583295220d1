import type { Via } from "../../../engine/pack.ts";
import type { Feature } from "../feature.ts";

export const RECEIPTS = "approvals";

/** Says that a document was finished, and what from. It holds only while all of its hashes do. */
export interface Receipt {
  files: Record<string, string>;
  basis: Record<string, string>;
  /** The corrections that its writer was given. */
  corrections: string[];
  approval?: { run: string; step: string; via: Via; at: string };
}

export function receiptOf(feature: Feature, name: string): Receipt | undefined {
  return feature.read<Receipt>(`${RECEIPTS}/${name}.json`);
}

export function writeReceipt(feature: Feature, name: string, receipt: Receipt): void {
  feature.write(`${RECEIPTS}/${name}.json`, receipt);
}
