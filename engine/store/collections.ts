/**
 * Collections: folders of plain text under `.maestro/collections/`, one file for each document and card.
 *
 * A file's name derives from what identifies it, so no shared index is kept: writing costs the same at any
 * size, and two branches that add different documents merge cleanly.
 *
 * @module
 */
import type { Files } from "../run/world.ts";
import { digest } from "../base/digest.ts";
import { MaestroError } from "../base/errors.ts";
import { splitFrontMatter } from "../base/front_matter.ts";
import { isValues, tryParseJson, type Values } from "../base/json.ts";
import { didYouMean } from "../base/suggest.ts";

export const COLLECTIONS = ".maestro/collections";
const COLLECTION_FORMAT = 1;
const ENTRY_FOLDERS = { document: "documents", card: "cards" } as const;

const NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N}_. -]{0,62}[\p{L}\p{N}])?$/u;

export type WriteOutcome = "created" | "updated" | "unchanged";

/** A document has `path` in its header; a card has `keys` and `title`. */
export interface CollectionEntry {
  header: { path?: string; title?: string; keys?: string[] };
  text: string;
}

export class Collection {
  private constructor(readonly files: Files, readonly name: string, readonly description?: string) {}

  /** The collections of a project, by name. */
  static names(files: Files): string[] {
    return files.list(COLLECTIONS).filter((name) =>
      NAME.test(name) && files.kind(manifestOf(name)) !== "missing"
    );
  }

  /** @throws {MaestroError} If there is no such collection, or a later release wrote it. */
  static open(files: Files, typed: string): Collection {
    const name = folderName(typed);
    const text = files.read(manifestOf(name));
    if (text === undefined) {
      const message = `Cannot find collection "${typed}"${didYouMean(name, Collection.names(files))}`;
      throw new MaestroError("usage", message, `To make it, run: maestro collections create "${name}"`);
    }
    const { description } = readVersioned(text, manifestOf(name));
    return new Collection(files, name, typeof description === "string" ? description : undefined);
  }

  /** Makes a collection, or gives an existing one a new description. */
  static create(files: Files, typed: string, description?: string): { name: string; change: WriteOutcome } {
    const name = folderName(typed);
    if (files.kind(manifestOf(name)) !== "missing") description ??= Collection.open(files, name).description;
    const manifest = `${JSON.stringify({ format: COLLECTION_FORMAT, description }, null, 2)}\n`;
    return { name, change: writeIfChanged(files, manifestOf(name), manifest) };
  }

  folder(kind: keyof typeof ENTRY_FOLDERS): string {
    return `${COLLECTIONS}/${this.name}/${ENTRY_FOLDERS[kind]}`;
  }

  ids(kind: keyof typeof ENTRY_FOLDERS): string[] {
    return this.files.list(this.folder(kind)).filter((name) => name.endsWith(".md")).map((name) =>
      name.slice(0, -3)
    );
  }

  has(path: string): boolean {
    return this.files.kind(this.#file("document", idOf(path.normalize()))) === "file";
  }

  /** Stores the text of the project file at `path`, in place of any document from that path. */
  ingest(path: string, text: string): { id: string; change: WriteOutcome } {
    const id = idOf(path.normalize());
    return { id, change: this.#write("document", id, { header: { path: path.normalize() }, text }) };
  }

  /**
   * Replaces the first card that has one of `keys`, in any letter case, or else adds one.
   * The caller keeps other writers out meanwhile.
   */
  upsertCard(keys: string[], title: string, text: string): { id: string; change: WriteOutcome } {
    const holders = new Map(keys.map((key) => [foldKey(key), this.#cardsWith(foldKey(key))]));
    const id = [...holders.values()].flat()[0] ?? this.#freeCardId(foldKey(keys[0]));
    const dropped = this.#keysOf(id).filter((key) => !holders.has(key));
    // Key files are written first and trusted last, so a crash in between leaves nothing wrong.
    for (const [key, cards] of holders) if (!cards.includes(id)) this.#pointKey(key, [...cards, id]);
    const change = this.#write("card", id, { header: { title, keys }, text });
    for (const key of dropped) this.#pointKey(key, this.#cardsWith(key));
    return { id, change };
  }

  #file(kind: keyof typeof ENTRY_FOLDERS, id: string): string {
    return `${this.folder(kind)}/${id}.md`;
  }

  #write(kind: keyof typeof ENTRY_FOLDERS, id: string, { header, text }: CollectionEntry): WriteOutcome {
    const front = JSON.stringify({ format: COLLECTION_FORMAT, ...header });
    return writeIfChanged(this.files, this.#file(kind, id), `---\n${front}\n---\n${text}`);
  }

  #keysOf(card: string): string[] {
    const file = this.#file("card", card);
    const text = this.files.read(file);
    return text === undefined ? [] : parseEntry(text, file).header.keys?.map(foldKey) ?? [];
  }

  /** A card keeps its id when its keys change, so the id of its first key may be taken. */
  #freeCardId(key: string): string {
    let id = idOf(key);
    for (let n = 2; this.files.kind(this.#file("card", id)) !== "missing"; n++) id = `${idOf(key)}-${n}`;
    return id;
  }

  #keyFile(key: string): string {
    return `${COLLECTIONS}/${this.name}/keys/${idOf(key)}.json`;
  }

  #cardsWith(key: string): string[] {
    const file = this.#keyFile(key);
    const text = this.files.read(file);
    const cards = text === undefined ? [] : [readVersioned(text, file).cards].flat().map(String);
    return cards.filter((card) => /^[a-z0-9-]+$/.test(card) && this.#keysOf(card).includes(key));
  }

  #pointKey(key: string, cards: string[]): void {
    if (!cards.length) return this.files.remove(this.#keyFile(key));
    this.files.write(this.#keyFile(key), `${JSON.stringify({ format: COLLECTION_FORMAT, key, cards })}\n`);
  }
}

/** Reads a document or a card: a line of JSON as front matter, and then the text. */
export function parseEntry(source: string, file: string): CollectionEntry {
  const { head = "", body } = splitFrontMatter(source);
  return { header: readVersioned(head, file), text: body };
}

function readVersioned(text: string, file: string): Values {
  const value = tryParseJson(text);
  if (!isValues(value) || typeof value.format !== "number") {
    throw new MaestroError(
      "setup",
      `Cannot read ${file}: it is damaged`,
      "Restore it from git, or delete it",
    );
  }
  if (value.format <= COLLECTION_FORMAT) return value;
  throw new MaestroError("setup", `Cannot read ${file}: a later Maestro wrote it`, "Upgrade Maestro");
}

function writeIfChanged(files: Files, file: string, text: string): WriteOutcome {
  const before = files.read(file);
  if (before === text) return "unchanged";
  files.write(file, text);
  return before === undefined ? "created" : "updated";
}

function manifestOf(name: string): string {
  return `${COLLECTIONS}/${name}/collection.json`;
}

/** Letter case is dropped, because some disks would drop it anyway. */
function folderName(typed: string): string {
  const name = foldKey(typed);
  if (NAME.test(name)) return name;
  throw new MaestroError(
    "usage",
    `Cannot use ${JSON.stringify(typed)} as the name of a collection`,
    'Use up to 64 letters and digits, with spaces, ".", "-" or "_" between them',
  );
}

function foldKey(key: string): string {
  return key.trim().toLowerCase().normalize();
}

/** A file name that a person can recognise, that any disk accepts, and that no other text gives. */
function idOf(text: string): string {
  const hint = text.slice(text.lastIndexOf("/") + 1).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = hint.slice(0, 48).match(/[a-z0-9]+/g) ?? [];
  return [...words, digest(JSON.stringify(text)).slice(0, 16)].join("-");
}
