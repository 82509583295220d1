import type { Piece, Scope } from "./scope.ts";

/** Where people put the files that a workflow works on. */
export const UPLOADS = "uploads";

/** Stands for the map's item while text is searched. It is a private-use character. */
const ITEM = "\uE000";
const OTHER_VALUE = "\uE001";
const WORD = /(>\s*|\btee\s+(?:-a\s+)?|\s-o\s+)?["']?([\p{L}\p{N}_./*:@\uE000\uE001-]+)/gu;
const PATH_LIKE = /^[^/:.][^:]*(?:\/[^:]*|\.\p{L}[\p{L}\p{N}]{1,7})$/u;

/**
 * Works out which files a step may depend on, so that a re-run never skips it over changed content.
 * Naming one file too many only costs a repeat, so this errs that way.
 */
export class Reads {
  /** Everything that earlier maps wrote. */
  readonly #folders = new Set([`${UPLOADS}/**`]);
  #previous?: string;

  /** `text` is the prompt or command, and `written` the native path that the step itself writes. */
  of(text: Piece[], written: string | undefined, scope: Scope): string[] {
    const { item } = scope;
    const reads = new Set(item ? [] : this.#folders);
    if (this.#previous) reads.add(this.#previous);
    if (item?.isFile) reads.add(`\${${item.name}}`);
    for (const path of pathsIn(text, scope)) reads.add(path);
    if (written) reads.delete(written);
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

/** The words of a prompt or command that look like paths, other than those that it redirects to. */
function pathsIn(text: Piece[], scope: Scope): string[] {
  const { item } = scope;
  const flat = text.map((piece) => {
    const known = typeof piece === "string" ? piece : scope.configAt(piece.name);
    if (typeof known === "string") return known;
    return typeof piece !== "string" && item?.isFile && piece.name === item.name ? ITEM : OTHER_VALUE;
  }).join("");
  const paths = new Set<string>();
  const targets = new Set<string>();
  for (const [, redirect, found] of flat.matchAll(WORD)) {
    const word = found.replace(/^\.\//, "").replace(/(?<![.:])[.:]+$/, "");
    if (word.length > 255 || !PATH_LIKE.test(word) || word.includes(OTHER_VALUE) || word.includes("..")) {
      continue;
    }
    (redirect ? targets : paths).add(word.endsWith("/") ? `${word}*` : word);
  }
  // If every item read a whole folder, a map would cost the square of its size.
  return [...paths].filter((word) => !targets.has(word) && !(item && word.includes("*"))).map((word) =>
    scope.glob(
      word.split(ITEM).flatMap((piece, index) => index ? [{ name: item!.name }, piece] : [piece]).filter(
        Boolean,
      ),
    )
  );
}
