import { concatBytes } from "@noble/hashes/utils.js";
import { relative, resolve } from "pathe";
import { digestChunks } from "../base/digest.ts";
import { MaestroError } from "../base/errors.ts";
import type { matchFiles } from "../base/glob.ts";
import type { FileKind, Files } from "../run/world.ts";
import { parentOf, readText, replaceFile, unlessMissing } from "./disk.ts";
import { nativeDigest } from "./hashing.ts";
import { textChunks } from "./text_chunks.ts";

/** The largest file that is read whole. Artifacts of any size are hashed in pieces. */
export const MAX_TEXT_SIZE = 64 * 2 ** 20;

/** What only the ledger may write. */
export const LEDGER_FILE = /^\.maestro\/runs\/[^/]+\/(?:journal\.jsonl|state\.yaml|plan\.json)$/i;
export const GIT_FILE = /(?:^|\/)\.git(?:\/|$)/i;

/** The project's files on disk. Real paths are checked, so a link cannot lead out of it. */
export class DiskFiles implements Files {
  #matchFiles?: typeof matchFiles;
  #hashed = new Map<string, string>();

  /** @param root A real path, with `/`. */
  constructor(readonly root: string) {}

  /** Must come before `glob`. The matcher is kept off the start-up path of runs that have no globs. */
  async enableGlobs(): Promise<void> {
    this.#matchFiles ??= (await import("../base/glob.ts")).matchFiles;
  }

  /** Where a path really is, whether or not it exists yet; `undefined` when that is outside the project. */
  locate(path: string): string | undefined {
    const absolute = resolve(this.root, path);
    if (!this.#contains(absolute) || path.includes("\0")) return undefined;
    let existing = absolute;
    let real: string | undefined;
    while (!(real = unlessMissing(() => Deno.realPathSync(existing)))) existing = parentOf(existing);
    const whole = resolve(real) + absolute.slice(existing.length);
    return this.#contains(whole) ? whole : undefined;
  }

  /** @throws {MaestroError} If the path leads out of the project. */
  confine(path: string): string {
    const real = this.locate(path);
    if (real) return real;
    throw new MaestroError(
      "setup",
      `${path} is outside the project ${this.root}`,
      "Use a path inside it, and no link out",
    );
  }

  kind(path: string): FileKind {
    const { kind, real } = this.#find(path);
    if (kind !== "file") return kind;
    for (const chunk of textChunks(real!)) if (chunk.some((byte) => byte > 32 || byte < 9)) return "file";
    return "blank";
  }

  read(path: string): string | undefined {
    const { kind, real, size } = this.#find(path);
    if (size! > MAX_TEXT_SIZE) {
      throw new MaestroError(
        "setup",
        `${path} is larger than ${MAX_TEXT_SIZE / 2 ** 20} MB`,
        "Split it, or make it smaller",
      );
    }
    return kind === "file" ? readText(real!) : undefined;
  }

  hash(path: string): string | undefined {
    const { kind, real } = this.#find(path);
    return kind === "file" ? this.#hashed.get(real!) ?? digestChunks(textChunks(real!)) : undefined;
  }

  /** Runs `work`, which must not wait for anything, with the hashes of these files worked out the quick way first. */
  async withHashes<T>(paths: string[], work: () => T): Promise<T> {
    const hashed = new Map<string, string>();
    for (const path of paths) {
      const { kind, real, size } = this.#find(path);
      if (kind !== "file" || size! > MAX_TEXT_SIZE) continue;
      const chunks = Array.from(textChunks(real!), (chunk) => chunk.slice());
      hashed.set(real!, await nativeDigest(concatBytes(...chunks)));
    }
    this.#hashed = hashed;
    try {
      return work();
    } finally {
      hashed.clear();
    }
  }

  list(directory: string): string[] {
    return this.#entries(directory).map(({ name }) => name).sort();
  }

  glob(pattern: string): string[] {
    const inside = pattern.startsWith(`${this.root}/`) ? pattern.slice(this.root.length + 1) : pattern;
    return this.#matchFiles!(
      inside,
      (folder) =>
        this.#entries(folder).flatMap(({ name, isFile, isDirectory }) => {
          const path = folder ? `${folder}/${name}` : name;
          // A linked folder is not entered, so the walk can neither loop nor leave.
          const usable = isDirectory
            ? name !== ".git" && path !== ".maestro/local"
            : isFile || this.#find(path).kind === "file";
          return usable ? [{ name, isFolder: isDirectory }] : [];
        }),
    );
  }

  write(path: string, text: string): void {
    this.#hashed.clear();
    replaceFile(this.#writable(path), text);
  }

  /** Copies a regular file, byte for byte. */
  copy(from: string, to: string): void {
    replaceFile(this.#writable(to), Deno.readFileSync(this.confine(from)));
  }

  remove(path: string): void {
    this.#writable(path);
    unlessMissing(() => Deno.removeSync(resolve(this.root, path), { recursive: true }));
  }

  #contains(absolute: string): boolean {
    return absolute === this.root ||
      absolute.startsWith(this.root.endsWith("/") ? this.root : `${this.root}/`);
  }

  #writable(path: string): string {
    const real = this.confine(path);
    const inside = relative(this.root, real);
    if (inside && !LEDGER_FILE.test(inside) && !GIT_FILE.test(inside)) return real;
    throw new MaestroError(
      "setup",
      `Cannot write ${path}: it belongs to git or to a run's ledger`,
      "Use another path",
    );
  }

  #entries(directory: string): Deno.DirEntry[] {
    const { kind, real } = this.#find(directory);
    return kind === "directory" ? [...Deno.readDirSync(real!)] : [];
  }

  #find(path: string): { kind: FileKind; real?: string; size?: number } {
    const real = this.locate(path);
    if (!real) return { kind: "outside" };
    const info = unlessMissing(() => Deno.statSync(real));
    if (!info) return { kind: "missing" };
    if (info.isFile) return { kind: "file", real, size: info.size };
    return { kind: info.isDirectory ? "directory" : "special", real, size: info.size };
  }
}
