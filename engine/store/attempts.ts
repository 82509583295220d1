import { isValues, tryParseJson } from "../base/json.ts";
import type { Report } from "../run/events.ts";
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

/** The local files of one attempt that Maestro runs itself: its lock, a note of its process, and its result. */
export class AttemptFiles {
  readonly #lockPath: string;
  readonly #notePath: string;
  readonly #resultPath: string;

  constructor({ workingFolder }: Ledger, token: string) {
    this.#lockPath = `${workingFolder}/attempts/${token}`;
    this.#notePath = `${this.#lockPath}.pid`;
    this.#resultPath = `${this.#lockPath}.json`;
  }

  /** Runs `work` once nobody else is running the attempt, however long that takes. */
  locked<T>(work: () => Promise<T>): Promise<T> {
    return withLock(this.#lockPath, work, Infinity);
  }

  /** For an attempt that is over, and only then: whoever still waits for the lock must find nothing to run. */
  remove(): void {
    for (const path of [this.#notePath, this.#resultPath, this.#lockPath]) {
      unlessMissing(() => Deno.removeSync(path));
    }
  }

  /** Keeps a result that the run could not take yet, so that the work is not done again. */
  holdResult(result: Report): void {
    replaceFile(this.#resultPath, JSON.stringify({ format: PROCESS_FORMAT, result }));
  }

  heldResult(): Report | undefined {
    const stored = tryParseJson(readText(this.#resultPath) ?? "null");
    return isValues(stored) ? stored.result as unknown as Report : undefined;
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

  /** Appends to the note rather than replacing it, so that a reader never finds it missing. */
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
