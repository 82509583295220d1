import type { Json } from "../../../engine/base/json.ts";

/** One thing that Maestro puts in a settings file. */
export interface SettingsEntry {
  file: string;
  /** The keys that lead to the list that holds `item`, or to `value`. */
  at: string[];
  item?: Json;
  value?: Json;
  /** The file needs this key whoever uses it, so any value will do, and it stays while others' entries do. */
  scaffold?: true;
}

/** A settings file's text, edited in place so that all else in it stays as it was. */
export interface SettingsDocument {
  readonly text: string;
  /** The whole file, parsed. */
  readonly value: Json;
  /** Adds an item to the list at `at`. */
  append(at: string[], item: Json): void;
  /** Adds a key to an object that exists. */
  set(at: string[], value: Json): void;
  /** Removes a key or an item, and no comment. Gives false when that cannot be done safely. */
  remove(at: (string | number)[]): boolean;
}
