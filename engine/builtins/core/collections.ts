import { normalize } from "pathe";
import { hidingSecretFiles } from "../../run/secrets.ts";
import { Collection } from "../../store/collections.ts";
import { relativePath } from "../../workflow/dialects/json_steps/fnmatch.ts";
import { MaestroError } from "../../base/errors.ts";
import { type Json, tryParseJson } from "../../base/json.ts";
import { toText } from "../../workflow/templates/template.ts";
import { normalizeText } from "../../base/text.ts";
import type { Builtin } from "../../run/builtins/builtin.ts";
import { complain, faultOf } from "./file_checks.ts";

export const collectionHas: Builtin<{ collection: string; path: string }> = (args, { files }) => {
  const collection = Collection.open(files, toText(args.collection));
  const path = documentPath(args.path);
  return complain(
    collection.has(path) ? undefined : `Collection "${collection.name}" has no document "${path}"`,
  );
};

export const ingestToCollection: Builtin<
  { collection: string; path: string },
  { id: string; change: "created" | "updated" | "unchanged" }
> = (args, { files, root }) => {
  const collection = Collection.open(files, toText(args.collection));
  const path = documentPath(args.path);
  // In either tier, since an agent often chooses the path and collections are committed.
  const readable = hidingSecretFiles(files, root);
  const text = readable.read(path, true);
  if (text === undefined) throw new MaestroError("usage", `Cannot ingest: ${faultOf(readable, path)}`);
  if (text.includes("\0")) {
    throw new MaestroError(
      "usage",
      `Cannot ingest "${path}": it is not UTF-8 text`,
      "Save it as UTF-8, or extract its text in an earlier step",
    );
  }
  // One file is replaced in one step, so concurrent runs need no lock.
  return { outputs: collection.ingest(path, text) };
};

export const upsertContextCard: Builtin<
  { collection: string; keys: Json; title?: string; body?: Json },
  { id: string; change: "created" | "updated" | "unchanged" }
> = async (args, { files, exclusive }) => {
  const collection = Collection.open(files, toText(args.collection));
  const keys = [...new Set(listed(args.keys).map((key) => toText(key).trim()).filter(Boolean))];
  if (!keys.length) throw new MaestroError("usage", 'Cannot write a card without a key: "keys" is empty');
  const title = toText(args.title).trim() || keys[0];
  const body = normalizeText(toText(args.body));
  return { outputs: await exclusive("collections", () => collection.upsertCard(keys, title, body)) };
};

/** A key may itself be a list; from a command line, a list is JSON text. */
function listed(keys: Json): Json[] {
  const parsed = typeof keys === "string" ? tryParseJson(keys) : keys;
  return Array.isArray(parsed) ? parsed.flat() : [keys];
}

/** One spelling for each file, since a document is known by its path. */
function documentPath(path: Json): string {
  return relativePath(normalize(toText(path)));
}
