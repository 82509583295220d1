// The JSON files in which the pack keeps what it has established.
import { type Files, isValues, MaestroError, tryParseJson } from "../../engine/pack.ts";

const FORMAT = 1;

/** @throws {MaestroError} If the file exists but is damaged, or is from a later release. */
export function readStored<T>(files: Files, path: string): T | undefined {
  const text = files.read(path);
  if (text === undefined) return undefined;
  const value = tryParseJson(text);
  if (isValues(value) && value.format === FORMAT) return value as T;
  if (isValues(value) && Number(value.format) > FORMAT) {
    throw new MaestroError("setup", `${path} was written by a later Maestro`, "Upgrade Maestro");
  }
  throw new MaestroError(
    "setup",
    `Cannot read ${path}: it is not JSON with "format": ${FORMAT}`,
    "Restore it from git, or move it away to redo what it recorded",
  );
}

/** Gives the hash of what it wrote. */
export function writeStored(files: Files, path: string, value: object): string {
  files.write(path, `${JSON.stringify({ format: FORMAT, ...value }, null, 2)}\n`);
  return files.hash(path)!;
}

/** Reads a file that an earlier step wrote. @throws {MaestroError} If it is gone, or its hash is not `sha256`. */
export function readSealed<T>(files: Files, path: string, sha256: string): T {
  if (files.hash(path) === sha256) return readStored<T>(files, path)!;
  throw new MaestroError("transition", `${path} has changed since Maestro wrote it`);
}
