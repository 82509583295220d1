/** Finds mistyped keys in a map that also takes its author's own, where they would be ignored without a word. @module */
import { isValues, type Json, own, type Values } from "./json.ts";
import { nearest } from "./suggest.ts";

/** The names of some settings, or the sections that hold them. The section `*` has any name. */
export type KnownKeys = string[] | { [section: string]: KnownKeys };

export interface KeySlip {
  path: string[];
  message: string;
}

/** The keys that are one letter from a known one, or that have slipped out of their section. */
export function keySlips(values: Values, known: KnownKeys, above: string[] = []): KeySlip[] {
  const keys = Object.keys(values);
  return keys.flatMap((key, index) => {
    const [value, path] = [values[key], [...above, key]];
    const slip = (message: string): KeySlip => ({ path, message: `"${path.join(".")}" ${message}` });
    if (key.startsWith("\u00A0")) return slip("is indented with no-break spaces: use plain ones");
    const inner = sectionOf(known, key);
    if (inner && isValues(value)) return keySlips(value, inner, path);

    const [, runOn] = inner && typeof value === "string" && /^(\w+)\s*[:=]/.exec(value) || [];
    if (runOn && namesIn(inner).includes(runOn)) return slip(`holds text: write "${runOn}: VALUE" under it`);
    if (namesIn(known).includes(key)) return [];

    const previous = keys[index - 1];
    const belongsAbove = index > 0 && namesIn(sectionOf(known, previous)).includes(key);
    if (belongsAbove && !holds(values[previous], [key])) {
      return slip(`is not inside "${previous}": indent it, or move it if it is your own`);
    }
    const meant = nearest(key, namesIn(known), 1);
    if (meant && (Array.isArray(known) ? !Object.hasOwn(values, meant) : holds(value, known[meant]))) {
      return slip(`is not a setting: write "${meant}", or rename it if it is your own`);
    }
    return [];
  });
}

function namesIn(known: KnownKeys = []): string[] {
  return Array.isArray(known) ? known : Object.keys(known);
}

function sectionOf(known: KnownKeys, key: string): KnownKeys | undefined {
  return Array.isArray(known) ? undefined : own(known, key) ?? known["*"];
}

/** Whether a value is a map with any of these settings in it. */
function holds(value: Json, known: KnownKeys): boolean {
  return isValues(value) && Object.entries(value).some(([key, item]) => {
    const inner = sectionOf(known, key);
    return inner ? holds(item, inner) : namesIn(known).includes(key);
  });
}
