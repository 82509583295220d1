// A project as it would be after some changes, for the compiler and scenarios to look at. Nothing is written.
import { normalize } from "pathe";
import { matchFiles } from "../../engine/base/glob.ts";
import { normalizeText } from "../../engine/base/text.ts";
import type { FileKind } from "../../engine/run/world.ts";
import { DiskFiles } from "../../engine/store/files.ts";
import { Project } from "../../engine/store/project.ts";

/** New text by path; `undefined` removes the file. */
export type StagedChanges = Map<string, string | undefined>;

/** @param hidden Files and folders on the disk that are to count as absent. */
export function stagedProject(
  { root, packs }: Project,
  changes: StagedChanges,
  hidden: string[] = [],
): Project {
  return Object.assign(new Project(root, packs), { files: new StagedFiles(root, changes, hidden) });
}

class StagedFiles extends DiskFiles {
  /** The names that the changes add to each folder. */
  readonly #added = new Map<string, Set<string>>();

  constructor(root: string, readonly changes: StagedChanges, readonly hidden: string[]) {
    super(root);
    for (const [path, text] of changes) {
      const names = text === undefined ? [] : path.split("/");
      names.forEach((name, depth) => {
        const folder = names.slice(0, depth).join("/") || ".";
        this.#added.set(folder, (this.#added.get(folder) ?? new Set<string>()).add(name));
      });
    }
  }

  override kind(path: string): FileKind {
    const key = keyOf(path);
    if (this.#added.has(key)) return "directory";
    if (!this.#isCovered(key)) return super.kind(path);
    const text = this.changes.get(key);
    return text === undefined ? "missing" : text.trim() ? "file" : "blank";
  }

  override read(path: string, lenient?: boolean): string | undefined {
    if (!this.#isCovered(keyOf(path))) return super.read(path, lenient);
    const text = this.changes.get(keyOf(path));
    return text && normalizeText(text);
  }

  override list(directory: string): string[] {
    const folder = keyOf(directory);
    const kept = super.list(directory).filter((name) => !this.#isCovered(keyOf(`${folder}/${name}`)));
    return [...new Set([...kept, ...this.#added.get(folder) ?? []])].sort();
  }

  override glob(pattern: string, whole?: boolean): string[] {
    const added = matchFiles(
      pattern,
      (folder) =>
        [...this.#added.get(keyOf(folder)) ?? []]
          .map((name) => ({ name, isFolder: this.#added.has(keyOf(`${keyOf(folder)}/${name}`)) })),
    );
    return [...super.glob(pattern, whole).filter((path) => !this.#isCovered(path)), ...added].sort();
  }

  #isCovered(path: string): boolean {
    return this.changes.has(path) || this.hidden.some((one) => `${path}/`.startsWith(`${one}/`));
  }
}

function keyOf(path: string): string {
  return normalize(path).replace(/\/$/, "") || ".";
}
