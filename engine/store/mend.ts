import { readText, replaceFile } from "./disk.ts";
import type { Journal } from "./journal.ts";
import type { Ledger } from "./ledger.ts";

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
