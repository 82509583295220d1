import { readText, replaceFile, signature } from "./disk.ts";
import { type Journal, readJournal } from "./journal.ts";
import { dropSpares, restoreSpares } from "./spare_links.ts";
import type { Ledger } from "./ledger.ts";

/** The working journal or, if the store has been removed, its spare. A damaged spare is given up. */
export function readOrRestoreJournal(ledger: Ledger, isShared: (id: string) => boolean): Journal {
  const { project: { root }, slug } = ledger;
  if (signature(ledger.journalPath) || !restoreSpares(root, slug, ([{ id }]) => isShared(id))) {
    return readJournal(ledger);
  }
  try {
    return readJournal(ledger);
  } catch {
    dropSpares(root, slug);
    Deno.removeSync(ledger.journalPath);
    return readJournal(ledger);
  }
}

/** Makes a journal that a crash cut short fit to be added to. */
export function mendJournal(ledger: Ledger, { tornAt, unterminated }: Journal): void {
  if (tornAt !== undefined) Deno.truncateSync(ledger.journalPath, tornAt);
  else if (unterminated) ledger.append([""], false);
}

/** Format 1 kept claims beside the prompts. Without them, the workers in flight would be served again. */
export function moveOldClaims({ localFolder, workingFolder }: Ledger): void {
  const claims = readText(`${localFolder}/claims.json`);
  if (claims !== undefined) replaceFile(`${workingFolder}/claims.json`, claims);
}
