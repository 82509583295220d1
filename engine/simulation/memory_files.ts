import { digest } from "../base/digest.ts";
import { MaestroError } from "../base/errors.ts";
import { type FolderEntry, matchFiles } from "../base/glob.ts";
import { projectPath } from "../base/paths.ts";
import { normalizeText } from "../base/text.ts";
import type { FileKind, Files } from "../run/world.ts";

/** Where a simulated project says that it is. */
export const SIMULATED_ROOT = "/project";

/** Real files that show through wherever nothing was written. They are never changed. */
export type Backdrop = Pick<Files, "kind" | "read" | "list" | "glob">;

interface Stored {
  text: string;
  madeUp: boolean;
  hash?: string;
}

/** A project's files in memory. It knows which of them were made up, since no check can judge those. */
export class MemoryFiles implements Files {
  #stored = new Map<string, Stored>();
  #folders = new Set<string>();
  #removed: string[] = [];
  /** Set by reading a made-up file. What is written while it is set is made up too. */
  sawMadeUp = false;

  constructor(files: Record<string, string> = {}, readonly backdrop?: Backdrop) {
    for (const [path, text] of Object.entries(files)) this.write(path, text);
  }

  copy(): MemoryFiles {
    const copy = new MemoryFiles({}, this.backdrop);
    copy.#stored = new Map(this.#stored);
    copy.#folders = new Set(this.#folders);
    copy.#removed = [...this.#removed];
    return copy;
  }

  kind(path: string): FileKind {
    const key = keyOf(path);
    if (key === undefined) return "outside";
    const stored = this.#stored.get(key);
    if (stored) return stored.text.trim() ? "file" : "blank";
    if (!key || this.#folders.has(key)) return "directory";
    return this.#behind(key)?.kind(key) ?? "missing";
  }

  read(path: string): string | undefined {
    const key = keyOf(path);
    if (key === undefined) return undefined;
    const stored = this.#stored.get(key);
    if (stored?.madeUp) this.sawMadeUp = true;
    return stored ? stored.text : this.#behind(key)?.read(key);
  }

  hash(path: string): string | undefined {
    const stored = this.#stored.get(keyOf(path) ?? "");
    if (stored) return stored.hash ??= digest(stored.text);
    const text = this.read(path);
    return text === undefined ? undefined : digest(text);
  }

  tail(path: string): string {
    return this.read(path)?.trimEnd() ?? "";
  }

  list(directory: string): string[] {
    const key = keyOf(directory);
    if (key === undefined) return [];
    const real = this.backdrop?.list(key).filter((name) => this.#behind(key ? `${key}/${name}` : name));
    return [...new Set([...this.#entries(key).map(({ name }) => name), ...real ?? []])].sort();
  }

  glob(pattern: string, whole?: boolean): string[] {
    const inside = withoutRoot(pattern);
    const real = this.backdrop?.glob(inside, whole).filter((path) => this.#behind(path)) ?? [];
    return [...new Set([...matchFiles(inside, (folder) => this.#entries(folder), whole), ...real])].sort();
  }

  write(path: string, text: string, madeUp: boolean = this.sawMadeUp): void {
    const key = writable(path);
    this.#stored.set(key, { text: normalizeText(text), madeUp });
    for (let end = key.indexOf("/"); end > 0; end = key.indexOf("/", end + 1)) {
      this.#folders.add(key.slice(0, end));
    }
  }

  remove(path: string): void {
    const key = writable(path);
    for (const paths of [this.#stored, this.#folders]) {
      for (const other of paths.keys()) if (isUnder(other, key)) paths.delete(other);
    }
    if (this.backdrop) this.#removed.push(key);
  }

  isMadeUp(path: string): boolean {
    return this.#stored.get(keyOf(path) ?? "")?.madeUp === true;
  }

  #behind(key: string): Backdrop | undefined {
    return this.#removed.some((removed) => isUnder(key, removed)) ? undefined : this.backdrop;
  }

  #entries(folder: string): FolderEntry[] {
    const prefix = folder ? `${folder}/` : "";
    const entries = new Map<string, FolderEntry>();
    for (const path of this.#stored.keys()) {
      if (!path.startsWith(prefix)) continue;
      const [name, below] = path.slice(prefix.length).split("/", 2);
      entries.set(name, { name, isFolder: below !== undefined });
    }
    return [...entries.values()];
  }
}

function isUnder(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

function withoutRoot(path: string): string {
  return isUnder(path, SIMULATED_ROOT) ? path.slice(SIMULATED_ROOT.length + 1) : path;
}

/** Empty for the root; `undefined` outside it. */
function keyOf(path: string): string | undefined {
  return projectPath(withoutRoot(path))?.replace(/\/$/, "").replace(/^\.(?:\/|$)/, "");
}

function writable(path: string): string {
  const key = keyOf(path);
  if (key) return key;
  throw new MaestroError("setup", `Cannot write "${path}": it is not inside the project`, "Use another path");
}
