import { createCollection, listCollections, searchCollections } from "../../engine/operations/collections.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { didYouMean } from "../../engine/base/suggest.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { columns } from "../terminal/columns.ts";
import { printable } from "../../engine/base/printable.ts";

const USAGE = "Write: maestro collections create NAME..., list, or search QUERY";

export function collections(call: Call): void | Promise<void> {
  const [verb = "list", ...words] = call.positionals;
  if (verb === "create" && words.length) return create(call, words);
  if (verb === "list" && !words.length) return list(call);
  if (verb === "search" && words.length) return search(call, words.join(" "));
  const verbs = ["create", "list", "search"];
  const reason = verbs.includes(verb)
    ? `Wrong arguments for "${verb}"`
    : `Cannot "${verb}" collections${didYouMean(verb, verbs)}`;
  throw new MaestroError("usage", reason, USAGE);
}

function create(call: Call, names: string[]): void {
  call.print({
    ok: true,
    collections: names.map((name) => createCollection(call.project, name, call.text("description"))),
  });
}

function list(call: Call): void {
  const found = listCollections(call.project);
  if (call.has("json")) return call.print({ collections: found });
  if (!found.length) return call.print('No collections yet. Make one with "maestro collections create NAME"');
  const rows = found.map((one) => [one.name, `${one.documents}`, `${one.cards}`, one.description ?? ""]);
  call.print(columns([["NAME", "DOCUMENTS", "CARDS", "DESCRIPTION"], ...rows]));
}

async function search(call: Call, query: string): Promise<void> {
  const hits = await searchCollections(call.project, {
    query,
    collections: call.texts("collection"),
    limit: call.number("limit"),
  });
  if (call.has("json")) return call.print({ hits });
  if (!hits.length) return call.print("Nothing matches");
  for (const { collection, kind, title, score, excerpt } of hits) {
    call.print(`${printable(`${collection}: ${title}`)} (${kind}, ${score})\n  ${excerpt}`);
  }
}
