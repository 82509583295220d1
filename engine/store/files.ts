import { concatBytes } from "@noble/hashes/utils.js";
import { dirname, isAbsolute, join, relative, resolve } from "pathe";
import { digest, digestChunks } from "../base/digest.ts";
import { MaestroError } from "../base/errors.ts";
import type { FolderEntry, matchFiles } from "../base/glob.ts";
import { decodeLeniently, decodeText, normalizeText } from "../base/text.ts";
import { LEDGER_FILE } from "../run/ledger/files.ts";
import type { FileKind, Files } from "../run/world.ts";
import { checkoutAround } from "./checkouts.ts";
import { parentOf, realPathOutside, replaceFile, unlessMissing } from "./disk.ts";
import { logTail } from "./log_tail.ts";
import { nativeDigest } from "./hashing.ts";
import { fileChunks, textChunks } from "./text_chunks.ts";

/** The largest file that is read whole. Artifacts of any size are hashed in pieces. */
export const MAX_TEXT_SIZE = 64 * 2 ** 20;

export const GIT_FILE = /(?:^|\/)\.git(?:\/|$)/i;

/** What changes as a run goes on, and so is no part of a folder around it. */
const BOOKKEEPING = /(?:^|\/)(?:\.git|\.maestro\/(?:local|runs))$/i;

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
    return this.#resolve(path)?.real;
  }

  #resolve(path: string): { real: string; exists: boolean } | undefined {
    const absolute = path.includes("\0") ? undefined : this.#underRoot(path);
    if (!absolute) return undefined;
    let existing = absolute;
    let real: string | undefined;
    while (!(real = unlessMissing(() => Deno.realPathSync(existing)))) existing = parentOf(existing);
    const whole = resolve(real) + absolute.slice(existing.length);
    return whole === absolute || this.#contains(whole)
      ? { real: whole, exists: existing === absolute }
      : undefined;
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

  /** The project-relative name of a path. @throws {MaestroError} If it leads out of the project. */
  nameOf(path: string): string {
    this.confine(path);
    return relative(this.root, this.#underRoot(path)!) || ".";
  }

  kind(path: string): FileKind {
    const { kind, real } = this.#find(path);
    if (kind !== "file") return kind;
    for (const chunk of textChunks(real!)) if (chunk.some((byte) => byte > 32 || byte < 9)) return "file";
    return "blank";
  }

  read(path: string, lenient = false): string | undefined {
    const { kind, real, size } = this.#find(path);
    if (size! > MAX_TEXT_SIZE) {
      throw new MaestroError(
        "setup",
        `${path} is larger than ${MAX_TEXT_SIZE / 2 ** 20} MB`,
        "Split it, or make it smaller",
      );
    }
    const bytes = kind === "file" ? unlessMissing(() => Deno.readFileSync(real!)) : undefined;
    if (!bytes) return undefined;
    const text = decodeText(bytes);
    if (text !== undefined) return normalizeText(text);
    const marked = normalizeText(decodeLeniently(bytes));
    if (lenient) return marked;
    const line = marked.slice(0, marked.indexOf("\0")).split("\n").length;
    throw new MaestroError(
      "setup",
      `Cannot read a file that is not UTF-8 text: ${path}:${line}`,
      "Save it as UTF-8",
    );
  }

  hash(path: string): string | undefined {
    const { kind, real } = this.#find(path);
    return kind === "file" ? this.#hashed.get(real!) ?? digestChunks(textChunks(real!)) : undefined;
  }

  fingerprint(path: string): string {
    const { kind, real, mode } = this.#find(path);
    if (kind === "file") return digestChunks(fileChunks(real!)) + ((mode ?? 0) & 0o100 ? " executable" : "");
    const folder = this.locate(dirname(path));
    const link = folder && join(folder, path.slice(path.lastIndexOf("/") + 1));
    const isLink = link && unlessMissing(() => Deno.lstatSync(link))?.isSymlink;
    return isLink ? `${kind} ${digest(Deno.readLinkSync(link))}` : kind;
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

  tail(path: string): string {
    return this.kind(path) === "file" ? logTail(this.confine(path), 40).join("\n") : "";
  }

  list(directory: string): string[] {
    return this.#entries(directory).map(({ name }) => name).sort();
  }

  walk(folder: string): string[] {
    const entriesOf = this.#wholeEntries();
    const found: string[] = [];
    const folders = [folder === "." ? "" : folder];
    for (const current of folders) {
      for (const { name, isFolder } of entriesOf(current)) {
        (isFolder ? folders : found).push(current ? `${current}/${name}` : name);
      }
    }
    return found.sort();
  }

  glob(pattern: string, whole = false): string[] {
    const absolute = isAbsolute(pattern);
    const underRoot = absolute ? this.#underRoot(pattern) : undefined;
    const inside = underRoot ? relative(this.root, underRoot) : pattern;
    if (whole) return this.#matchFiles!(inside, this.#wholeEntries(), true);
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

  /** The path as it is spelled from the root, which it may have reached through a link. */
  #underRoot(path: string): string | undefined {
    const absolute = resolve(this.root, path);
    if (this.#contains(absolute)) return absolute;
    if (!isAbsolute(path)) return undefined;
    const names = absolute.split("/");
    for (let count = 2; count <= names.length; count++) {
      const real = realPathOutside(names.slice(0, count).join("/"));
      if (!real) return undefined;
      if (this.#contains(real)) return [real, ...names.slice(count)].join("/");
    }
  }

  /** Lists folders for one walk. It enters each linked folder once, so it cannot loop; other links are entries. */
  #wholeEntries(): (folder: string) => FolderEntry[] {
    const entered = new Set<string>();
    const enters = (link: string): boolean => {
      const { kind, real } = this.#find(link);
      return kind === "directory" && !entered.has(real!) && Boolean(entered.add(real!));
    };
    return (folder) => {
      const real = this.locate(folder) ?? "";
      const fromRoot = relative(this.root, real);
      entered.add(real);
      return this.#entries(folder).sort((a, b) => a.name < b.name ? -1 : 1).flatMap((entry) => {
        const { name, isDirectory, isSymlink } = entry;
        const inside = `${fromRoot}${fromRoot && "/"}${name}`;
        if (BOOKKEEPING.test(inside) || LEDGER_FILE.test(inside)) return [];
        return [{ name, isFolder: isDirectory || (isSymlink && enters(inside)) }];
      });
    };
  }

  /** The project's checkouts count as part of it. */
  #contains(absolute: string): boolean {
    return absolute === this.root ||
      absolute.startsWith(this.root.endsWith("/") ? this.root : `${this.root}/`) ||
      checkoutAround(absolute)?.root === this.root;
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

  #find(path: string): { kind: FileKind; real?: string; size?: number; mode?: number | null } {
    const { real, exists } = this.#resolve(path) ?? {};
    if (!real) return { kind: "outside" };
    const info = exists && unlessMissing(() => Deno.statSync(real));
    if (!info) return { kind: "missing" };
    if (info.isFile) return { kind: "file", real, size: info.size, mode: info.mode };
    return { kind: info.isDirectory ? "directory" : "special", real, size: info.size };
  }
}
