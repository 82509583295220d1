import { isValues } from "../../base/json.ts";
import { Spelled } from "./yaml_tags.ts";

export const DOCUMENT_LIMITS = {
  /** Of the text, and of what its aliases expand to. */
  characters: 16_000_000,
  /** That aliases may expand to. */
  values: 1_000_000,
  depth: 64,
} as const;

/** A limit in words, such as `1,000,000 values`. */
export function limitOf(measure: "characters" | "values"): string {
  return `${String(DOCUMENT_LIMITS[measure]).replace(/\B(?=(\d{3})+$)/g, ",")} ${measure}`;
}

/** Says which limit a tree passes once its shared parts are written out, without writing them out. */
export function expansionExcess(tree: unknown): string | undefined {
  type Size = { characters: number; values: number; depth: number };
  const sizes = new Map<unknown, Size>();
  const measure = (value: unknown, level: number): Size => {
    if (value instanceof Spelled || !(Array.isArray(value) || isValues(value))) {
      return { characters: String(value).length, values: 1, depth: 0 };
    }
    const known = sizes.get(value);
    if (known) return known;
    if (level > DOCUMENT_LIMITS.depth) return { characters: 0, values: 0, depth: level };
    // What an alias finds if it leads back into the value that is being measured.
    sizes.set(value, { characters: 0, values: 0, depth: Infinity });
    const size = { characters: 0, values: 1, depth: 1 };
    for (const [key, item] of Object.entries(value)) {
      const { characters, values, depth } = measure(item, level + 1);
      size.characters += characters + (Array.isArray(value) ? 0 : key.length);
      size.values += values;
      size.depth = Math.max(size.depth, depth + 1);
    }
    sizes.set(value, size);
    return size;
  };

  const { characters, values, depth } = measure(tree, 0);
  if (depth === Infinity) return "into themselves";
  if (depth > DOCUMENT_LIMITS.depth) return `more than ${DOCUMENT_LIMITS.depth} deep`;
  if (values > DOCUMENT_LIMITS.values) return `to more than ${limitOf("values")}`;
  if (characters > DOCUMENT_LIMITS.characters) return `to more than ${limitOf("characters")}`;
}
