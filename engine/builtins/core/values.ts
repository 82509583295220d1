import { normalize } from "pathe";
import { canonical } from "../../workflow/templates/condition.ts";
import { fromFnmatch, isPattern, relativePath } from "../../workflow/dialects/json_steps/fnmatch.ts";
import { MaestroError } from "../../base/errors.ts";
import { isValues, type Json, tryParseReported, type Values } from "../../base/json.ts";
import { toText } from "../../workflow/templates/template.ts";
import { truncate } from "../../base/text.ts";
import type { Builtin } from "../../run/builtins/builtin.ts";

const LONGEST_RANGE = 1_000_000;

export const compare: Builtin<{ value: Json; in?: Json[]; not_in?: Json[] }, { condition: boolean }> = (
  args,
) => {
  const value = canonical(toText(args.value));
  const among = (list: Json[]): boolean => list.some((item) => canonical(toText(item)) === value);
  return { outputs: { condition: (!args.in || among(args.in)) && !among(args.not_in ?? []) } };
};

// The output of a step that never ran is empty text.
export const concat: Builtin<{ lists: Json[] }, { items: Json[] }> = ({ lists }) => ({
  outputs: { items: lists.filter((list) => list !== "").flat() },
});

export const expand: Builtin<{ value?: Json; range?: Json; except?: Json[] }, { items: Json[] }> = (
  { value, range, except = [] },
  { files },
) => {
  const refuse = (given: Json | undefined, wanted: string): never => {
    throw new MaestroError(
      "usage",
      `Cannot list the items of ${truncate(JSON.stringify(given ?? ""), 200)}: it is not ${wanted}`,
    );
  };
  if (range !== undefined) {
    const length = /^\s*\d+\s*$/.test(toText(range)) ? Number(range) : Infinity;
    if (length > LONGEST_RANGE) refuse(range, `a whole number from 0 to ${LONGEST_RANGE}`);
    return { outputs: { items: Array.from({ length }, (_, index) => index) } };
  }
  // An input from the command line is text, even when it spells a list.
  const list = typeof value === "string" ? tryParseReported(value) : value;
  if (Array.isArray(list)) return { outputs: { items: list } };
  if (typeof value !== "string" || !value) return refuse(value, "a list or a pattern of files");
  const path = relativePath(value);
  const kind = files.kind(path);
  if (kind === "directory") refuse(value, `a pattern of files, such as "${path.replace(/\/*$/, "/*")}"`);
  const isFile = kind === "file" || kind === "blank";
  if (!isFile && !isPattern(path) && /[,\n]/.test(path)) refuse(value, 'a list, such as ["a", "b"]');
  const found = isFile ? [path] : isPattern(path) ? files.glob(fromFnmatch(path)) : [];
  const dropped = new Set(except.filter(isValues).flatMap(droppedFiles));
  return { outputs: { items: found.filter((file) => !dropped.has(file)) } };
};

function droppedFiles({ path, failures }: Values): string[] {
  const items = [failures].flat().filter(isValues).map(({ item }) => toText(item));
  return items.map((item) => normalize(toText(path).replaceAll("{item}", () => item)));
}
