// Moves a project from what was installed to what is wanted. Install, upgrade and uninstall are all this.
import type { Project } from "../../engine/store/project.ts";
import { digest } from "../../engine/base/digest.ts";
import { describeError, MaestroError } from "../../engine/base/errors.ts";
import { normalizeText } from "../../engine/base/text.ts";
import {
  CONFIG_DEFAULTS,
  INSTALL_RECORD,
  PROJECT_OVERLAYS,
  TEAM_PACKS,
} from "../../engine/workflow/sources.ts";
import { overlayFiles } from "../../engine/workflow/overlays/overlay.ts";
import { VERSION } from "../version.ts";
import { ATTRIBUTES_FILE, withAttributes } from "./attributes.ts";
import { Disk } from "./disk.ts";
import { withIgnoreLines } from "./ignore_files.ts";
import { formatManifest, type InstallChoices, type Manifest, MANIFEST_FORMAT } from "./manifest.ts";
import { BASES_FILE, MergeBases } from "./merge_bases.ts";
import { mergeText, saysTheSame } from "./merge_text.ts";
import { loadPack, type PackContents, WORKFLOW_FILE } from "./pack.ts";
import type { SettingsEntry } from "./settings/entry.ts";
import { mergeSettings } from "./settings/merge.ts";
import { whyIgnored } from "./settings/unreadable.ts";
import type { StagedChanges } from "./staged_project.ts";
import { installedPacks } from "./team_packs/installed.ts";
import { pathInPack, scriptsRunBy, withPackScripts } from "./team_packs/scripts.ts";
import type { TeamPack } from "./team_packs/team_pack.ts";
import { wantedParts } from "./wanted.ts";

export const UPSTREAM = ".upstream";
const BACKUP = ".edited";
/** The files that a run's plan is made from. */
const PLAN_SOURCE = /^\.maestro\/(?:workflows|packs)\/.+(?<!\.test)\.ya?ml$/;
/** How many upgrades of one file a live run can sit out. */
const MAX_UPGRADES_KEPT = 5;

export interface FileChange {
  path: string;
  status: "added" | "updated" | "removed" | "current" | "kept" | "failed";
  note?: string;
}

export interface InstallOutcome {
  changes: FileChange[];
  /** The new text of each file that changed. */
  written: StagedChanges;
  /** The edited files that were merged with a new stock text. */
  merged: string[];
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
  /** @default those that are installed */
  teamPacks?: TeamPack[];
  /** Edited files to treat as in conflict, even if their lines merge. */
  unmergeable?: string[];
}

export async function reconcile(
  project: Project,
  installed: Manifest | undefined,
  choices: InstallChoices,
  options: ReconcileOptions,
): Promise<InstallOutcome> {
  const { safeVerbs, dryRun = false, removeOnly = false } = options;
  const bases = new MergeBases(project);
  const earlierPacks = installedPacks(project, installed, bases);
  const teamPacks = choices.harnesses.length ? options.teamPacks ?? earlierPacks : [];
  const supply = { stock: options.pack ?? await loadPack(), teamPacks, safeVerbs };
  const { files, entries, ignores, aside } = await wantedParts(project, installed, choices, supply);
  const record: Manifest = {
    format: MANIFEST_FORMAT,
    version: removeOnly && installed ? installed.version : VERSION,
    choices,
    packs: Object.fromEntries(teamPacks.map(({ name, version, origin }) => [name, { version, ...origin }])),
    files: { ...installed?.files },
    offered: { ...installed?.offered },
    settings: structuredClone(installed?.settings ?? {}),
    ...installed?.upgraded && { upgraded: { ...installed.upgraded } },
  };
  const work = new Reconciler(new Disk(project, dryRun), record, bases, options);
  if (!removeOnly) await work.findBases(files);

  const wasThere = Object.keys(files).filter((path) => project.files.kind(path) !== "missing");

  for (const path of Object.keys(record.files)) {
    const isTeams = earlierPacks.some((pack) => path.replace(".maestro/", "") in pack.files);
    const mayBeInUse = WORKFLOW_FILE.test(path) && !isTeams && choices.harnesses.length > 0;
    if (!(path in files)) work.attempt(path, () => work.retire(path, mayBeInUse));
  }
  for (const path of Object.keys(record.offered)) {
    if (!(path in files)) work.attempt(path, () => work.withdrawOffer(path));
  }
  for (const { name } of earlierPacks) {
    if (Object.hasOwn(record.packs ?? {}, name)) continue;
    for (const path of filesUnder(project, `${TEAM_PACKS}/${name}`)) {
      if (installed && (path in installed.files || path.slice(0, -UPSTREAM.length) in installed.offered)) {
        continue;
      }
      const applies = overlayFiles(project.files).includes(path) ? ", and this overlay still applies" : "";
      work.attempt(path, () => ({ status: "kept", note: `it did not come with the pack${applies}` }));
    }
  }
  // Where a link makes two harnesses' folders one, removing from one has just emptied the other.
  const lost = wasThere.filter((path) => project.files.kind(path) === "missing");
  for (const path of Object.keys(files)) {
    if (removeOnly && !lost.includes(path) && path !== CONFIG_DEFAULTS) continue;
    work.attempt(path, () => work.place(path, files[path]));
  }
  for (const [path, name] of removeOnly ? [] : aside) {
    work.attempt(path, () => ({ status: "kept", note: `it is your own; the pack uses its "${name}"` }));
  }
  for (const pack of removeOnly ? [] : teamPacks) work.dropCopiesOf(pack);

  const wantedSettings = new Set(entries.map((entry) => entry.file));
  for (const path of new Set([...Object.keys(record.settings), ...wantedSettings])) {
    if (removeOnly && wantedSettings.has(path)) continue;
    work.attempt(path, () => work.merge(path, entries.filter((entry) => entry.file === path)));
  }
  for (const [path, lines] of Object.entries(ignores)) work.attempt(path, () => work.ignore(path, lines));
  work.attempt(INSTALL_RECORD, () => work.saveManifest());
  return work.outcome;
}

function filesUnder(project: Project, folder: string): string[] {
  return project.files.list(folder).map((name) => `${folder}/${name}`)
    .flatMap((path) => project.files.kind(path) === "directory" ? filesUnder(project, path) : path);
}

type Verdict = Omit<FileChange, "path"> | void;

class Reconciler {
  readonly outcome: InstallOutcome;

  constructor(
    readonly disk: Disk,
    readonly manifest: Manifest,
    readonly bases: MergeBases,
    readonly options: ReconcileOptions,
  ) {
    this.outcome = { changes: [], written: disk.changes, merged: [], ignored: [] };
  }

  /** Settles which stock text each edited file derives from, and gets hold of that text. */
  async findBases(wanted: Record<string, string>): Promise<void> {
    const { files, offered } = this.manifest;
    const { project } = this.disk;
    for (const [path, stock] of Object.entries(wanted)) {
      this.bases.add(stock);
      if (!(path in files)) continue;
      const upstream = path in offered ? project.files.read(path + UPSTREAM, true) : "";
      // Deleting the stock text beside a file says that it has been merged.
      if (upstream === undefined) files[path] = offered[path];
      else if (upstream) this.bases.add(upstream);
      if (this.bases.get(files[path]) !== undefined) continue;
      const found = project.files.read(path, true);
      if (found !== undefined && digest(found) !== files[path]) await this.bases.recover(path, files[path]);
    }
  }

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
    const isEdited = found !== undefined && normalizeText(found) !== stock && digest(found) !== files[path];
    const text = isEdited && !this.options.force ? this.#upgraded(path, found, stock) : stock;
    if (text === undefined) return this.#offer(path, stock);

    const backup = isEdited && this.options.force ? this.#backUp(path, found) : undefined;
    const isChanged = found === undefined || normalizeText(found) !== normalizeText(text);
    if (isChanged) this.disk.write(path, text);
    if (isChanged && found !== undefined && PLAN_SOURCE.test(path)) this.#noteUpgrade(path, found, text);
    this.bases.add(stock);
    files[path] = digest(stock);
    this.withdrawOffer(path);
    if (saysTheSame(path, text, stock)) {
      return {
        status: isChanged ? statusOf(found, text) : "current",
        note: backup && `yours is now ${backup}`,
      };
    }
    if (!isChanged) return { status: "kept", note: "yours differs from stock" };
    this.outcome.merged.push(path);
    return { status: "updated", note: "merged with your edits" };
  }

  /** This is how a live run, in any clone, tells an upgrade from an edit. */
  #noteUpgrade(path: string, found: string, text: string): void {
    const upgraded = this.manifest.upgraded ??= {};
    const before = upgraded[path]?.at(-1) === digest(found) ? upgraded[path] : [digest(found)];
    upgraded[path] = [...before.slice(-MAX_UPGRADES_KEPT), digest(text)];
  }

  /** What an edited file should become; `undefined` when a person must decide. */
  #upgraded(path: string, edited: string, stock: string): string | undefined {
    const hash = this.manifest.files[path];
    if (hash === digest(stock)) return edited;
    const base = this.options.unmergeable?.includes(path) ? undefined : this.bases.get(hash);
    const merged = base === undefined ? undefined : mergeText(edited, base, stock);
    if (merged !== undefined) return merged;
    if (saysTheSame(path, edited, stock)) return edited;
    return base !== undefined && saysTheSame(path, edited, base) ? stock : undefined;
  }

  /** An overlay that went into a pack would otherwise apply twice. */
  dropCopiesOf({ name, files }: TeamPack): void {
    for (const [inPack, text] of Object.entries(files)) {
      const path = inPack.replace(/^overlays\//, `${PROJECT_OVERLAYS}/`);
      const found = path === inPack ? undefined : this.disk.project.files.read(path, true);
      if (found === undefined) continue;
      const moved = scriptsRunBy(path, found).filter((script) => pathInPack(script) in files);
      if (found !== text && withPackScripts(found, name, moved) !== text) continue;
      this.attempt(path, () => {
        this.disk.remove(path);
        return { status: "removed", note: `the pack "${name}" has the same file` };
      });
    }
  }

  ignore(path: string, lines: string[]): Verdict {
    const found = this.disk.read(path);
    const text = withIgnoreLines(found, lines);
    if (text === found) return;
    text === undefined ? this.disk.remove(path) : this.disk.write(path, text);
    return { status: statusOf(found, text) };
  }

  retire(path: string, mayBeInUse: boolean): Verdict {
    const found = this.disk.read(path);
    const hash = this.manifest.files[path];
    const base = this.bases.get(hash);
    const isStock = found !== undefined &&
      (digest(found) === hash || (base !== undefined && saysTheSame(path, found, base)));
    if (isStock && mayBeInUse) {
      return { status: "kept", note: "no longer in the pack; delete it when nothing uses it" };
    }
    if (isStock) this.disk.remove(path);
    delete this.manifest.files[path];
    delete this.manifest.upgraded?.[path];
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
    const found = this.disk.read(INSTALL_RECORD);
    const isEmpty = !choices.harnesses.length && !Object.keys({ ...files, ...offered, ...settings }).length;
    this.#setAttributes(!isEmpty);
    if (isEmpty) {
      for (const path of [BASES_FILE, INSTALL_RECORD]) {
        if (this.disk.project.files.kind(path) !== "missing") this.disk.remove(path);
      }
      return;
    }
    this.disk.keepBytes(BASES_FILE, () => this.bases.packed([files, offered].flatMap(Object.values)));
    const text = formatManifest(this.manifest);
    if (text !== normalizeText(found ?? "")) this.disk.write(INSTALL_RECORD, text);
  }

  #setAttributes(isWanted: boolean): void {
    const found = normalizeText(this.disk.read(ATTRIBUTES_FILE) ?? "");
    const text = withAttributes(found, isWanted);
    if (text === found) return;
    if (text) this.disk.write(ATTRIBUTES_FILE, text);
    else this.disk.remove(ATTRIBUTES_FILE);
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
