import { MaestroError } from "../base/errors.ts";
import { isValues, tryParseJson, type Values } from "../base/json.ts";
import type { Run } from "../run/run.ts";
import { inFolder, readText, replaceFile, signature, writeError } from "./disk.ts";
import type { Ledger } from "./ledger.ts";

const CLAIMS_FORMAT = 1;
/** A lead is served one question at a time, so older ones than these are long settled. */
const MAX_ASKED = 20;

interface Stored {
  format: typeof CLAIMS_FORMAT;
  /** Of the attempts that were handed out, between spaces: quicker to read than a list when there are thousands. */
  tokens: string;
  /** When each served attempt with a timeout fails. */
  deadlines: { step: string; token: string; at: number }[];
  /** When each question was first served, by token. */
  asked?: Record<string, number>;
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
  #tokens = new Set<string>();
  #deadlines = new Map<string, Stored["deadlines"][number]>();
  #asked = new Map<string, number>();
  #told: Pick<Stored, "todo" | "idleAt"> = {};
  #signature?: string;
  #changed = false;
  #suffix?: string;

  constructor(readonly ledger: Ledger) {
    this.#path = `${ledger.workingFolder}/claims.json`;
  }

  /** Catches up with other processes. */
  load(): void {
    this.#suffix = undefined;
    const current = signature(this.#path);
    if (current === this.#signature && !this.#changed) return;
    const stored = current && tryParseJson(readText(this.#path) ?? "");
    this.#take(isValues(stored) && stored.format === CLAIMS_FORMAT ? stored : {});
    this.#signature = current;
    this.#changed = false;
  }

  /** Forgets what a deleted run of the same slug left behind. */
  clear(): void {
    this.#take({});
    this.#changed = signature(this.#path) !== undefined;
  }

  readonly has = (token: string): boolean => this.#tokens.has(token);

  add(token: string): void {
    this.#tokens.add(token);
    this.#changed = true;
  }

  /** Sets when an attempt fails. Serving it again does not put that off. */
  limit(step: string, token: string, at: number): void {
    if (this.#deadlines.has(token)) return;
    this.#deadlines.set(token, { step, token, at });
    this.#changed = true;
  }

  /** Notes that a question has been served. Serving it again changes nothing. */
  ask(token: string, at: number): void {
    if (this.#asked.has(token)) return;
    this.#asked.set(token, at);
    this.#changed = true;
  }

  askedAt(token: string): number | undefined {
    return this.#asked.get(token);
  }

  /** Of attempts that may have ended since. */
  get deadlines(): Stored["deadlines"] {
    return [...this.#deadlines.values()];
  }

  get idleAt(): number | undefined {
    return this.#told.idleAt;
  }

  /** Remembers what the lead was told, and says whether that is news. */
  tell<Key extends "todo" | "idleAt">(key: Key, value: Stored[Key]): boolean {
    if (this.#told[key] === value) return false;
    this.#told[key] = value;
    return this.#changed = true;
  }

  /** Writes the claims out. Once most of them have lapsed, those are dropped. */
  save(run: Run): void {
    if (!this.#changed) return;
    if (this.#tokens.size + this.#deadlines.size > 4 * run.cursors.size) {
      const open = new Set(Array.from(run.cursors, (step) => run.entry(step)!.token!));
      for (const known of [this.#tokens, this.#deadlines]) {
        for (const token of known.keys()) if (!open.has(token)) known.delete(token);
      }
    }
    const tokens = [...this.#tokens].join(" ");
    const asked = Object.fromEntries([...this.#asked].slice(-MAX_ASKED));
    const stored: Stored = { format: CLAIMS_FORMAT, tokens, asked, deadlines: this.deadlines, ...this.#told };
    replaceFile(this.#path, JSON.stringify(stored), `${this.#path}.tmp`);
    this.#signature = signature(this.#path);
    this.#changed = false;
  }

  #take({ tokens, deadlines = [], asked = {}, todo, idleAt }: Partial<Stored>): void {
    this.#asked = new Map(Object.entries(asked));
    this.#tokens = new Set(tokens ? tokens.split(" ") : []);
    this.#deadlines = new Map(deadlines.map((deadline) => [deadline.token, deadline]));
    this.#told = { todo, idleAt };
  }

  /** The absolute path of an attempt's prompt. */
  promptPath(token: string): string {
    const { project, localFolder } = this.ledger;
    // `git stash --all` takes the ignore file along with the prompts, and `stash pop` needs their names free.
    this.#suffix ??= signature(`${project.localRoot}/.gitignore`)
      ? ""
      : this.ledger.stashSignature().replace(/\D/g, "").slice(-12);
    return `${localFolder}/prompts/${token}${this.#suffix}.md`;
  }

  writePrompt(token: string, prompt: string): void {
    const path = this.promptPath(token);
    try {
      inFolder(path, () => Deno.writeTextFileSync(path, prompt));
    } catch (cause) {
      throw writeError(path, cause);
    }
  }

  /** Remembers the outputs that an attempt last had checked: nothing, if they failed. Says whether it could. */
  keepOutputs(token: string, outputs?: Values): boolean {
    try {
      replaceFile(this.#outputsPath(token), JSON.stringify(outputs ?? null));
      return true;
    } catch (error) {
      // A worker may be in a read-only sandbox.
      if (error instanceof MaestroError) return false;
      throw error;
    }
  }

  keptOutputs(token: string): Values | undefined {
    const stored = /^\w+$/.test(token) && tryParseJson(readText(this.#outputsPath(token)) ?? "");
    return isValues(stored) ? stored : undefined;
  }

  /** Reported outputs, with the kept ones in the place of `"kept": true`. */
  withKept(token: string | undefined, outputs: Values): Values {
    if (!token || !isValues(outputs) || outputs.kept !== true) return outputs;
    const { kept: _, ...rest } = outputs;
    const stored = this.keptOutputs(token);
    return stored ? { ...stored, ...rest } : outputs;
  }

  #outputsPath(token: string): string {
    return this.promptPath(token).replace(/md$/, "json");
  }
}
