/**
 * `git clean -ffdx` removes even the store. So the journal and its values have a second name, a hard link, in the
 * repository's own folder. That costs no space and no write. Where that folder cannot be written, there is none.
 *
 * @module
 */
import { WORKING } from "../run/ledger/files.ts";
import { inFolder, unlessMissing } from "./disk.ts";
import type { Ledger } from "./ledger.ts";

/** @param names Relative to the run's folder in the store. */
export function linkSpares(ledger: Ledger, names: string[]): void {
  try {
    if (!names.length || !Deno.statSync(`${ledger.project.root}/.git`).isDirectory) return;
    for (const name of names) link(`${ledger.workingFolder}/${name}`, `${spareFolder(ledger)}/${name}`);
  } catch {
    // The shared ledger is then all that would be left.
  }
}

/** Puts the spares back, if the journal has gone and `isOfThisRun` accepts the id of their first record. */
export function restoreSpares(ledger: Ledger, isOfThisRun: (id: string) => boolean): boolean {
  const folder = spareFolder(ledger);
  try {
    const [, id] = /"id":"(\w+)"/.exec(Deno.readTextFileSync(`${folder}/${WORKING.journal}`))!;
    if (!isOfThisRun(id)) return false;
    const values = Array.from(
      Deno.readDirSync(`${folder}/${WORKING.values}`),
      ({ name }) => `${WORKING.values}/${name}`,
    );
    for (const name of [...values, WORKING.journal]) {
      link(`${folder}/${name}`, `${ledger.workingFolder}/${name}`);
    }
    return true;
  } catch {
    return false;
  }
}

/** For spares that are damaged, or of a run that has been deleted. */
export function dropSpares(ledger: Ledger): void {
  try {
    Deno.removeSync(spareFolder(ledger), { recursive: true });
  } catch {
    // There were none.
  }
}

function link(from: string, to: string): void {
  unlessMissing(() => Deno.removeSync(to));
  inFolder(to, () => Deno.linkSync(from, to));
}

function spareFolder({ project, slug }: Ledger): string {
  return `${project.root}/.git/maestro/${slug}`;
}
