/**
 * Lets by a few slips that are not YAML but have one meaning, and that workflows for the Python engine hold.
 *
 * A mend swaps the offending characters for stand-ins, which keeps every offset; `restore` swaps them back
 * in the parsed strings.
 *
 * @module
 */
import { isValues } from "../../base/json.ts";
import { Spelled } from "./yaml_tags.ts";

const MASKED = "{}:\\";
/** Unicode reserves these for a program's own use. */
const STAND_INS = "\uFDD0\uFDD1\uFDD2\uFDD3";

export interface Mend {
  text: string;
  /** What to tell the author; nothing where other YAML readers agree. */
  warning?: string;
}

export function canMend(text: string): boolean {
  return !new RegExp(`[${STAND_INS}]`).test(text);
}

/** Mends the slip behind the parser's complaint at `offset`, if it is a known one. */
export function mend(text: string, offset: number, reason: string): Mend | undefined {
  const start = text.lastIndexOf("\n", offset - 1) + 1;
  const end = (text.indexOf("\n", offset) + 1 || text.length + 1) - 1;
  const line = text.slice(start, end);
  const changed = (mended: string, warning?: string): Mend | undefined =>
    mended === text ? undefined : { text: mended, warning };
  const withLine = (mended: string): string => text.slice(0, start) + mended + text.slice(end);

  if (text.startsWith("${", offset - 1)) {
    // All at once, since a masked placeholder reads the same anywhere.
    const masked = text.replace(
      /\$\{(?:[\w.-]|\$\{[\w.-]+\})+\}/g,
      (placeholder) => mask(placeholder, /[{}]/g),
    );
    return changed(masked, "Inside [ ] or { }, put quotes around text that holds a placeholder");
  }
  if (/escape|hexadecimal/.test(reason)) {
    const masked = line.replace(/\\./g, (escape) => /[nt"\\]/.test(escape[1]) ? escape : mask(escape, /\\/g));
    return changed(withLine(masked), "Between double quotes, write a backslash twice; or use single quotes");
  }
  if (reason.includes("deficient") && /^ *[\]}]/.test(line)) {
    // A closing bracket under its key: move it up to the line before.
    const above = text.slice(text.lastIndexOf("\n", start - 2) + 1, start);
    return /(?:^|\s)#/.test(above) ? undefined : changed(`${text.slice(0, start - 1)} ${text.slice(start)}`);
  }
  const key = /^ *(?:- +)*[\w-]+: +(?=[^\s"'[{|>&*!#])/.exec(line)?.[0];
  if (key && text[offset] === ":" && offset >= start + key.length) {
    return changed(
      withLine(key + mask(line.slice(key.length), /:/g)),
      'Put quotes around text that holds ": "',
    );
  }
}

function mask(text: string, characters: RegExp): string {
  return text.replace(characters, (character) => STAND_INS[MASKED.indexOf(character)]);
}

/** Puts the real characters back in a tree that was parsed from mended text. */
export function restore(tree: unknown): unknown {
  if (typeof tree === "string") {
    return tree.replace(/[\uFDD0-\uFDD3]/g, (one) => MASKED[STAND_INS.indexOf(one)]);
  }
  if (Array.isArray(tree)) return tree.map(restore);
  if (!isValues(tree) || tree instanceof Spelled) return tree;
  return Object.fromEntries(Object.entries(tree).map(([key, value]) => [restore(key), restore(value)]));
}
