import { isValues, type Json, type Values } from "../../engine/base/json.ts";
import type { DocumentPath } from "../../engine/workflow/problem.ts";
import { valueAt } from "../diagram/levels.ts";

/** Sets a value in place, making the maps and lists on the way. `undefined` removes it. */
export function setAt(root: Json, path: DocumentPath, value: Json | undefined): void {
  const [key, ...rest] = path;
  if (rest.length) {
    const inner = valueAt(root, [key]);
    if (!Array.isArray(inner) && !isValues(inner)) {
      if (value === undefined) return;
      setAt(root, [key], typeof rest[0] === "number" ? [] : {});
    }
    return setAt(valueAt(root, [key])!, rest, value);
  }
  if (value !== undefined && isValues(root) && !Object.hasOwn(root, key)) add(root, String(key), value);
  else if (value !== undefined) define(root as Values, String(key), value);
  else if (Array.isArray(root)) root.splice(Number(key), 1);
  else delete (root as Values)[key];
}

/** Renames a key in place, keeping its position. */
export function renameKey(map: Values, from: string, to: string): void {
  for (const [key, value] of Object.entries(map)) {
    delete map[key];
    define(map, key === from ? to : key, value);
  }
}

/** Keys that read best at the end of a step or a file. */
const CLOSING_KEYS = ["nodes", "steps", "branches", "next", "routes"];

/** Adds a key where an author would: a type or label after the id, anything else before the steps and routes. */
function add(map: Values, key: string, value: Json): void {
  const entries = Object.entries(map);
  const index = CLOSING_KEYS.includes(key)
    ? -1
    : entries.findIndex(([other]) =>
      key === "label" || key === "type" ? other !== "id" && other !== "type" : CLOSING_KEYS.includes(other)
    );
  define(map, key, value);
  for (const [later] of index < 0 ? [] : entries.slice(index)) {
    const moved = map[later];
    delete map[later];
    define(map, later, moved);
  }
}

/** Plain assignment would treat a key named `__proto__` as the prototype. */
function define(map: Values, key: string, value: Json): void {
  Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}
