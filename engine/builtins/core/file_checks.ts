import { SECRET_FAULT } from "../../run/secrets.ts";
import type { Files } from "../../run/world.ts";
import { describeError } from "../../base/errors.ts";
import { isValues, type Json, own } from "../../base/json.ts";
import { didYouMean } from "../../base/suggest.ts";
import { quoteAll, truncate } from "../../base/text.ts";
import type { Builtin, BuiltinResult } from "../../run/builtins/builtin.ts";

const FAULTS = {
  blank: "is empty",
  missing: "does not exist",
  directory: "is a folder, not a file",
  outside: "is outside the project",
  special: "is not a regular file",
  secret: SECRET_FAULT,
} as const;

/** Why a path is not a file with something in it; `undefined` when it is one. */
export function faultOf(files: Files, path: string): string | undefined {
  const kind = files.kind(path);
  return kind === "file" ? undefined : `"${path}" ${FAULTS[kind]}`;
}

/** A JSON file's value, or the complaint that its writer needs to hear. */
export function readJson(files: Files, path: string): { value: Json } | { complaint: string } {
  const complaint = faultOf(files, path);
  if (complaint) return { complaint };
  try {
    return { value: JSON.parse(files.read(path)!) };
  } catch (error) {
    const reason = truncate(describeError(error), 200);
    return { complaint: `"${path}" must hold JSON and nothing else, not even a code fence: ${reason}` };
  }
}

export function complain(complaint: string | undefined): BuiltinResult {
  return { outputs: {}, complaints: complaint ? [complaint] : [] };
}

export const fileNonempty: Builtin<{ path: string }> = ({ path }, { files }) =>
  complain(faultOf(files, path));

export const choiceIn: Builtin<{ path: string; key: string; allowed: Json[] }> = (args, { files }) => {
  const { path, key, allowed } = args;
  const file = readJson(files, path);
  if ("complaint" in file) return complain(file.complaint);
  if (!isValues(file.value)) return complain(`"${path}" must hold a JSON object with the field "${key}"`);
  const choice = own(file.value, key);
  const wanted = `one of ${quoteAll(allowed)}`;
  if (choice === undefined) return complain(`"${path}" has no field "${key}", which must be ${wanted}`);
  const text = JSON.stringify(choice);
  if (allowed.some((value) => JSON.stringify(value) === text)) return complain(undefined);
  const hint = typeof choice === "string" ? didYouMean(choice, allowed.map(String)) : "";
  return complain(`"${key}" in "${path}" is ${truncate(text, 200)}, but must be ${wanted}${hint}`);
};
