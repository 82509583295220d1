import { type OutputUnit, type Schema, type SchemaDraft, Validator } from "@cfworker/json-schema";
import type { Files } from "../../run/world.ts";
import { describeError, MaestroError } from "../../base/errors.ts";
import { isValues, type Json } from "../../base/json.ts";
import type { Builtin } from "../../run/builtins/builtin.ts";
import { complain, readJson } from "./file_checks.ts";

const MAX_COMPLAINTS = 20;
const DRAFTS: [RegExp, SchemaDraft][] = [[/draft-04/, "4"], [/draft-0[67]/, "7"], [/2019-09/, "2019-09"]];

/** These only announce that something inside them failed, which the units after them then name. */
const WRAPPERS = new Set([
  "properties",
  "patternProperties",
  "items",
  "prefixItems",
  "$ref",
  "allOf",
  "additionalProperties",
]);

export const jsonSchema: Builtin<{ path: string; schema: Json }> = (args, { files }) => {
  const path = args.path;
  const schema = schemaOf(args.schema, files);
  const file = readJson(files, path);
  if ("complaint" in file) return complain(file.complaint);

  const errors = validate(schema, file.value);
  // The validator also calls a known field "additional" when something is wrong inside it.
  const known = new Set(
    errors.flatMap(({ keyword, instanceLocation }) => keyword === "false" ? [] : instanceLocation),
  );
  const specific = errors.filter(({ keyword, instanceLocation }) =>
    !WRAPPERS.has(keyword) && !(keyword === "false" && known.has(instanceLocation))
  );
  const complaints = (specific.length ? specific : errors).map(({ instanceLocation, keyword, error }) => {
    const place = decodeURI(instanceLocation.slice(1));
    return `"${path}"${place && ` at ${place}`}: ${keyword === "false" ? "It is not allowed." : error}`;
  });
  const hidden = complaints.splice(MAX_COMPLAINTS).length;
  return { outputs: {}, complaints: hidden ? [...complaints, `… and ${hidden} more`] : complaints };
};

function schemaOf(argument: Json, files: Files): Schema | boolean {
  const source = typeof argument === "string" ? readJson(files, argument) : { value: argument };
  if ("complaint" in source) throw new MaestroError("usage", `Cannot read the schema: ${source.complaint}`);
  // The validator writes its own notes on the schema, so it gets a copy.
  if (isValues(source.value) || typeof source.value === "boolean") return structuredClone(source.value);
  throw new MaestroError("usage", "Cannot read the schema: it is not a JSON object");
}

function validate(schema: Schema | boolean, value: Json): OutputUnit[] {
  const declared = typeof schema === "object" ? String(schema.$schema) : "";
  const draft = DRAFTS.find(([pattern]) => pattern.test(declared))?.[1] ?? "2020-12";
  try {
    return new Validator(schema, draft, false).validate(value).errors;
  } catch (cause) {
    const reason = describeError(cause).split("\n")[0];
    throw new MaestroError("usage", `Cannot use the schema: ${reason}`, undefined, { cause });
  }
}
