/**
 * Storing each large value once. It is replaced by `$value:HASH`, and kept under that hash.
 *
 * @module
 */
import { digestChunks } from "../../base/digest.ts";
import { isValues, type Json, mapValues } from "../../base/json.ts";

export const REFERENCE = "$value:";

/** The fields that hold users' values, at any depth of a state or a record. What they hold is never mutated. */
export const VALUE_FIELDS: ReadonlySet<string> = new Set(["inputs", "outputs", "items", "item", "outer"]);

const HASH_LENGTH = 24;

export interface ValueTable {
  /** @throws If there is no such value. */
  get(hash: string): Json;
  set(hash: string, packed: Json): void;
}

interface Packed {
  json: Json;
  /** The rough length of its JSON text. */
  size: number;
}

export class Packer {
  /** So that a large value is hashed once, however often the state is saved, and is in memory once. */
  readonly #references = new WeakMap<object, string>();
  readonly #values = new Map<string, Json>();

  /** @param minSize The smallest value that is replaced. */
  constructor(readonly table: ValueTable, readonly minSize: number) {}

  pack<T>(value: T): T {
    return this.#pack(value as Json, false).json as T;
  }

  unpack<T>(value: T): T {
    return this.#unpack(value as Json) as T;
  }

  /** The same for a value that was parsed from `text`, which shows at a glance if it holds no reference. */
  unpackParsed<T>(value: T, text: string): T {
    return text.includes(REFERENCE) ? this.unpack(value) : value;
  }

  #pack(value: Json, isValue: boolean): Packed {
    if (typeof value === "string") {
      const plain = value.length < this.minSize && !value.startsWith(REFERENCE);
      return plain ? { json: value, size: value.length + 2 } : this.#replace(value, value);
    }
    if (typeof value !== "object" || value === null) return { json: value, size: 5 };
    const known = this.#references.get(value);
    if (known) return { json: known, size: known.length };
    let size = 2;
    const inner = (item: Json, key = ""): Json => {
      const packed = this.#pack(item, isValue || VALUE_FIELDS.has(key));
      size += key.length + packed.size + 2;
      return packed.json;
    };
    const json = Array.isArray(value) ? value.map((item) => inner(item)) : mapValues(value, inner);
    // Whatever holds a large text is replaced too, since text cannot be remembered by identity.
    const holdsReference = isValue && Object.values(json).some(isReference);
    return isValue && (size >= this.minSize || holdsReference) ? this.#replace(value, json) : { json, size };
  }

  #replace(value: Json, packed: Json): Packed {
    const hash = digestChunks([new TextEncoder().encode(JSON.stringify(packed))]).slice(0, HASH_LENGTH);
    this.table.set(hash, packed);
    this.#remember(hash, value);
    return { json: REFERENCE + hash, size: REFERENCE.length + HASH_LENGTH };
  }

  #unpack(value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.#unpack(item));
    if (isValues(value)) return mapValues(value, (item) => this.#unpack(item));
    if (!isReference(value)) return value;
    const hash = value.slice(REFERENCE.length);
    if (!this.#values.has(hash)) {
      const packed = this.table.get(hash);
      this.#remember(hash, typeof packed === "string" ? packed : this.#unpack(packed));
    }
    return this.#values.get(hash)!;
  }

  #remember(hash: string, value: Json): void {
    if (!this.#values.has(hash)) this.#values.set(hash, value);
    if (typeof value === "object" && value) this.#references.set(value, REFERENCE + hash);
  }
}

function isReference(value: Json): value is string {
  return typeof value === "string" && value.startsWith(REFERENCE);
}
