/** Remembers which file, and which place in it, each part of a composed workflow came from. @module */
import { own } from "../../base/json.ts";
import type { Document } from "../document/document.ts";
import { isMap as isTreeMap } from "../document/yaml_tags.ts";
import type { DocumentPath } from "../problem.ts";

export interface Origin {
  document: Document;
  path: DocumentPath;
}

/** A map as it was written, not yet checked against any schema. */
export type WrittenMap = Record<string, unknown>;

export function isWrittenMap(value: unknown): value is WrittenMap {
  return isTreeMap(value);
}

export function valueAt(tree: unknown, path: DocumentPath): unknown {
  return path.reduce(
    (value: unknown, key) =>
      Array.isArray(value) ? value[Number(key)] : isWrittenMap(value) ? own(value, String(key)) : undefined,
    tree,
  );
}

export function inside({ document, path }: Origin, ...keys: DocumentPath): Origin {
  return { document, path: [...path, ...keys] };
}

export class Origins {
  readonly #parts = new WeakMap<object, Origin>();
  /** For keys that an overlay set in a map from elsewhere. */
  readonly #keys = new WeakMap<object, Map<string | number, Origin>>();

  /** A copy that shares nothing, so that an edit of one step never reaches another through a YAML alias. */
  copy(value: unknown, origin: Origin): unknown {
    if (!Array.isArray(value) && !isWrittenMap(value)) return value;
    const copy = Array.isArray(value)
      ? value.map((item, index) => this.copy(item, inside(origin, index)))
      : Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, this.copy(item, inside(origin, key))]),
      );
    this.#parts.set(copy, origin);
    return copy;
  }

  set(map: WrittenMap, key: string, value: unknown, origin: Origin): void {
    // Not by assignment, which would take a key named "__proto__" for the prototype.
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
    this.#keys.set(map, (this.#keys.get(map) ?? new Map<string, Origin>()).set(key, origin));
  }

  /** A JSON merge patch: maps are merged, `null` deletes a key, and anything else replaces it. */
  merge(map: WrittenMap, patch: WrittenMap, origin: Origin): void {
    for (const [key, value] of Object.entries(patch)) {
      const [current, at] = [own(map, key), inside(origin, key)];
      if (value === null) delete map[key];
      else if (isWrittenMap(value) && isWrittenMap(current)) this.merge(current, value, at);
      else this.set(map, key, this.copy(value, at), at);
    }
  }

  /** Where the value at a path of a composed tree was written. */
  find(tree: WrittenMap, path: DocumentPath): Origin {
    let origin = this.#parts.get(tree)!;
    let value: unknown = tree;
    for (const key of path) {
      const setAt = isWrittenMap(value) ? this.#keys.get(value)?.get(key) : undefined;
      value = valueAt(value, [key]);
      const copied = isWrittenMap(value) || Array.isArray(value) ? this.#parts.get(value) : undefined;
      origin = copied ?? setAt ?? inside(origin, key);
    }
    return origin;
  }
}
