/**
 * When a run ends, the shared files that git has never been given become one small file. A tracked one stays, since
 * its removal would stand in the way of a pull.
 *
 * @module
 */
import { isValues, tryParseJson } from "../base/json.ts";
import { compact } from "../run/ledger/compaction.ts";
import { sharedPath } from "../run/ledger/files.ts";
import { isSharedFile } from "../run/ledger/shared.ts";
import type { Run } from "../run/run.ts";
import { readText } from "../store/disk.ts";
import { type Ledger, randomName } from "../store/ledger.ts";
import { untrackedIn } from "./git_copies.ts";

/** Below this there is little to gain. Above that, the bytes are the run's own data, which stays as it is. */
const MIN_BYTES = 12_000;
const MAX_BYTES = 2_000_000;

/** The lock must be held. */
export async function compactShared(ledger: Ledger, run: Run): Promise<void> {
  const { project, slug } = ledger;
  const folder = sharedPath(slug, "records");
  const pathOf = (name: string): string => `${project.root}/${folder}/${name}`;
  const sizeOf = (names: string[]): number =>
    names.reduce((sum, name) => sum + Deno.statSync(pathOf(name)).size, 0);
  const isWorthIt = (bytes: number): boolean => bytes >= MIN_BYTES && bytes <= MAX_BYTES;
  try {
    if (!isWorthIt(sizeOf(project.files.list(folder)))) return;
    const untracked = (await untrackedIn(project, folder)).map((path) => path.slice(folder.length + 1));
    const files = untracked.filter(isSharedFile).sort().flatMap((name) => {
      const file = tryParseJson(readText(pathOf(name)) ?? "");
      return isValues(file) && Array.isArray(file.records) ? { name, file } : [];
    });
    const names = files.map(({ name }) => name);
    const bytes = sizeOf(names);
    if (!isWorthIt(bytes) || ledger.findings.shared !== ledger.sharedSignature()) return;
    const text = compact(files.map(({ file }) => file));
    // A long list of short texts, all different, takes more room this way.
    if (text.length > bytes) return;
    const name = names.at(-1)!.replace(/\w+(?=\.jsonl$)/, randomName(4));
    ledger.replaceShared(names, name, text);
    ledger.publish(run.plan, run.snapshot());
  } catch {
    // The next call looks at what is there.
  }
}
