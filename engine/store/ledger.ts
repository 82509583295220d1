import { MaestroError } from "../base/errors.ts";
import { isValues, type Json, tryParseJson } from "../base/json.ts";
import { didYouMean } from "../base/suggest.ts";
import { foldText } from "../base/text.ts";
import type { Plan } from "../workflow/plan.ts";
import { JOURNAL_FORMAT, type JournalRecord } from "../run/change.ts";
import { LOCAL_FOLDER, SHARED, WORKING, workingFolder } from "../run/ledger/files.ts";
import { Packer, REFERENCE } from "../run/ledger/packing.ts";
import { formatShared, sharedFileName } from "../run/ledger/sharing.ts";
import { maskedState } from "../run/redact.ts";
import { runFolder, type State } from "../run/state.ts";
import { overwriteFile, readText, replaceFile, signature, writeAll, writeError } from "./disk.ts";
import { withLock } from "./lock.ts";
import type { Project } from "./project.ts";
import { type FilesAway, keepRunFiles } from "./run_files.ts";
import { formatSnapshot } from "./snapshot.ts";
import { linkSpares } from "./spare_links.ts";
import { ValueFiles } from "./values.ts";

/** A smaller value costs less to repeat than to keep in a file of its own. */
const MIN_WORKING_VALUE = 16_000;
/** With no more large values than this, `state.yaml` spells them out. */
const MAX_SPELLED_OUT = 8;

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
  /** Absent when neither ledger has the plan that the state names. */
  plan?: Plan;
}

/** What a look at both ledgers found. It stands until one of their files is touched. */
export interface Findings {
  /** The signature of the shared ledger's files. */
  shared: string;
  hasFormat1?: boolean;
  /** Git has taken away some of what was shared. */
  behind?: boolean;
  away?: FilesAway;
  /** The run's folder held nothing else to keep a copy of. Knowing that saves most calls a failed read. */
  bare?: boolean;
  /** Git has a `state.yaml` of its own, and would stumble over ours. Holds the signature of the stash. */
  yields?: string;
}

interface Seal extends Findings {
  format: typeof JOURNAL_FORMAT;
  /** Signatures. */
  journal?: string;
  state?: string;
  privateState?: string;
  packed?: boolean;
}

export function randomName(length: number): string {
  return Array.from({ length }, () => Math.floor(Math.random() * 36).toString(36)).join("");
}

/**
 * The files of one run: the working ledger, which is this checkout's truth, and the shared one that is written from
 * it. Every method but `locked` expects the lock to be held.
 *
 * A snapshot is believed only while the seal shows that neither ledger has been touched since it was written.
 */
export class Ledger {
  /** Project-relative. */
  readonly folder: string;
  /** Absolute, like the rest. It holds what workers and people open: prompts and logs. */
  readonly localFolder: string;
  readonly workingFolder: string;
  readonly journalPath: string;
  readonly statePath: string;
  readonly values: ValueFiles;
  readonly packer: Packer;
  /** Whether the plan that the state names was found. */
  holdsPlan = false;
  findings: Findings = { shared: "", hasFormat1: true };
  /** The characters of the records and values that have been written since the last `publish`. */
  unpublishedSize = 0;
  readonly #sharedFolder: string;
  #unshared: JournalRecord[] = [];
  #sharedValues?: Set<string>;
  /** Whether the state may have a value that must be packed. */
  #hasLargeValues = false;

  constructor(readonly project: Project, readonly slug: string) {
    checkSlug(slug);
    this.folder = runFolder(slug);
    this.#sharedFolder = project.files.confine(this.folder);
    this.localFolder = `${project.localRoot}/runs/${slug}`;
    this.workingFolder = project.localRoot + workingFolder(slug).slice(LOCAL_FOLDER.length);
    this.journalPath = this.#working("journal");
    this.statePath = this.#shared("state");
    this.values = new ValueFiles(this.#working("values"));
    this.packer = new Packer(this.values, MIN_WORKING_VALUE);
  }

  /** @throws {MaestroError} If the folder holds what remains of a run, or one that must be imported first. */
  exists(): boolean {
    if (signature(this.journalPath) || this.version()) return true;
    if (this.project.mendStore() && this.version()) return true;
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
      `${this.folder} is damaged: it has a state.yaml but no records`,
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

  /** Changes whenever either ledger does. It needs no lock. */
  version(): string | undefined {
    return (signature(this.journalPath) ?? "") + this.sharedSignature() || undefined;
  }

  /** What `version` gives as long as nobody else touches the shared ledger. */
  knownVersion(): string {
    return signature(this.journalPath) + this.findings.shared;
  }

  /** Files come and go but never change, so their folder's signature stands for them. */
  sharedSignature(): string {
    const old = this.findings.hasFormat1 ? signature(this.#shared("oldJournal")) : undefined;
    return (signature(this.#shared("records")) ?? "") + (old ?? "");
  }

  stashSignature(): string {
    return signature(`${this.project.root}/.git/logs/refs/stash`) ?? "none";
  }

  locked<T>(work: () => T | Promise<T>): Promise<T> {
    return withLock(this.project.store(`runs/${this.slug}/${WORKING.lock}`), work);
  }

  /** The state, if that takes no more than reading a snapshot. It needs no lock. */
  sealedState(): State | undefined {
    const seal = this.#readSeal();
    if (!seal) return undefined;
    const { format: _, journal, state, privateState, packed, ...findings } = seal;
    this.findings = findings;
    const path = privateState ? this.#working("state") : this.statePath;
    const intact = journal === signature(this.journalPath) && seal.shared === this.sharedSignature() &&
      state === signature(this.statePath) && (!privateState || privateState === signature(path)) &&
      (!seal.yields || seal.yields === this.stashSignature());
    if (!intact) return undefined;
    const text = Deno.readTextFileSync(path);
    this.#unshared = [];
    this.#sharedValues = undefined;
    this.#hasLargeValues = packed !== undefined;
    const snapshot = tryParseJson(text) as State | undefined;
    return packed ? this.packer.unpack(snapshot) : snapshot;
  }

  /** Whether `state.yaml` is as this checkout last left it, or has never been there. */
  ownsState(): boolean {
    const seal = this.#readSeal();
    return seal?.state === signature(this.statePath) && !seal?.yields;
  }

  /** As of the last call that loaded the run. It needs no lock. */
  filesAway(): FilesAway {
    return this.#readSeal()?.away ?? {};
  }

  /** Starts from what a look at both ledgers found. */
  takeUp(findings: Findings, unshared: JournalRecord[], sharedValues: Iterable<string>): void {
    this.findings = findings;
    this.#unshared = unshared;
    this.#sharedValues = new Set(sharedValues);
    this.#hasLargeValues = true;
    replaceFile(this.#working("sharedValues"), [...this.#sharedValues, ""].join("\n"));
  }

  /** One line of the journal. */
  format(record: JournalRecord): string {
    // Most records are too short to hold a large value, and need not be walked for one.
    const plain = this.#hasLargeValues ? undefined : JSON.stringify(record);
    if (plain && plain.length < MIN_WORKING_VALUE && !plain.includes(REFERENCE)) return plain;
    const line = JSON.stringify(this.packer.pack(record));
    this.#hasLargeValues ||= line.includes(REFERENCE);
    return line;
  }

  /**
   * Once this returns, the lines survive a crash; if it throws, none of them counts.
   *
   * @param own Whether they were made here, and so have yet to be shared.
   */
  append(lines: string[], own = true): void {
    const text = `${lines.join("\n")}\n`;
    this.flushValues();
    this.unpublishedSize += text.length;
    if (signature(this.journalPath)) appendDurably(this.journalPath, text);
    else {
      replaceFile(this.journalPath, text, this.#working("scratch"), true);
      linkSpares(this.project.root, this.slug, [WORKING.journal]);
    }
    if (own) {
      for (const line of lines) {
        this.#unshared.push(this.packer.unpackParsed(JSON.parse(line), line));
      }
    }
  }

  flushValues(): void {
    const written = this.values.flush(this.#working("scratch"));
    linkSpares(this.project.root, this.slug, written.map(({ name }) => `${WORKING.values}/${name}`));
    for (const { size } of written) this.unpublishedSize += size;
  }

  /** Shares what is new, writes the snapshot and seals both. A failure here costs the next call a replay, no more. */
  publish(plan: Plan | undefined, state: State): void {
    this.unpublishedSize = 0;
    try {
      if (this.#unshared.length && plan) this.#share(plan, state);
      const seal: Seal = { format: JOURNAL_FORMAT, ...this.findings, ...this.#saveState(state) };
      seal.journal = signature(this.journalPath);
      seal.state = signature(this.statePath);
      overwriteFile(this.#working("seal"), JSON.stringify(seal));
    } catch {
      // The journal already holds everything.
    }
  }

  /** Puts one shared file in the place of some others. It comes before they go, so a failure leaves only copies. */
  replaceShared(names: string[], name: string, text: string): void {
    replaceFile(`${this.#shared("records")}/${name}`, text, this.#working("scratch"));
    for (const old of names) Deno.removeSync(`${this.#shared("records")}/${old}`);
    this.findings.shared = this.sharedSignature();
  }

  /** The hashes of the edits to its workflows that changed only their layout. */
  reformatted(): string[] {
    return readText(this.#working("reformatted"))?.split("\n") ?? [];
  }

  noteReformatted(hashes: string[]): void {
    try {
      replaceFile(this.#working("reformatted"), [...this.reformatted(), ...hashes].join("\n"));
    } catch {
      // A read-only project compiles each time.
    }
  }

  #share(plan: Plan, state: State): void {
    const undisturbed = this.findings.shared === this.sharedSignature();
    const parent = state.parent && new Ledger(this.project, state.parent.slug);
    const list = this.#working("sharedValues");
    const { text, hashes } = formatShared(
      this.#unshared,
      { plan, state },
      (hash) => (this.#sharedValues ??= new Set(readText(list)?.split("\n"))).has(hash),
      // A child run leaves to its parent what they have in common.
      (hash): Json | undefined => parent?.values.has(hash) ? undefined : this.values.find(hash),
    );
    const name = sharedFileName(this.#unshared.at(-1)!, randomName(3));
    replaceFile(`${this.#shared("records")}/${name}`, text, this.#working("scratch"));
    this.#unshared = [];
    if (hashes.length) Deno.writeTextFileSync(list, `${hashes.join("\n")}\n`, { append: true });
    for (const hash of hashes) this.#sharedValues!.add(hash);
    // If git was at work meanwhile, the old signature makes the next call look again.
    if (!undisturbed) return;
    this.findings.shared = this.sharedSignature();
    keepRunFiles(this);
  }

  /** `state.yaml` is the snapshot too, unless something must be kept out of it. */
  #saveState(state: State): Pick<Seal, "privateState" | "packed"> {
    const scratch = this.#working("scratch");
    const candidate = this.#hasLargeValues ? this.packer.pack(state) : undefined;
    const references = candidate ? JSON.stringify(candidate).split(REFERENCE).length - 1 : 0;
    const packed = references > MAX_SPELLED_OUT;
    this.#hasLargeValues = references > 0;
    if (packed) this.flushValues();
    const stored = packed ? candidate! : state;
    const { yields } = this.findings;
    if (!yields) {
      const ignore = this.#shared("ignore");
      if (!signature(ignore)) replaceFile(ignore, `/${SHARED.ignore}\n/${SHARED.state}\n`, scratch);
      replaceFile(this.statePath, formatSnapshot(maskedState({ ...stored, local: state.local })), scratch);
    }
    const form = references ? { packed } : {};
    if (!yields && !state.local) return form;
    replaceFile(this.#working("state"), JSON.stringify(stored), scratch);
    return { ...form, privateState: signature(this.#working("state")) };
  }

  #readSeal(): Seal | undefined {
    const seal = tryParseJson(readText(this.#working("seal")) ?? "");
    return isValues(seal) && seal.format === JOURNAL_FORMAT ? seal as unknown as Seal : undefined;
  }

  #working(name: keyof typeof WORKING): string {
    return `${this.workingFolder}/${WORKING[name]}`;
  }

  #shared(name: keyof typeof SHARED): string {
    return `${this.#sharedFolder}/${SHARED[name]}`;
  }
}

function appendDurably(path: string, text: string): void {
  let file: Deno.FsFile | undefined;
  let size: number | undefined;
  try {
    file = Deno.openSync(path, { append: true });
    size = file.seekSync(0, Deno.SeekMode.End);
    writeAll(file, text);
    file.syncDataSync();
  } catch (cause) {
    if (size !== undefined) Deno.truncateSync(path, size);
    throw writeError(path, cause);
  } finally {
    file?.close();
  }
}
