// Schema parts and checks that the pack's JSON files share.
import * as v from "valibot";
import { type DocumentPath, isValues } from "../../../engine/pack.ts";
import type { Hints } from "../../../engine/pack_parsers.ts";
import type { DataFile } from "./data_file.ts";

export const TEXT = v.pipe(v.string("must be text"), v.regex(/\S/, "must be non-blank text"));

export function listOf<Item extends v.GenericSchema>(item: Item): v.ArraySchema<Item, string> {
  return v.array(item, "must be a list");
}

/** Exactly these fields. Unlike `strictObject`, it reports every unknown one, with what was probably meant. */
export function exactly<Entries extends v.ObjectEntries>(
  noun: string,
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  const object = v.looseObject(entries, "must be an object");
  return v.pipe(
    object,
    v.rawCheck<v.InferOutput<typeof object>>(({ dataset, addIssue }) => {
      const input = dataset.value;
      if (!isValues(input)) return;
      const known = Object.keys(entries);
      for (const issue of dataset.issues ?? []) if (issue.path?.length === 1) Object.assign(issue, { noun });
      for (const key of Object.keys(input).filter((key) => !known.includes(key))) {
        addIssue({ input: key, path: [{ type: "object", origin: "key", input, key, value: input[key] }] });
        Object.assign(dataset.issues?.at(-1) ?? {}, { kind: "schema" }, { known, noun } satisfies Hints);
      }
    }),
  );
}

export function checkFeatureSlug(
  file: DataFile,
  written: string | undefined,
  expected: string | undefined,
): void {
  if (written && expected && written !== expected) {
    file.error(["feature_slug"], `"feature_slug" is "${written}": write "${expected}"`);
  }
}

/** Reports each id that is used again. `pathOf` gives the place of the id with that index. */
export function checkUnique(
  file: DataFile,
  ids: (string | undefined)[],
  pathOf: (index: number) => DocumentPath,
): void {
  const seen = new Set<string>();
  ids.forEach((id, index) => {
    if (id === undefined) return;
    if (seen.has(id)) file.error(pathOf(index), `"${id}" is used twice: make each one different`);
    seen.add(id);
  });
}
