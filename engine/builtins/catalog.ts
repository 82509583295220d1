import { MaestroError } from "../base/errors.ts";
import { own } from "../base/json.ts";
import type { BuiltinEntry, BuiltinPack, Builtins } from "../run/builtins/builtin.ts";
import { CORE_BUILTINS } from "./core_catalog.ts";

const catalogs = new WeakMap<readonly BuiltinPack[], Builtins>();

/**
 * The engine's own built-ins, and those of `packs`.
 *
 * @throws {MaestroError} If two have the same name.
 */
export function builtinsOf(packs: readonly BuiltinPack[]): Builtins {
  if (catalogs.has(packs)) return catalogs.get(packs)!;
  const catalog: Record<string, BuiltinEntry> = { ...CORE_BUILTINS };
  for (const pack of packs) {
    for (const [name, entry] of Object.entries(pack.builtins ?? {})) {
      if (own(catalog, name)) {
        const message = `Cannot add the pack "${pack.name}": there is already a built-in "${name}"`;
        throw new MaestroError("setup", message, "Give it another name in the pack");
      }
      catalog[name] = entry;
    }
  }
  catalogs.set(packs, catalog);
  return catalog;
}
