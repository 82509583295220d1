import { isSharedFile, parseShared, type SharedLedger } from "../run/ledger/shared.ts";
import { sharedPath } from "../run/ledger/files.ts";
import { addFormat1 } from "../run/ledger/format1.ts";
import { readText, unlessMissing } from "./disk.ts";
import type { Project } from "./project.ts";

/**
 * The shared ledger of a run, as it is in this checkout.
 *
 * @throws {MaestroError} If it is from a newer version, or of format 1 and damaged.
 */
export function readShared({ root, files }: Project, slug: string): SharedLedger & { hasFormat1: boolean } {
  const folder = files.confine(sharedPath(slug, "records"));
  function* texts(): Generator<[string, string]> {
    for (const { name, isFile } of unlessMissing(() => [...Deno.readDirSync(folder)]) ?? []) {
      const text = isFile && isSharedFile(name) ? readText(`${folder}/${name}`) : undefined;
      if (text !== undefined) yield [name, text];
    }
  }
  const shared = parseShared(slug, texts());
  const read = (name: Parameters<typeof sharedPath>[1]): string | undefined =>
    readText(files.confine(sharedPath(slug, name)));
  const journal = read("oldJournal");
  if (journal !== undefined) {
    addFormat1(shared, slug, {
      journal,
      plan: read("oldPlan"),
      memory: read("oldMemory"),
      state: read("state"),
    }, root);
  }
  return { ...shared, hasFormat1: journal !== undefined };
}
