/**
 * The full-text index of all collections, and its cache in the local folder.
 *
 * The cache holds one line for each term, so a search parses only the lines of the words that it asks for.
 * Entries that changed since it was written are indexed on the fly, until there are enough to rewrite it.
 *
 * @module
 */
import MiniSearch, { type AsPlainObject, type Options } from "minisearch";
import { tryParseJson } from "../base/json.ts";
import { foldText } from "../base/text.ts";
import { parseEntry } from "./collections.ts";
import { readText, replaceFile, signature, unlessMissing } from "./disk.ts";
import { type Project, STORE_FOLDER } from "./project.ts";

const INDEX_FORMAT = 2;
const INDEX_FILE = "collections.index";

/** How many bytes of changed entries a search indexes again and again, before it rewrites the cache. */
const MAX_PENDING_BYTES = 500_000;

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

/** A term; then for each field, the number of a document as many times as that has the term. */
type Line = [term: string, ...documents: number[][]];

const FIELDS = ["title", "text"] as const;

const OPTIONS: Options<Indexed> = {
  fields: [...FIELDS],
  tokenize: termsOf,
  processTerm: (term) => term,
  autoVacuum: false,
};

export function termsOf(text: string): string[] {
  // Plain ASCII, by far the most common, needs no Unicode tables.
  const terms = /[^\t-~]/.test(text) ? foldText(text).match(WORD) : text.toLowerCase().match(/[a-z0-9]+/g);
  return terms?.filter((term) => term.length <= LONGEST_TERM) ?? [];
}

/** An index of `files` that can answer for `terms`, and for the longer words that start with them. */
export function openIndex(project: Project, files: string[], terms: string[]): MiniSearch<Indexed> {
  const current = new Map(files.map((file) => [file, signature(`${project.root}/${file}`) ?? ""]));
  const cached = unlessMissing(() => Deno.readTextFileSync(`${project.root}/${STORE_FOLDER}/${INDEX_FILE}`));
  const usable = cached && load(project, cached, current, terms);
  if (usable) return usable;

  const text = build(project, current);
  try {
    replaceFile(project.store(INDEX_FILE), text);
  } catch {
    // In a read-only project the index cannot be saved, so each call builds it again.
  }
  return load(project, text, current, terms)!;
}

/** Loads a cache and brings it up to date; `undefined` when it is damaged, or too far behind. */
function load(
  project: Project,
  text: string,
  current: Map<string, string>,
  terms: string[],
): MiniSearch<Indexed> | undefined {
  const header = tryParseJson(text.slice(0, text.indexOf("\n"))) as Header | undefined;
  // The blank last line shows that the file is whole.
  if (header?.format !== INDEX_FORMAT || !text.endsWith("\n\n")) return;
  const pending = [...current.keys()].filter((file) => header.files[file] !== current.get(file));
  // A signature starts with the file's size.
  if (pending.reduce((sum, file) => sum + parseInt(current.get(file) || "0"), 0) > MAX_PENDING_BYTES) return;
  const lines = tryParseJson(`[${[...new Set(terms.flatMap((term) => linesOf(text, term)))].join()}]`);
  if (!lines) return;

  const index = MiniSearch.loadJS({ ...header.core, index: (lines as Line[]).map(unpack) }, OPTIONS);
  for (const [file, stamp] of Object.entries(header.files)) {
    if (stamp !== current.get(file)) index.discard(file);
  }
  for (const file of pending) index.add(readEntry(project, file));
  return index;
}

/** Writes the lines directly: adding each word to the library's tree takes several times as long. */
function build(project: Project, current: Map<string, string>): string {
  const files = [...current.keys()];
  const fieldLength: AsPlainObject["fieldLength"] = {};
  const averageFieldLength = FIELDS.map(() => 0);
  const postings = FIELDS.map(() => new Map<string, number[]>());
  files.forEach((file, id) => {
    const entry = readEntry(project, file);
    fieldLength[id] = FIELDS.map((name, field) => {
      let distinct = 0;
      for (const term of termsOf(entry[name])) {
        const documents = postings[field].get(term);
        if (documents?.[documents.length - 1] !== id) distinct++;
        if (documents) documents.push(id);
        else postings[field].set(term, [id]);
      }
      averageFieldLength[field] += distinct / files.length;
      return distinct;
    });
  });

  const { index: _, ...empty } = new MiniSearch(OPTIONS).toJSON();
  const documents = { documentCount: files.length, nextId: files.length, documentIds: { ...files } };
  const core = { ...empty, ...documents, fieldLength, averageFieldLength };
  const lines = [JSON.stringify({ format: INDEX_FORMAT, files: Object.fromEntries(current), core })];
  for (const term of new Set(postings.flatMap((field) => [...field.keys()]))) {
    lines.push(JSON.stringify([term, ...postings.map((field) => field.get(term) ?? [])]));
  }
  return `${lines.join("\n")}\n\n`;
}

/** The library's stored form of a line. */
function unpack([term, ...fields]: Line): AsPlainObject["index"][number] {
  const counts: Record<number, Record<number, number>> = {};
  fields.forEach((documents, field) => {
    for (const id of documents) (counts[field] ??= {})[id] = (counts[field][id] ?? 0) + 1;
  });
  return [term, counts];
}

/** Its signature has shown that it is no link. A file that has just vanished counts as empty. */
function readEntry({ root }: Project, file: string): Indexed {
  const source = readText(`${root}/${file}`);
  if (source === undefined) return { id: file, title: "", text: "" };
  const { header: { path, title, keys = [] }, text } = parseEntry(source, file);
  return { id: file, title: [path, title, keys].flat().join(" "), text };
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
