import { MaestroError } from "../base/errors.ts";
import { type Json, tryParseJson } from "../base/json.ts";
import type { ValueTable } from "../run/ledger/packing.ts";
import { replaceFile, signature, unlessMissing } from "./disk.ts";

/** The plans, memory snapshots and large values of a working ledger: a file for each, named by its hash. */
export class ValueFiles implements ValueTable {
  readonly #unwritten = new Map<string, Json>();

  constructor(readonly folder: string) {}

  find(hash: string): Json | undefined {
    if (!/^\w+$/.test(hash)) return undefined;
    return this.#unwritten.get(hash) ??
      tryParseJson(unlessMissing(() => Deno.readTextFileSync(this.#path(hash))) ?? "");
  }

  has(hash: string): boolean {
    return this.#unwritten.has(hash) || (/^\w+$/.test(hash) && signature(this.#path(hash)) !== undefined);
  }

  get(hash: string): Json {
    const value = this.find(hash);
    if (value !== undefined) return value;
    throw new MaestroError(
      "setup",
      `${this.#path(hash)} is missing or damaged`,
      "Nothing was changed. Move the run's folder in the store away, and it is taken up from the shared ledger",
    );
  }

  /** It reaches the disk at the next `flush`. */
  set(hash: string, value: Json): void {
    if (/^\w+$/.test(hash)) this.#unwritten.set(hash, value);
  }

  /** Must come before anything that names the values is written. Gives their files. */
  flush(scratch: string): { name: string; size: number }[] {
    const written: { name: string; size: number }[] = [];
    for (const [hash, value] of this.#unwritten) {
      const text = JSON.stringify(value);
      const path = this.#path(hash);
      if (unlessMissing(() => Deno.readTextFileSync(path)) !== text) {
        replaceFile(path, text, scratch, true);
        written.push({ name: `${hash}.json`, size: text.length });
      }
      this.#unwritten.delete(hash);
    }
    return written;
  }

  #path(hash: string): string {
    return `${this.folder}/${hash}.json`;
  }
}
