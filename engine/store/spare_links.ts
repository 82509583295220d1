/**
 * `git clean -ffdx` removes even the store. So the journal and its values have a second name, a hard link, in the
 * repository's own folder. That costs no space and no write. Where that folder cannot be written, there is none.
 *
 * @module
 */
import { tryParseJson } from "../base/json.ts";
import type { JournalRecord } from "../run/change.ts";
import { WORKING, workingFolder } from "../run/ledger/files.ts";
import { inFolder, unlessMissing } from "./disk.ts";

export const SPARES_FOLDER = ".git/maestro";

/** @param names Relative to the run's folder in the store. */
export function linkSpares(root: string, slug: string, names: string[]): void {
  try {
    if (!names.length || !Deno.statSync(`${root}/.git`).isDirectory) return;
    for (const name of names) {
      link(`${root}/${workingFolder(slug)}/${name}`, `${spareFolder(root, slug)}/${name}`);
    }
  } catch {
    // The shared ledger is then all that would be left.
  }
}

/** Puts back the spares of a journal that has gone, if `isWanted` accepts their records. */
export function restoreSpares(
  root: string,
  slug: string,
  isWanted: (records: JournalRecord[]) => boolean,
): boolean {
  const folder = spareFolder(root, slug);
  try {
    const lines = Deno.readTextFileSync(`${folder}/${WORKING.journal}`).split("\n");
    if (!isWanted(lines.flatMap((line) => tryParseJson(line) ?? []) as unknown as JournalRecord[])) {
      return false;
    }
    const values = Array.from(
      Deno.readDirSync(`${folder}/${WORKING.values}`),
      ({ name }) => `${WORKING.values}/${name}`,
    );
    for (const name of [...values, WORKING.journal]) {
      link(`${folder}/${name}`, `${root}/${workingFolder(slug)}/${name}`);
    }
    return true;
  } catch {
    return false;
  }
}

/** For a store that is made anew. A run that has ended comes back only with its shared ledger, so its slug is free. */
export function restoreLiveRuns(root: string): void {
  const statusIn = ({ state, change }: JournalRecord): unknown => (state ?? change)?.run?.status;
  for (const { name } of unlessMissing(() => [...Deno.readDirSync(`${root}/${SPARES_FOLDER}`)]) ?? []) {
    restoreSpares(root, name, (records) => records.map(statusIn).findLast(Boolean) === "running");
  }
}

/** Removes a run's spare copies, when they are found damaged. */
export function dropSpares(root: string, slug: string): void {
  try {
    Deno.removeSync(spareFolder(root, slug), { recursive: true });
  } catch {
    // There were none.
  }
}

function link(from: string, to: string): void {
  unlessMissing(() => Deno.removeSync(to));
  inFolder(to, () => Deno.linkSync(from, to));
}

function spareFolder(root: string, slug: string): string {
  return `${root}/${SPARES_FOLDER}/${slug}`;
}
