// Moves a project from what was installed to what is wanted. Install, upgrade and uninstall are all this.
import type { Project } from "../../engine/store/project.ts";
import { digest } from "../../engine/base/digest.ts";
import { describeError, MaestroError } from "../../engine/base/errors.ts";
import { normalizeText } from "../../engine/base/text.ts";
import { VERSION } from "../version.ts";
import { Disk } from "./disk.ts";
import {
  formatManifest,
  type InstallChoices,
  type Manifest,
  MANIFEST_FILE,
  MANIFEST_FORMAT,
} from "./manifest.ts";
import { loadPack, type PackContents } from "./pack.ts";
import type { SettingsEntry } from "./settings/entry.ts";
import { mergeSettings } from "./settings/merge.ts";
import { whyIgnored } from "./settings/unreadable.ts";
import { wantedParts } from "./wanted.ts";

export const UPSTREAM = ".upstream";
const BACKUP = ".edited";
const WORKFLOW = /^\.maestro\/workflows\/[^/]+(?<!\.test)\.ya?ml$/;

export interface FileChange {
  path: string;
  status: "added" | "updated" | "removed" | "current" | "kept" | "failed";
  note?: string;
}

export interface InstallOutcome {
  changes: FileChange[];
  /** The new hash of each stock file that was written. */
  written: Record<string, string>;
  /** For each settings file that its harness will not read, the reason. */
  ignored: string[];
}

export interface ReconcileOptions {
  /** The verbs that get allow rules. */
  safeVerbs: string[];
  dryRun?: boolean;
  /** Replace edited files too, keeping each as `<name>.edited`. */
  force?: boolean;
  /** Leave what is still wanted as it is, so that dropping one harness does not upgrade the rest. */
  removeOnly?: boolean;
  /** @default the pack that this build carries */
  pack?: PackContents;
}

export async function reconcile(
  project: Project,
  installed: Manifest | undefined,
  choices: InstallChoices,
  { safeVerbs, dryRun = false, force = false, removeOnly = false, pack }: ReconcileOptions,
): Promise<InstallOutcome> {
  const { files, entries } = await wantedParts(pack ?? await loadPack(), choices, safeVerbs);
  const blank: Manifest = {
    format: MANIFEST_FORMAT,
    version: VERSION,
    choices,
    files: {},
    offered: {},
    settings: {},
  };
  const record = { ...blank, ...structuredClone(installed), version: VERSION, choices };
  const work = new Reconciler(new Disk(project, dryRun), record, force);

  const wasThere = Object.keys(files).filter((path) => project.files.kind(path) !== "missing");

  for (const path of Object.keys(record.files)) {
    if (!(path in files)) work.attempt(path, () => work.retire(path));
  }
  for (const path of Object.keys(record.offered)) {
    if (!(path in files)) work.attempt(path, () => work.withdrawOffer(path));
  }
  // Where a link makes two harnesses' folders one, removing from one has just emptied the other.
  const lost = wasThere.filter((path) => project.files.kind(path) === "missing");
  for (const path of removeOnly ? lost : Object.keys(files)) {
    work.attempt(path, () => work.place(path, files[path]));
  }

  const wantedSettings = new Set(entries.map((entry) => entry.file));
  for (const path of new Set([...Object.keys(record.settings), ...wantedSettings])) {
    if (removeOnly && wantedSettings.has(path)) continue;
    work.attempt(path, () => work.merge(path, entries.filter((entry) => entry.file === path)));
  }
  work.attempt(MANIFEST_FILE, () => work.saveManifest());
  return work.outcome;
}

type Verdict = Omit<FileChange, "path"> | void;

class Reconciler {
  readonly outcome: InstallOutcome = { changes: [], written: {}, ignored: [] };

  constructor(readonly disk: Disk, readonly manifest: Manifest, readonly force: boolean) {}

  /** One failure does not stop the rest. */
  attempt(path: string, work: () => Verdict): void {
    try {
      const verdict = work();
      if (verdict) this.outcome.changes.push({ path, ...verdict });
    } catch (error) {
      const cause = describeError(error).replaceAll("\n", ". ");
      const note = error instanceof MaestroError ? cause : `Cannot use "${path}": ${cause}`;
      this.outcome.changes.push({ path, status: "failed", note });
    }
  }

  place(path: string, stock: string): Verdict {
    const { files } = this.manifest;
    const found = this.disk.read(path);
    const isCurrent = found !== undefined && normalizeText(found) === stock;
    const isEdited = found !== undefined && !isCurrent && digest(found) !== files[path];
    if (isEdited && !this.force) return this.#offer(path, stock);

    const note = isEdited ? `yours is now ${this.#backUp(path, found)}` : undefined;
    if (!isCurrent) {
      this.disk.write(path, stock);
      this.outcome.written[path] = digest(stock);
    }
    files[path] = digest(stock);
    this.withdrawOffer(path);
    return { status: isCurrent ? "current" : statusOf(found, stock), note };
  }

  retire(path: string): Verdict {
    const found = this.disk.read(path);
    const isStock = found !== undefined && digest(found) === this.manifest.files[path];
    if (isStock && WORKFLOW.test(path) && this.manifest.choices.harnesses.length > 0) {
      return { status: "kept", note: "no longer in the pack; delete it when nothing uses it" };
    }
    if (isStock) this.disk.remove(path);
    delete this.manifest.files[path];
    if (found !== undefined) {
      return isStock ? { status: "removed" } : { status: "kept", note: "you edited it" };
    }
  }

  withdrawOffer(path: string): void {
    const { offered } = this.manifest;
    if (!(path in offered)) return;
    const found = this.disk.read(path + UPSTREAM);
    if (found !== undefined && digest(found) === offered[path]) this.disk.remove(path + UPSTREAM);
    delete offered[path];
  }

  merge(path: string, entries: SettingsEntry[]): Verdict {
    const { settings } = this.manifest;
    const found = this.disk.read(path);
    const wanted = entries.map(({ file: _, ...entry }) => entry);
    const { text, owned, kept } = mergeSettings(path, found, wanted, settings[path]);
    if (text !== found) text === undefined ? this.disk.remove(path) : this.disk.write(path, text);
    if (owned.entries.length > 0) settings[path] = owned;
    else delete settings[path];
    const ignored = text && whyIgnored(path, text);
    if (ignored) this.outcome.ignored.push(ignored);

    const note = kept.length > 0 ? `your own ${kept.join(", ")} stays` : undefined;
    if (text === found) return text === undefined ? undefined : { status: note ? "kept" : "current", note };
    return { status: statusOf(found, text), note };
  }

  saveManifest(): void {
    const { choices, files, offered, settings } = this.manifest;
    const found = this.disk.read(MANIFEST_FILE);
    if (choices.harnesses.length === 0 && Object.keys({ ...files, ...offered, ...settings }).length === 0) {
      if (found !== undefined) this.disk.remove(MANIFEST_FILE);
      return;
    }
    const text = formatManifest(this.manifest);
    if (text !== normalizeText(found ?? "")) this.disk.write(MANIFEST_FILE, text);
  }

  /** Puts each stock version beside an edited file once, so that deleting it after a merge settles the matter. */
  #offer(path: string, stock: string): Verdict {
    const { offered } = this.manifest;
    const upstream = path + UPSTREAM;
    const found = this.disk.read(upstream);
    if (offered[path] !== digest(stock)) {
      // Someone may be partway through a merge in it.
      if (found !== undefined && ![offered[path], digest(stock)].includes(digest(found))) {
        this.#backUp(upstream, found);
      }
      this.disk.write(upstream, stock);
      offered[path] = digest(stock);
    } else if (found === undefined) return { status: "kept", note: "yours differs from stock" };
    return { status: "kept", note: `yours differs; stock is in ${upstream}` };
  }

  #backUp(path: string, text: string): string {
    let backup = path + BACKUP;
    for (let count = 2; this.disk.read(backup) !== undefined; count++) backup = `${path}${BACKUP}-${count}`;
    this.disk.write(backup, text);
    return backup;
  }
}

/** What a change did to a file. `undefined` stands for no file. */
function statusOf(before: string | undefined, after: string | undefined): FileChange["status"] {
  if (after === undefined) return "removed";
  return before === undefined ? "added" : "updated";
}
