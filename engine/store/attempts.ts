import { isValues, tryParseJson } from "../base/json.ts";
import { readText, replaceFile, unlessMissing } from "./disk.ts";
import type { Ledger } from "./ledger.ts";
import { withLock } from "./lock.ts";

const PROCESS_FORMAT = 1;

/** How to find the processes of a script, and the time at which its timeout passes. */
export interface ProcessNote {
  mark: string;
  until: number;
  /** Absent if Maestro was killed just as the script started. */
  pid?: number;
}

/** The local files of one attempt that Maestro runs itself: its lock, and a note of its process. */
export class AttemptFiles {
  readonly #lockPath: string;
  readonly #notePath: string;

  constructor({ localFolder }: Ledger, token: string) {
    this.#lockPath = `${localFolder}/attempts/${token}`;
    this.#notePath = `${this.#lockPath}.pid`;
  }

  /** Runs `work` once nobody else is running the attempt, however long that takes. */
  locked<T>(work: () => Promise<T>): Promise<T> {
    return withLock(this.#lockPath, async () => {
      const result = await work();
      // Whoever still waits for the lock finds that the step has moved on.
      unlessMissing(() => Deno.removeSync(this.#lockPath));
      return result;
    }, Infinity);
  }

  /** The note that a killed Maestro left, if any. */
  leftProcess(): ProcessNote | undefined {
    const [first, pid] = (readText(this.#notePath) ?? "").split("\n");
    const stored = tryParseJson(first);
    if (!isValues(stored)) return undefined;
    return { mark: String(stored.mark), until: Number(stored.until), pid: Number(pid) || undefined };
  }

  /** @throws {MaestroError} If the disk is full, which must be known before the script starts. */
  noteStart(note: ProcessNote): void {
    replaceFile(this.#notePath, `${JSON.stringify({ format: PROCESS_FORMAT, ...note })}\n`);
  }

  /** Adds a line rather than writing the note again, so that at no moment is there none. */
  notePid(pid: number): void {
    try {
      Deno.writeTextFileSync(this.#notePath, String(pid), { append: true });
    } catch {
      // The script is running and must be watched; the number matters only if Maestro is killed.
    }
  }

  dropNote(): void {
    unlessMissing(() => Deno.removeSync(this.#notePath));
  }
}
