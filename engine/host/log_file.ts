/**
 * The log of one attempt. It has a cap, and what it keeps is the end.
 *
 * @module
 */
import { inFolder, writeAll, writeError } from "../store/disk.ts";

export const MAX_LOG_BYTES = 32 * 2 ** 20;
/** What is left of a log that has reached its cap. */
export const KEPT_LOG_BYTES = MAX_LOG_BYTES / 2;
export const LOG_CUT_NOTICE = `[Earlier output was dropped: a log holds ${
  MAX_LOG_BYTES / 2 ** 20
} MB at most]`;

export class LogFile {
  readonly #file: Deno.FsFile;
  #size: number;

  /** @throws {MaestroError} If it cannot be written. */
  constructor(readonly path: string) {
    try {
      this.#file = inFolder(path, () => Deno.openSync(path, { append: true, create: true, mode: 0o600 }));
      this.#size = this.#file.statSync().size;
    } catch (cause) {
      throw writeError(path, cause);
    }
  }

  write(chunk: Uint8Array): void {
    if (this.#size + chunk.length > MAX_LOG_BYTES) this.#dropStart();
    writeAll(this.#file, chunk);
    this.#size += chunk.length;
  }

  close(): void {
    this.#file.close();
  }

  #dropStart(): void {
    const end = Deno.readFileSync(this.path).subarray(-KEPT_LOG_BYTES);
    Deno.truncateSync(this.path);
    writeAll(this.#file, `${LOG_CUT_NOTICE}\n`);
    writeAll(this.#file, end);
    this.#size = LOG_CUT_NOTICE.length + 1 + end.length;
  }
}
