import { MaestroError } from "../base/errors.ts";
import { tryParseJson } from "../base/json.ts";
import type { Plan } from "../workflow/plan.ts";
import { didYouMean } from "../base/suggest.ts";
import { foldText } from "../base/text.ts";
import type { JournalRecord } from "../run/change.ts";
import { runFolder, type State, STATE_FORMAT } from "../run/state.ts";
import { overwriteFile, readText, replaceFile, signature, writeAll, writeError } from "./disk.ts";
import { nativeDigest } from "./hashing.ts";
import { withLock } from "./lock.ts";
import { withoutRoot, withRoot } from "./portable.ts";
import { LOCAL_FOLDER, type Project } from "./project.ts";
import { formatSnapshot } from "./snapshot.ts";

const MAX_SLUG_LENGTH = 200;

/** @throws {MaestroError} If the text cannot name a run. */
export function checkSlug(slug: string): void {
  if (/^[a-z0-9][a-z0-9._-]*$/.test(slug) && !slug.includes("..") && slug.length <= MAX_SLUG_LENGTH) return;
  throw new MaestroError(
    "setup",
    `Cannot use "${slug}" as a slug`,
    `Use lowercase letters, digits, ".", "_" and "-", as in "${slugify(slug) || "my-feature"}"`,
  );
}

export function slugify(text: string): string {
  return foldText(text).replace(/[^a-z0-9_]+/g, "-").slice(0, 60).replace(/^[-_]+|-+$/g, "");
}

/** Refuses a ledger of the Python reference that has yet to be imported. */
export class NeedsUpgrade extends MaestroError {}

export interface Stored {
  state: State;
  /** Absent when `plan.json` is missing or not the run's own. */
  plan?: Plan;
}

/**
 * The tracked files of one run. Every method but `locked` expects the lock to be held.
 *
 * `state.yaml` is believed only while a local seal shows that this checkout wrote it and that none of the
 * three files has been touched since. After a clone, a merge, a crash or an edit, the journal is replayed.
 */
export class Ledger {
  /** Project-relative. */
  readonly folder: string;
  /** Absolute, like the rest. */
  readonly localFolder: string;
  readonly journalPath: string;
  readonly statePath: string;
  readonly planPath: string;
  readonly stagedPlanPath: string;
  /** Whether the last `load` found the plan that the journal names. */
  holdsPlan = false;
  readonly #sealPath: string;
  readonly #scratchPath: string;

  constructor(readonly project: Project, readonly slug: string) {
    checkSlug(slug);
    this.folder = runFolder(slug);
    const real = project.files.confine(this.folder);
    this.localFolder = project.files.confine(`${LOCAL_FOLDER}/runs/${slug}`);
    this.journalPath = `${real}/journal.jsonl`;
    this.statePath = `${real}/state.yaml`;
    this.planPath = `${real}/plan.json`;
    this.stagedPlanPath = `${this.localFolder}/plan.json`;
    this.#sealPath = `${this.localFolder}/seal`;
    this.#scratchPath = `${this.localFolder}/scratch`;
  }

  /** @throws {MaestroError} If the folder holds what remains of a run, or one that must be imported first. */
  exists(): boolean {
    if (this.version()) return true;
    const snapshot = readText(this.statePath);
    if (snapshot === undefined) return false;
    if (/^(?:version|slug):/m.test(snapshot)) {
      throw new NeedsUpgrade(
        "setup",
        `${this.folder} holds a run of the Python Maestro`,
        `Preview its import with "maestro upgrade-run --slug ${this.slug}", then add --apply`,
      );
    }
    throw new MaestroError(
      "setup",
      `${this.folder} is damaged: it has a state.yaml but no journal.jsonl`,
      `Nothing was changed. Restore the run's folder (git checkout -- ${this.folder}), or move it away to start again`,
    );
  }

  missing(): MaestroError {
    return new MaestroError(
      "setup",
      `There is no run "${this.slug}" in ${this.project.root}${didYouMean(this.slug, this.project.slugs())}`,
      `List the runs with "maestro runs", or start one with "maestro init --slug ${this.slug} --workflow FILE"`,
    );
  }

  /** Changes whenever the run does. It needs no lock. */
  version(): string | undefined {
    return signature(this.journalPath);
  }

  locked<T>(work: () => T | Promise<T>): Promise<T> {
    return withLock(this.project.local(`runs/${this.slug}/lock`), work);
  }

  /** The state, if that takes no more than reading the snapshot. It needs no lock. */
  sealedState(): State | undefined {
    if (readText(this.#sealPath) !== this.#seal()) return undefined;
    const text = withRoot(Deno.readTextFileSync(this.statePath), this.project.root);
    return tryParseJson(text) as State | undefined;
  }

  /** @param writable Whether to mend what a crash or a checkout left out of date. */
  async load(writable: boolean): Promise<Stored> {
    const sealed = this.sealedState();
    if (sealed) {
      this.holdsPlan = true;
      return { state: sealed, plan: JSON.parse(Deno.readTextFileSync(this.planPath)) };
    }
    const { recover } = await import("./journal.ts");
    const { journal, state, plan, staged, current } = recover(this);
    this.holdsPlan = plan !== undefined;
    if (!writable) return { state, plan };
    if (journal.tornAt !== undefined) Deno.truncateSync(this.journalPath, journal.tornAt);
    else if (journal.unterminated) this.append([""]);
    if (staged) this.adoptPlan();
    this.saveSnapshot(current ? undefined : state);
    return { state, plan };
  }

  /** One line of the journal. */
  format(record: JournalRecord): string {
    return withoutRoot(JSON.stringify(record), this.project.root);
  }

  /** Once this returns, the lines survive a crash; if it throws, none of them counts. */
  append(lines: string[]): void {
    const text = `${lines.join("\n")}\n`;
    if (!this.version()) return replaceFile(this.journalPath, text, this.#scratchPath, true);
    let file: Deno.FsFile | undefined;
    let size: number | undefined;
    try {
      file = Deno.openSync(this.journalPath, { append: true });
      size = file.seekSync(0, Deno.SeekMode.End);
      writeAll(file, text);
      file.syncDataSync();
    } catch (cause) {
      if (size !== undefined) Deno.truncateSync(this.journalPath, size);
      throw writeError(this.journalPath, cause);
    } finally {
      file?.close();
    }
  }

  /** Writes a plan aside and gives its digest. It replaces the old one only once the journal names it. */
  stagePlan(plan: Plan): Promise<string> {
    const text = `${JSON.stringify(plan)}\n`;
    replaceFile(this.stagedPlanPath, text, this.#scratchPath, true);
    return nativeDigest(text);
  }

  adoptPlan(): void {
    Deno.renameSync(this.stagedPlanPath, this.planPath);
    this.holdsPlan = true;
  }

  /** Writes the snapshot, if given, and seals the files. A failure here costs the next call a replay, no more. */
  saveSnapshot(state: State | undefined): void {
    try {
      if (state) {
        replaceFile(this.statePath, withoutRoot(formatSnapshot(state), this.project.root), this.#scratchPath);
      }
      if (this.holdsPlan) overwriteFile(this.#sealPath, this.#seal());
    } catch {
      // The journal already holds everything.
    }
  }

  #seal(): string {
    return [STATE_FORMAT, this.version(), signature(this.statePath), signature(this.planPath)].join(" ");
  }
}
