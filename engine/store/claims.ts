import { isValues, own, tryParseJson } from "../workflow/json.ts";
import { inFolder, readText, replaceFile, signature, writeError } from "./disk.ts";
import type { Ledger } from "./ledger.ts";

const CLAIMS_FORMAT = 1;

interface Handed {
  format: typeof CLAIMS_FORMAT;
  /** The token under which each step was handed out. */
  tokens: Record<string, string>;
  /** When each served attempt with a timeout fails. */
  deadlines: Record<string, { token: string; deadline: number }>;
  /** The todo list that the lead last got. */
  todo?: string;
  /** The journal record as of which the lead was last told to ask or wait. */
  idleAt?: number;
}

/**
 * What this checkout has handed to a lead. None of it is tracked, so another clone is never left waiting.
 * A claim lapses by itself when its step gets a new token.
 */
export class Claims {
  readonly #path: string;
  #handed: Handed = { format: CLAIMS_FORMAT, tokens: {}, deadlines: {} };
  #signature?: string;
  #changed = false;

  constructor(readonly ledger: Ledger) {
    this.#path = `${ledger.localFolder}/claims.json`;
  }

  /** Catches up with other processes. */
  load(): void {
    const current = signature(this.#path);
    if (current === this.#signature && !this.#changed) return;
    const stored = current && tryParseJson(readText(this.#path) ?? "");
    const usable = isValues(stored) && stored.format === CLAIMS_FORMAT;
    this.#handed = usable
      ? stored as unknown as Handed
      : { format: CLAIMS_FORMAT, tokens: {}, deadlines: {} };
    this.#signature = current;
    this.#changed = false;
  }

  readonly has = (step: string, token: string): boolean => own(this.#handed.tokens, step) === token;

  add(step: string, token: string): void {
    this.#handed.tokens[step] = token;
    this.#changed = true;
  }

  /** Sets when an attempt fails. Serving it again does not put that off. */
  limit(step: string, token: string, deadline: number): void {
    if (this.deadlineOf(step, token) !== undefined) return;
    this.#handed.deadlines[step] = { token, deadline };
    this.#changed = true;
  }

  deadlineOf(step: string, token: string | undefined): number | undefined {
    const limit = own(this.#handed.deadlines, step);
    return limit?.token === token ? limit?.deadline : undefined;
  }

  get idleAt(): number | undefined {
    return this.#handed.idleAt;
  }

  /** Remembers what the lead was told, and says whether that is news. */
  tell<Key extends "todo" | "idleAt">(key: Key, value: Handed[Key]): boolean {
    if (this.#handed[key] === value) return false;
    this.#handed[key] = value;
    return this.#changed = true;
  }

  /** Writes the claims out, dropping those of steps that are no longer open. */
  save(open: ReadonlySet<string>): void {
    if (!this.#changed) return;
    for (const bySteps of [this.#handed.tokens, this.#handed.deadlines]) {
      for (const step in bySteps) if (!open.has(step)) delete bySteps[step];
    }
    replaceFile(this.#path, JSON.stringify(this.#handed), `${this.#path}.tmp`);
    this.#signature = signature(this.#path);
    this.#changed = false;
  }

  /** The absolute path of an attempt's prompt. */
  promptPath(token: string): string {
    return `${this.ledger.localFolder}/prompts/${token}.md`;
  }

  writePrompt(token: string, prompt: string): void {
    const path = this.promptPath(token);
    try {
      inFolder(path, () => Deno.writeTextFileSync(path, prompt));
    } catch (cause) {
      throw writeError(path, cause);
    }
  }
}
