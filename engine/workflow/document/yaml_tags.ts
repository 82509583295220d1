/** How YAML's scalars, lists and maps become values. @module */
import {
  boolCoreTag,
  defineMappingTag,
  floatCoreTag,
  intCoreTag,
  mapTag,
  mergeTag,
  NOT_RESOLVED,
  nullCoreTag,
  type ScalarTagDefinition,
  Schema,
  seqTag,
  strTag,
  type TagDefinition,
} from "js-yaml";
import { isValues, type Json, mapValues, type Values } from "../../base/json.ts";

/** A number or boolean that would not print the way it was typed, such as `007`, `1.10` or `True`. */
export class Spelled {
  constructor(readonly value: number | boolean, readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

/** Replaces each {@link Spelled} in a tree by its value, or by the text that was typed; a pattern picks the values. */
export function resolveScalars(tree: unknown, keep: "value" | "text" | RegExp): Json {
  if (tree instanceof Spelled) {
    const asValue = typeof tree.value === "boolean" ||
      (keep instanceof RegExp ? keep.test(tree.text) : keep === "value");
    return asValue ? tree.value : tree.text;
  }
  if (Array.isArray(tree)) return tree.map((item) => resolveScalars(item, keep));
  return isValues(tree) ? mapValues(tree, (item) => resolveScalars(item, keep)) : tree as Json;
}

function keepingSpelling(tag: ScalarTagDefinition<number | boolean>): ScalarTagDefinition {
  return {
    ...tag,
    resolve(source, isExplicit, tagName) {
      const value = tag.resolve(source, isExplicit, tagName);
      if (value === NOT_RESOLVED || String(value) === source) return value;
      // JSON has no infinity, and a long id must not be rounded: both stay text.
      const lossy = typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
      return lossy ? source : new Spelled(value, source);
    },
  };
}

const map: typeof mapTag = {
  ...mapTag,
  addPair: (carrier, key, value) => mapTag.addPair(carrier, keyOf(key), value),
  has: (carrier, key) => mapTag.has(carrier, keyOf(key)),
};

function keyOf(key: unknown): unknown {
  return key instanceof Spelled ? key.text : key;
}

/** Reads `!name {…}` as `{name: {…}}`. */
function wrapping(name: string): TagDefinition {
  return defineMappingTag(`!${name}`, {
    create: map.create,
    addPair: map.addPair,
    has: map.has,
    keys: map.keys,
    get: map.get,
    identify: () => false,
    finalize: (fields): Record<string, unknown> => ({ [name]: fields }),
  });
}

export const YAML_TAGS: Schema = new Schema([
  strTag,
  seqTag,
  map,
  nullCoreTag,
  keepingSpelling(boolCoreTag),
  keepingSpelling(intCoreTag),
  keepingSpelling(floatCoreTag),
  mergeTag,
  wrapping("retry"),
  wrapping("fallback"),
]);

/** Whether part of a document's tree is a map. A `Spelled` scalar is an object too. */
export function isMap(value: unknown): value is Values {
  return isValues(value) && !(value instanceof Spelled);
}
