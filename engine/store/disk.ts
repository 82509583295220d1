/**
 * The few file operations that the store is made of, on absolute paths.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { decodeText, normalizeText } from "../base/text.ts";

const NAMES_NO_FILE = ["ENOTDIR", "ENAMETOOLONG", "ELOOP"];

/** Gives `undefined` where the operation finds no such file. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || NAMES_NO_FILE.includes((error as { code: string }).code)) {
      return undefined;
    }
    throw error;
  }
}

/** The real path of a folder outside the project, which may be a link into it. */
export function realPathOutside(path: string): string | undefined {
  try {
    return Deno.realPathSync(path).replaceAll("\\", "/");
  } catch {
    // The binary may not look there, but a program that it starts may.
    const barred = Deno.permissions.querySync({ name: "read", path }).state !== "granted";
    if (!barred || Deno.build.os === "windows") return undefined;
    const args = ["-c", 'cd -P -- "$0" && pwd', path];
    return decodeText(new Deno.Command("/bin/sh", { args }).outputSync().stdout)?.slice(0, -1) || undefined;
  }
}

/** A file that Maestro itself wrote. Those of the project are read through `DiskFiles`. */
export function readText(path: string): string | undefined {
  return unlessMissing(() => normalizeText(Deno.readTextFileSync(path)));
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/"));
}

/** Differs whenever the file has been written or replaced; `undefined` when there is none. */
export function signature(path: string): string | undefined {
  const info = unlessMissing(() => Deno.lstatSync(path));
  if (info?.isSymlink) {
    throw new MaestroError(
      "setup",
      `${path} is a symbolic link`,
      "Replace it with the file that it points to",
    );
  }
  return info && `${info.size}:${info.mtime?.getTime()}:${info.ctime?.getTime()}:${info.ino}`;
}

/** Runs a write, making the file's folder if that is what it lacked. */
export function inFolder<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    Deno.mkdirSync(parentOf(path), { recursive: true });
    return write();
  }
}

export function writeAll(file: Pick<Deno.FsFile, "writeSync">, text: string | Uint8Array): void {
  const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
}

/**
 * Replaces a file in one step, so that a reader or a crash finds the old text or the new.
 *
 * @param scratch Where the text is written first. It must be on the same disk.
 * @param durable Also survive a power cut.
 */
export function replaceFile(
  path: string,
  text: string | Uint8Array,
  scratch = `${path}.${Deno.pid}.tmp`,
  durable = false,
): void {
  try {
    const file = inFolder(
      scratch,
      () => Deno.openSync(scratch, { write: true, create: true, truncate: true }),
    );
    try {
      writeAll(file, text);
      if (durable) file.syncDataSync();
    } finally {
      file.close();
    }
    inFolder(path, () => Deno.renameSync(scratch, path));
  } catch (cause) {
    try {
      Deno.removeSync(scratch);
    } catch {
      // It was never made.
    }
    throw writeError(path, cause);
  }
}

/** For a file that a crash may garble. Emptying or replacing one has ext4 flush it, which this does not. */
export function overwriteFile(path: string, text: string): void {
  const file = Deno.openSync(path, { write: true, create: true });
  try {
    const bytes = new TextEncoder().encode(text);
    writeAll(file, bytes);
    file.truncateSync(bytes.length);
  } finally {
    file.close();
  }
}

export function writeError(path: string, cause: unknown): MaestroError {
  const reason = (cause as Error).message.replace(/ \(os error \d+\).*/s, "");
  const remedy = / a directory|exists/.test(reason)
    ? "Move what is in the way"
    : "Free some space or make the folder writable";
  return new MaestroError(
    "setup",
    `Cannot write ${path}: ${reason}`,
    `Nothing acknowledged is lost. ${remedy}, then repeat the command`,
    { cause },
  );
}
