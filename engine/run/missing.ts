import { describeError } from "../base/errors.ts";
import { isValues, type Json } from "../base/json.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Lookup } from "../workflow/templates/template.ts";
import { truncate } from "../base/text.ts";
import type { Files } from "./world.ts";

/** Says that a placeholder has no value, and what stands where its value was looked for. */
export function describeMissingValue(name: string, lookup: Lookup, files: Files): string {
  const keys = name.split(".");
  const plain = `\${${name}} has no value`;
  for (let depth = keys.length - 1; depth > 1; depth--) {
    const found = lookup(keys.slice(0, depth).join("."));
    if (found !== undefined) return `${plain}: ${whyNoField(found, keys[depth], files)}`;
  }
  return keys[0] === "inputs" ? `${plain}: give it as --input ${keys[1]}=VALUE` : plain;
}

function whyNoField(holder: Json, key: string, files: Files): string {
  const subject = isValues(holder) ? "its parent" : truncate(JSON.stringify(holder), 120);
  if (typeof holder === "string") {
    if (!/\.json$/i.test(holder)) return `${subject} is not the path of a .json file`;
    const text = files.read(holder);
    if (text === undefined) return `${subject} is no file that this workflow can read`;
    try {
      holder = JSON.parse(text);
    } catch (error) {
      return `${subject} is not valid JSON (${truncate(describeError(error), 120)})`;
    }
  }
  return `${subject} has no field "${key}"${isValues(holder) ? didYouMean(key, Object.keys(holder)) : ""}`;
}
