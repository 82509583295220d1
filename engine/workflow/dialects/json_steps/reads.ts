import { filesOfCommand } from "./command_files.ts";
import type { Piece, PlaceholderScope } from "./scope.ts";

/** Where people put the files that a workflow works on. */
export const UPLOADS = "uploads";

/** While text is searched, each value is its index between two private-use characters. */
const VALUE = /\uE000(\d+)\uE001/;
const WORD = /[\p{L}\p{N}_./*:@\uE000\uE001-]+/gu;
const PATH_LIKE = /^[^/:.][^:]*(?:\/[^:]*|\.\p{L}[\p{L}\p{N}]{1,7})$|^\uE000\d+\uE001$/u;

/** The files that a prompt or command names, as native paths and globs. */
export interface Named {
  reads: string[];
  writes: string[];
  /** Whether a step that is skipped while these are unchanged can be trusted. */
  complete: boolean;
}

/**
 * Works out which files a step may depend on, so that a re-run never skips it over changed content.
 * Naming one file too many only costs a repeat, so this errs that way.
 */
export class Reads {
  /** Everything that earlier maps wrote. */
  readonly #folders = new Set([`${UPLOADS}/**`]);
  #previous?: string;

  /** `written` is the native path of the step's own artifact. */
  of(named: Named, written: string | undefined, { item }: PlaceholderScope): string[] {
    const reads = new Set(item ? [] : this.#folders);
    if (this.#previous) reads.add(this.#previous);
    if (item?.isFile) reads.add(`\${${item.name}}`);
    for (const path of named.reads) reads.add(path);
    for (const path of written ? [written, ...named.writes] : named.writes) reads.delete(path);
    this.#previous = written;
    return [...reads];
  }

  /** Runs `translateBody`, and then counts what the map's items write as a whole. */
  inMap(translateBody: () => string[]): void {
    const before = this.#previous;
    for (const path of translateBody()) {
      const [folder] = /^[^$*?[{(]+\//.exec(path) ?? [];
      if (folder) this.#folders.add(`${folder}**`);
    }
    this.#previous = before;
  }
}

/** The words of a prompt that look like paths, and its values, any of which may be one. */
export function namedInPrompt(prompt: Piece[], scope: PlaceholderScope): Named {
  const words = Array.from(flatten(prompt, scope).matchAll(WORD), ([word]) => word)
    .map((word) => word.replace(/^\.\//, "").replace(/(?<![.:])[.:]+$/, ""))
    .filter((word) => word.length <= 255 && PATH_LIKE.test(word) && !word.includes(".."))
    .map((word) => word.endsWith("/") ? `${word}*` : word);
  const reads = words.filter((word) => !isCostly(word, scope));
  return { reads: reads.map((word) => scope.glob(piecesOf(word, prompt))), writes: [], complete: true };
}

/** A `checked` step has said which file is its product, so whatever it appends to is only a log. */
export function namedInCommand(command: Piece[], scope: PlaceholderScope, checked: boolean): Named {
  const files = filesOfCommand(flatten(command, scope));
  const reads = files.reads.filter((word) => !isCostly(word, scope));
  const appends = checked ? [] : files.appends;
  return {
    reads: reads.map((word) => scope.glob(piecesOf(word, command))),
    writes: [...files.writes, ...appends].map((word) => scope.template(piecesOf(word, command))),
    // Items that add to one file must run all or none.
    complete: files.complete && reads.length === files.reads.length && !(scope.item && appends.length),
  };
}

/** If every item read a whole folder, a map would cost the square of its size. */
function isCostly(word: string, scope: PlaceholderScope): boolean {
  return scope.item !== undefined && word.includes("*");
}

function flatten(text: Piece[], scope: PlaceholderScope): string {
  return text.map((piece, index) => {
    const known = typeof piece === "string" ? piece : scope.configAt(piece.name);
    if (known === undefined) return `\uE000${index}\uE001`;
    return typeof known === "string" ? known.replaceAll("\uE000", "") : JSON.stringify(known);
  }).join("");
}

function piecesOf(word: string, text: Piece[]): Piece[] {
  return word.split(VALUE).map((part, index) => index % 2 ? text[Number(part)] : part).filter(Boolean);
}
