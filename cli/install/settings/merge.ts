// Brings Maestro's entries in one settings file up to date, and touches nobody else's.
import { isDeepStrictEqual } from "node:util";
import { MaestroError } from "../../../engine/base/errors.ts";
import type { Json, Values } from "../../../engine/base/json.ts";
import { normalizeText, styledLike } from "../../../engine/base/text.ts";
import type { SettingsDocument, SettingsEntry } from "./entry.ts";
import { JsonDocument } from "./json_document.ts";
import { TomlDocument } from "./toml_document.ts";

/** What Maestro added to one file, and so may take away. */
export interface Ownership {
  entries: Omit<SettingsEntry, "file">[];
  /** The objects and lists that it made to hold them, outermost first. `[]` is the file itself. */
  made: string[][];
}

export interface MergedSettings {
  /** `undefined` when the file should not exist. */
  text: string | undefined;
  owned: Ownership;
  /** The keys of entries that the user has changed, which were left as they are. */
  kept: string[];
}

type Placed = Ownership["entries"][number];

export function mergeSettings(
  file: string,
  original: string | undefined,
  wanted: Placed[],
  before: Ownership = { entries: [], made: [] },
): MergedSettings {
  try {
    const text = normalizeText(original ?? "");
    const document = file.endsWith(".toml") ? new TomlDocument(text) : new JsonDocument(text);
    const merge = new Merge(document, before, original === undefined);
    const untouched = document.text;
    merge.run(wanted);

    const { owned } = merge;
    const kept = [...new Set(merge.kept)];
    const isOursAndEmpty = owned.made.some((at) => at.length === 0) &&
      /^\s*(\{\s*\})?\s*$/.test(document.text);
    if (isOursAndEmpty) return { text: undefined, owned, kept };
    return {
      text: document.text === untouched ? original : styledLike(original ?? "", document.text),
      owned,
      kept,
    };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new MaestroError("setup", `Cannot merge into "${file}": ${error.message}`, "Fix it and try again.");
  }
}

class Merge {
  readonly owned: Ownership;
  readonly kept: string[] = [];

  constructor(readonly document: SettingsDocument, before: Ownership, isNew: boolean) {
    this.owned = isNew ? { entries: [], made: [[]] } : structuredClone(before);
  }

  run(wanted: Placed[]): void {
    const retired = this.owned.entries.filter((entry) => !includes(wanted, entry));
    this.owned.entries = this.owned.entries.filter((entry) => includes(wanted, entry));
    for (const entry of retired) if (!entry.scaffold) this.#remove(entry);
    const overruled = wanted.filter((entry) => this.#isOverruled(entry));
    for (const entry of wanted) {
      if (overruled.includes(entry)) this.kept.push(entry.at.join("."));
      else this.#add(entry);
    }
    this.#prune();
    const scaffolds = retired.filter((entry) => entry.scaffold);
    if (countLeaves(this.document.value) > scaffolds.length) return;
    for (const entry of scaffolds) this.#remove(entry);
    this.#prune();
  }

  /** Whether the user has retuned a hook that Maestro added, or struck one of its rules from among the rest. */
  #isOverruled({ at, item }: Placed): boolean {
    const found = this.#get(at);
    const ours = this.owned.entries.filter((entry) => isDeepStrictEqual(entry.at, at));
    if (item === undefined || !Array.isArray(found) || found.some((other) => covers(other, item))) {
      return false;
    }
    if (typeof item !== "string") {
      return found.some((other) => commandsIn(other).some((command) => commandsIn(item).includes(command)));
    }
    return ours.some((entry) => entry.item === item) && ours.some((entry) => found.includes(entry.item!));
  }

  #add(entry: Placed): void {
    const { at, item, value, scaffold } = entry;
    const found = this.#get(at);
    if (item !== undefined) {
      if (Array.isArray(found) && found.some((other) => covers(other, item))) return;
      this.#makeContainers(at, []);
      this.document.append(at, item);
    } else if (found === undefined) {
      this.#makeContainers(at.slice(0, -1), {});
      this.document.set(at, value!);
    } else {
      if (!scaffold && !covers(found, value!)) this.kept.push(at.join("."));
      return;
    }
    if (!includes(this.owned.entries, entry)) this.owned.entries.push(entry);
  }

  #remove({ at, item, value, scaffold }: Placed): void {
    const found = this.#get(at);
    const candidates = item === undefined ? [found] : Array.isArray(found) ? found : [];
    const ours = (item ?? value)!;
    const index = candidates.findIndex((other) => covers(other, ours) && covers(ours, other));
    if (index !== -1 && this.document.remove(item === undefined ? at : [...at, index])) return;
    const remains = item === undefined
      ? found !== undefined
      : candidates.some((other) => covers(other, ours));
    if (remains && !scaffold) this.kept.push(at.join("."));
  }

  #makeContainers(at: string[], innermost: Json): void {
    for (let length = 0; length <= at.length; length++) {
      const path = at.slice(0, length);
      const empty = length === at.length ? innermost : {};
      const found = this.#get(path);
      if (found === undefined) {
        this.document.set(path, empty);
        if (!includes(this.owned.made, path)) this.owned.made.push(path);
      } else if (!isContainer(found) || Array.isArray(found) !== Array.isArray(empty)) {
        const name = length === 0 ? "the top level" : `"${path.join(".")}"`;
        throw new SyntaxError(`${name} should be ${Array.isArray(empty) ? "a list" : "an object"}`);
      }
    }
  }

  #prune(): void {
    for (const at of this.owned.made.toReversed()) {
      const found = this.#get(at);
      if (at.length === 0 || !isContainer(found) || Object.keys(found).length > 0) continue;
      if (this.document.remove(at)) this.owned.made = this.owned.made.filter((other) => other !== at);
    }
  }

  #get(at: string[]): Json | undefined {
    return at.reduce<Json | undefined>(
      (parent, key) => (parent as Values | undefined)?.[key],
      this.document.value,
    );
  }
}

/** Whether `theirs` holds all of `ours`, as when a user has added a timeout to our hook. */
function covers(theirs: Json | undefined, ours: Json | undefined): boolean {
  if (!isContainer(ours) || !isContainer(theirs)) return theirs === ours;
  if (Array.isArray(ours)) {
    return Array.isArray(theirs) && ours.every((item) => theirs.some((other) => covers(other, item)));
  }
  return Object.entries(ours).every(([key, value]) => covers((theirs as Values)[key], value));
}

function commandsIn(hook: Json): string[] {
  if (!isContainer(hook)) return [];
  return Object.entries(hook).flatMap(([key, value]) =>
    key === "command" ? String(value) : commandsIn(value)
  );
}

function includes<T>(list: T[], wanted: T): boolean {
  return list.some((other) => isDeepStrictEqual(other, wanted));
}

function isContainer(value: Json | undefined): value is Values | Json[] {
  return typeof value === "object" && value !== null;
}

function countLeaves(value: Json): number {
  const children = isContainer(value) ? Object.values(value) : [];
  return children.reduce<number>((sum, child) => sum + countLeaves(child), 0) || 1;
}
