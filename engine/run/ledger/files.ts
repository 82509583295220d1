/**
 * Where the two ledgers of a run are. Every path is project-relative.
 *
 * @module
 */
import { runFolder } from "../state.ts";

/** All that belongs to this checkout alone, and that git ignores. */
export const LOCAL_FOLDER = ".maestro/local";

/**
 * What git must not take away. It never looks inside a folder named `.git`, so `add` and `stash` pass this by
 * even with no ignore file; and `clean` spares a repository, which the store is made to be.
 */
export const STORE_FOLDER = `${LOCAL_FOLDER}/.git/store`;

/** Names in a run's own folder. */
export const SHARED = {
  /** A folder of files that are written once, each with some records and the values that they are first to use. */
  records: "ledger",
  /** Derived, and ignored by git. */
  state: "state.yaml",
  ignore: ".gitignore",
  /** Of format 1, and only ever read. */
  oldJournal: "journal.jsonl",
  oldPlan: "plan.json",
  oldMemory: "memory-snapshot.json",
} as const;

/** Names in a run's folder in the store. */
export const WORKING = {
  journal: "journal.jsonl",
  /** A folder with a file for each plan, memory snapshot and large value. */
  values: "values",
  /** The state, when `state.yaml` cannot stand for it. */
  state: "state.json",
  /** Says which files the state was last known to agree with. */
  seal: "seal",
  /** The hashes of the values that the shared ledger holds. */
  sharedValues: "shared-values",
  /** The hashes of the edits to its workflows that changed only their layout. */
  reformatted: "reformatted",
  lock: "lock",
  scratch: "scratch",
} as const;

/** What only the ledger may write. */
export const LEDGER_FILE =
  /(?:^|\/)\.maestro\/(?:runs\/[^/]+\/(?:journal\.jsonl|state\.yaml|plan\.json|\.gitignore|ledger(?:\/.*)?)|local\/\.git(?:\/.*)?)$/i;

export function sharedPath(slug: string, name: keyof typeof SHARED): string {
  return `${runFolder(slug)}/${SHARED[name]}`;
}

export function workingFolder(slug: string): string {
  return `${STORE_FOLDER}/runs/${slug}`;
}

/** Format 1 spelled the project's location with an escape that `JSON.stringify` never writes. */
export function withRoot(json: string, root: string): string {
  const location = JSON.stringify(root).slice(1, -1);
  return json.replace(/\\\\|\\u003cproject>/g, (match) => match.length > 2 ? location : match);
}
