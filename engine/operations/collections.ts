/**
 * Making, listing and searching collections. Workflows fill them, through capabilities.
 *
 * @module
 */
import { basename } from "pathe";
import { MaestroError } from "../base/errors.ts";
import { truncate } from "../base/text.ts";
import { Collection, parseEntry, type WriteOutcome } from "../store/collections.ts";
import type { Project } from "../store/project.ts";

const DEFAULT_HITS = 10;
const MAX_HITS = 1_000;
const MAX_QUERY_TERMS = 64;
const EXCERPT_LENGTH = 300;
const EXCERPT_LEAD = 80;

export interface CollectionSummary {
  name: string;
  description?: string;
  documents: number;
  cards: number;
}

export interface SearchRequest {
  query: string;
  /** @default all of them */
  collections?: string[];
  /** @default 10 */
  limit?: number;
}

export interface Hit {
  collection: string;
  kind: "document" | "card";
  id: string;
  title: string;
  /** Where a document was ingested from. */
  path?: string;
  /** The stored file, which holds the whole text. */
  file: string;
  score: number;
  excerpt: string;
}

export function createCollection(
  project: Project,
  name: string,
  description?: string,
): { name: string; change: WriteOutcome } {
  return Collection.create(project.files, name, description);
}

export function listCollections({ files }: Project): CollectionSummary[] {
  return Collection.names(files).map((name) => {
    const collection = Collection.open(files, name);
    const { description } = collection;
    return {
      name,
      description,
      documents: collection.ids("document").length,
      cards: collection.ids("card").length,
    };
  });
}

/**
 * The documents and cards that best match a query, best first (BM25; titles, paths and keys count double).
 *
 * @throws {MaestroError} If the query has no words, or a named collection does not exist.
 */
export async function searchCollections(project: Project, search: SearchRequest): Promise<Hit[]> {
  const { files } = project;
  const { matchesPrefix, openIndex, termsOf } = await import("../store/collections_index.ts");
  const { query, limit = DEFAULT_HITS } = search;
  const terms = [...new Set(termsOf(query))];
  if (!terms.length || terms.length > MAX_QUERY_TERMS) {
    throw new MaestroError(
      "usage",
      `Cannot search: a query needs from 1 to ${MAX_QUERY_TERMS} different words`,
    );
  }
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_HITS) {
    throw new MaestroError("usage", `Cannot search: the limit must be a whole number from 1 to ${MAX_HITS}`);
  }
  const chosen = new Set(search.collections?.map((name) => Collection.open(files, name).name));

  const entries = new Map<string, Pick<Hit, "collection" | "kind">>();
  for (const name of Collection.names(files)) {
    const collection = Collection.open(files, name);
    for (const kind of ["document", "card"] as const) {
      const place = { collection: name, kind };
      for (const id of collection.ids(kind)) entries.set(`${collection.folder(kind)}/${id}.md`, place);
    }
  }
  if (!entries.size) return [];
  const results = openIndex(project, [...entries.keys()], terms).search(terms.join(" "), {
    boost: { title: 2 },
    prefix: matchesPrefix,
    filter: ({ id }) => !chosen.size || chosen.has(entries.get(id)!.collection),
  });
  results.sort((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1));
  return results.slice(0, limit).flatMap(({ id: file, score, terms: matched }) => {
    const source = files.read(file);
    if (source === undefined) return [];
    const { header: { path, title }, text } = parseEntry(source, file);
    const excerpt = excerptOf(text, matched, termsOf);
    const id = basename(file, ".md");
    return {
      ...entries.get(file)!,
      id,
      title: title ?? path ?? id,
      path,
      file,
      score: Number(score.toPrecision(4)),
      excerpt,
    };
  });
}

/** The stretch of text that holds most of the matched terms. */
function excerptOf(text: string, matched: string[], termsOf: (text: string) => string[]): string {
  let best = { start: 0, count: 0 };
  for (const { 0: passage, index } of text.matchAll(/\S.{0,159}\S{0,40}/g)) {
    const terms = termsOf(passage);
    const count = matched.filter((term) => terms.includes(term)).length;
    if (count > best.count) best = { start: index, count };
    if (count === matched.length) break;
  }
  const start = text[best.start - 1] === "\n" ? best.start : Math.max(0, best.start - EXCERPT_LEAD);
  const excerpt = text.slice(start, start + 2 * EXCERPT_LENGTH).replace(/[\s\p{Cc}]+/gu, " ").trim();
  return (start ? "…" : "") + truncate(excerpt, EXCERPT_LENGTH);
}
