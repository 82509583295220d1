import type { Values } from "../base/json.ts";

/** What is at a path. A `blank` file holds only white space. */
export type FileKind = "file" | "blank" | "missing" | "directory" | "outside" | "special" | "secret";

/** The project's files, by project-relative path with `/`. Nothing outside the project is reachable. */
export interface Files {
  /** `file` is a regular file with more than white space in it. */
  kind(path: string): FileKind;
  /**
   * Normalised text; `undefined` unless the path is a regular file.
   *
   * @param lenient For a caller that only looks for something: give NUL for bytes that are not UTF-8.
   * @throws {MaestroError} Otherwise, if it has any.
   */
  read(path: string, lenient?: boolean): string | undefined;
  /** SHA-256, ignoring line endings and a BOM in text; `undefined` unless the path is a regular file. */
  hash(path: string): string | undefined;
  /** The last lines of a script's log, however long it is; empty where there is no such file. */
  tail?(path: string): string;
  /** The names in a folder, sorted; empty when there is none. */
  list(directory: string): string[];
  /** The regular files that match, sorted. With `whole`, it looks through all that `walk` does. */
  glob(pattern: string, whole?: boolean): string[];
  /** All that is in a folder at any depth, dot-files and links too, but for the records of git and Maestro. */
  walk?(folder: string): string[];
  /** Stands for a file's exact bytes and whether it can be run; else for its kind and where it links to. */
  fingerprint?(path: string): string;
  /** Replaces a file in one step, making its folders. */
  write(path: string, text: string): void;
  /** Deletes a file, if it is there. */
  remove(path: string): void;
  /** The absolute path once links are followed, where there can be links. */
  locate?(path: string): string | undefined;
}

/** The same files, with some of their methods replaced. Spreading would lose the methods of a class. */
export function overrideFiles(files: Files, overrides: Partial<Files>): Files {
  return {
    kind: (path) => files.kind(path),
    read: (path, lenient) => files.read(path, lenient),
    hash: (path) => files.hash(path),
    list: (folder) => files.list(folder),
    glob: (pattern, whole) => files.glob(pattern, whole),
    write: (path, text) => files.write(path, text),
    remove: (path) => files.remove(path),
    tail: files.tail?.bind(files),
    walk: files.walk?.bind(files),
    fingerprint: files.fingerprint?.bind(files),
    locate: files.locate?.bind(files),
    ...overrides,
  } satisfies Files & Record<keyof Files, unknown>;
}

export interface CachedResult {
  outputs: Values;
  /** The hash of each artifact. */
  proof: Record<string, string>;
  /** The hash of each file in `cache.writes` that the step left. */
  written?: Record<string, string>;
}

/** All that the engine may ask of its surroundings. A simulation supplies one that lives in memory. */
export interface World {
  /** Milliseconds since the epoch. */
  now(): number;
  files: Files;
  /** `maestro.config.yaml`. */
  config: Values;
  env(name: string): string | undefined;
  envNames?(): string[];
  /** The files that git has put aside, each with the path of a copy. `files` reads through to those. */
  copies?: ReadonlyMap<string, string>;
  /** The run's memory snapshot: `{knowledge: {domain: text}}`. */
  memory(): Values;
  recall(key: string): CachedResult | undefined;
  remember(key: string, result: CachedResult): void;
  /** The absolute path of the project, for prompts. It is never stored. */
  root: string;
  /** No worktrees and no child runs: isolated steps are served as they are, and every map runs inline. */
  simulated?: boolean;
}
