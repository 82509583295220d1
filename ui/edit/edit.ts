/**
 * Lossless editing: change a draft of a document's value, and only that change reaches its text.
 *
 * @module
 */
import { readDocument } from "../../engine/workflow/document/document.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { isValues, type Json, tryParseJson, type Values } from "../../engine/base/json.ts";
import { valueAt } from "../diagram/levels.ts";
import { changesBetween, type CopiedFrom, same, unaliasedCopy, type ValueChange } from "./changes.ts";
import { entry, type Style } from "./render.ts";
import { valueAsTyped, withSpellingsOf } from "./spelling.ts";
import { splice } from "./splice.ts";

/** Writing to an anchor changes its aliases too, which each further pass puts back. */
const MAX_PASSES = 4;

/**
 * The text after `change`, with every comment, quote and blank line that it did not touch.
 *
 * @throws {MaestroError} If the result would not read back as the draft. The text is then left alone.
 */
export function editText(text: string, change: (draft: Values) => void): string {
  const original = readDocument("", text);
  const before = valueAsTyped(original);
  if (before !== null && !isValues(before)) {
    throw new MaestroError(
      "lint",
      "Cannot edit a file that is not a map of keys",
      "Fix it in the YAML pane first",
    );
  }
  const origins: CopiedFrom = new WeakMap();
  const draft = unaliasedCopy(before ?? {}, origins) as Values;
  change(draft);
  if (before === null) {
    const lines = Object.entries(draft).flatMap(([key, value]) => entry(key, value, "yaml"));
    return [text.trimEnd(), ...lines, ""].join("\n").trimStart();
  }

  const styles: Style[] = tryParseJson(text) === undefined ? ["yaml", "json"] : ["json"];
  for (const style of styles) {
    let edited: string | undefined = text;
    let value: Json | undefined = before;
    for (let pass = 0; pass < MAX_PASSES && value !== undefined; pass++) {
      for (const step of changesBetween(value, draft, origins)) edited &&= write(edited, step, draft, style);
      value = edited === undefined ? undefined : valueOf(edited);
      if (same(value, draft)) return withSpellingsOf(original.tree, edited!);
    }
  }
  throw new MaestroError(
    "lint",
    "Cannot make this change without rewriting other parts of the file",
    "Make it in the YAML pane",
  );
}

/** Below an alias or a merge key there is no text to change, so the nearest value that has some is written out. */
function write(text: string, change: ValueChange, draft: Values, style: Style): string | undefined {
  let written = splice(text, change, style);
  let path = change.kind === "remove" || change.kind === "rename" ? change.path.slice(0, -1) : change.path;
  for (; written === undefined && path.length; path = path.slice(0, -1)) {
    const [key, value] = [path.at(-1), valueAt(draft, path)];
    if (value === undefined) continue;
    written = splice(text, { kind: "replace", path, value }, style);
    if (typeof key !== "string") continue;
    written ??= splice(text, { kind: "insert", path: path.slice(0, -1), index: Infinity, key, value }, style);
  }
  return written;
}

function valueOf(text: string): Json | undefined {
  return valueAsTyped(readDocument("", text));
}
