/**
 * The full-text index of all collections, and its cache in the local folder.
 *
 * The cache holds one line for each term, so a search parses only the lines of the words that it asks for.
 * Entries that changed since it was written are indexed on the fly, until there are enough to rewrite it.
 *
 * @module
 */
import MiniSearch, { type AsPlainObject, type Options } from "minisearch";
import { tryParseJson } from "../workflow/json.ts";
import { parseEntry } from "./collections.ts";
import { replaceFile, signature, unlessMissing } from "./disk.ts";
import { LOCAL_FOLDER, type Project } from "./project.ts";

const INDEX_FORMAT = 1;
const INDEX_FILE = "collections.index";

/** How many bytes of changed entries a search indexes again and again, before it rewrites the cache. */
const MOST_PENDING_BYTES = 500_000;

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, "gu");
const LONGEST_TERM = 64;

interface Indexed {
  /** The entry's project-relative file. */
  id: string;
  title: string;
  text: string;
}

interface Header {
  format: typeof INDEX_FORMAT;
  /** The signature of each file when it was indexed. */
  files: Record<string, string>;
  core: Omit<AsPlainObject, "index">;
}

const OPTIONS: Options<Indexed> = {
  fields: ["title", "text"],
  tokenize: termsOf,
  processTerm: (term) => term,
  autoVacuum: false,
};

/** Text without letter case or accents. */
function fold(text: string): string {
  return text.normalize("NFKD").replace(/[\u0300-\u036F]/g, "").toLowerCase();
}

export function termsOf(text: string): string[] {
  // Plain ASCII, by far the most common, needs no Unicode tables.
  const terms = /[^\t-~]/.test(text) ? fold(text).match(WORD) : text.toLowerCase().match(/[a-z0-9]+/g);
  return terms?.filter((term) => term.length <= LONGEST_TERM) ?? [];
}

/** An index of `files` that can answer for `terms`, and for the longer words that start with them. */
export function openIndex(project: Project, files: string[], terms: string[]): MiniSearch<Indexed> {
  const current = new Map(files.map((file) => [file, signature(`${project.root}/${file}`) ?? ""]));
  const cache = readCache(project);
  if (!cache) return refresh(project, new MiniSearch(OPTIONS), {}, current, true);

  const { header, lines } = cache;
  const pending = files.filter((file) => header.files[file] !== current.get(file));
  const bytes = pending.reduce((sum, file) => sum + parseInt(current.get(file) || "0"), 0);
  const rewrite = bytes > MOST_PENDING_BYTES;
  const wanted = rewrite
    ? lines.split("\n").filter(Boolean)
    : [...new Set(terms.flatMap((term) => linesOf(lines, term)))];
  let index: MiniSearch<Indexed>;
  try {
    index = MiniSearch.loadJS({ ...header.core, index: JSON.parse(`[${wanted.join()}]`) }, OPTIONS);
  } catch {
    return refresh(project, new MiniSearch(OPTIONS), {}, current, true);
  }
  return refresh(project, index, header.files, current, rewrite);
}

/** Brings an index from the files that it knows to those that there are. */
function refresh(
  project: Project,
  index: MiniSearch<Indexed>,
  known: Header["files"],
  current: Map<string, string>,
  save: boolean,
): MiniSearch<Indexed> {
  for (const file of Object.keys(known)) if (known[file] !== current.get(file)) index.discard(file);
  for (const [file, stamp] of current) {
    if (known[file] === stamp) continue;
    const source = project.files.read(file);
    if (source === undefined) current.delete(file);
    else {
      const { header: { path, title, keys = [] }, text } = parseEntry(source, file);
      index.add({ id: file, title: [path, title, ...keys].join(" "), text });
    }
  }
  if (save) writeCache(project, index, Object.fromEntries(current));
  return index;
}

function readCache(project: Project): { header: Header; lines: string } | undefined {
  const text = unlessMissing(() => Deno.readTextFileSync(`${project.root}/${LOCAL_FOLDER}/${INDEX_FILE}`)) ??
    "";
  const end = text.indexOf("\n");
  const header = tryParseJson(text.slice(0, end)) as Header | undefined;
  // The blank last line shows that the file is whole.
  return header?.format === INDEX_FORMAT && text.endsWith("\n\n")
    ? { header, lines: text.slice(end) }
    : undefined;
}

function writeCache(project: Project, index: MiniSearch<Indexed>, files: Header["files"]): void {
  const { index: terms, ...core } = index.toJSON();
  const lines = [JSON.stringify({ format: INDEX_FORMAT, files, core })];
  for (const [term, fields] of terms) {
    // A discarded entry would otherwise stay under each of its terms for ever.
    for (const counts of core.dirtCount ? Object.values(fields) : []) {
      for (const id of Object.keys(counts)) if (!(id in core.documentIds)) delete counts[id];
    }
    lines.push(JSON.stringify([term, fields]));
  }
  try {
    replaceFile(project.local(INDEX_FILE), `${lines.join("\n")}\n\n`);
  } catch {
    // A read-only project is only slower.
  }
}

/** The cache's lines for the terms that `term` matches. */
function linesOf(lines: string, term: string): string[] {
  const start = `\n["${term}${matchesPrefix(term) ? "" : '"'}`;
  const found = [];
  for (let at = lines.indexOf(start); at >= 0; at = lines.indexOf(start, at + 1)) {
    found.push(lines.slice(at + 1, lines.indexOf("\n", at + 1)));
  }
  return found;
}

/** Whether a word of the query also finds longer ones, as `time` finds `timeouts`. */
export function matchesPrefix(term: string): boolean {
  return term.length >= 4;
}
