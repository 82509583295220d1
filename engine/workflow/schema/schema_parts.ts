/**
 * Valibot schemas for what people type. They differ from the stock ones where YAML needs it: a scalar is
 * text as typed, a blank value is an absent one, a list is no map, and every unknown key is reported.
 *
 * Each also carries the JSON Schema that stands for it, where the stock conversion would not do.
 *
 * @module
 */
import * as v from "valibot";
import { type Json, type Values } from "../../base/json.ts";
import type { Hints, SchemaIssue } from "./shape.ts";
import { isMap, resolveScalars, Spelled } from "../document/yaml_tags.ts";

type Schema<T> = v.GenericSchema<unknown, T>;
type Dataset = { typed?: boolean; value: unknown; issues?: SchemaIssue[] };
type Run = (dataset: Dataset, config: v.Config<SchemaIssue>) => Dataset;

/** `base` as tools see it, with `run` deciding what it accepts. */
function running<T, Base extends object>(base: Base, run: Run): Omit<Base, keyof Schema<T>> & Schema<T> {
  // The Standard Schema entry is bound to `base`, so it would skip `run`.
  return { ...base, "~standard": undefined, "~run": run } as unknown as Base & Schema<T>;
}

function runOn(schema: v.GenericSchema, value: unknown, config: v.Config<SchemaIssue>): Dataset {
  return schema["~run"]({ value }, config);
}

function refuse(input: unknown, expected: string, hints?: Hints): Dataset {
  const issue: SchemaIssue = {
    kind: "schema",
    type: "custom",
    input,
    expected,
    received: "",
    message: "",
    ...hints,
  };
  return { typed: false, value: input, issues: [issue] };
}

/** A leaf whose `read` gives `undefined` for what it does not accept. */
function leaf<T>(expected: string, json: Values, read: (input: unknown) => T | undefined, hints?: Hints) {
  return running<T, v.UnknownSchema & { json: Values }>({ ...v.unknown(), json }, ({ value: input }) => {
    const value = read(input);
    return value === undefined ? refuse(input, expected, hints) : { typed: true, value };
  });
}

function asText(input: unknown): string | undefined {
  return input instanceof Spelled || typeof input !== "object" ? String(input) : undefined;
}

export const text: Schema<string> = leaf("text", { type: ["string", "number", "boolean"] }, asText);

/** Unlike other text, never a bare `true` or `3`: nobody means a file by those. */
export const filePath: Schema<string> = leaf(
  "a path",
  { type: "string", pattern: "\\S" },
  (input) => typeof input === "string" && input.trim() ? input : undefined,
);

export const flag: Schema<boolean> = leaf("true or false", { type: "boolean" }, (input) => {
  const value = input instanceof Spelled ? input.value : input;
  return typeof value === "boolean" ? value : undefined;
});

/** Any value, with numbers as numbers. */
export const anything: Schema<Json> = leaf("a value", {}, (input) => resolveScalars(input, "value"));

/** Any value that will end up in text, so `1.10` stays as it was typed. */
export const asTyped: Schema<Json> = leaf("a value", {}, (input) => resolveScalars(input, "text"));

export function matching(pattern: RegExp, expected: string, hints?: Hints): Schema<string> {
  return leaf(expected, { type: "string", pattern: pattern.source }, (input) => {
    const value = asText(input);
    return value !== undefined && pattern.test(value) ? value : undefined;
  }, hints);
}

export function oneOf<const Word extends string>(...known: Word[]): Schema<Word> {
  return leaf("", { type: "string", enum: known }, (input) => known.find((word) => word === input), {
    known,
  });
}

export function numberIn(
  type: "integer" | "number",
  min: number,
  max: number,
  hints?: Hints,
): Schema<number> {
  const kind = type === "integer" ? "a whole number" : "a number";
  const expected = min === max ? String(min) : `${kind} from ${min} to ${max}`;
  return leaf(expected, { type, minimum: min, maximum: max }, (input) => {
    const value = Number(asText(input)?.trim() || NaN);
    return value >= min && value <= max && (type === "number" || Number.isInteger(value)) ? value : undefined;
  }, hints);
}

export function listOf<T>(item: Schema<T>, min = 0, hints?: Hints & { expected?: string }): Schema<T[]> {
  const base = v.array(item);
  const expected = min ? `a list of ${min} or more` : "a list";
  return running({ ...base, min }, ({ value }, config) => {
    const fits = Array.isArray(value) && value.length >= min;
    return fits ? runOn(base, value, config) : refuse(value, expected, hints);
  });
}

/** `first` for the values that `isFirst` picks, else `second`. Unlike a union, it blames only one of them. */
export function either<A, B>(isFirst: (input: unknown) => boolean, first: Schema<A>, second: Schema<B>) {
  const run: Run = ({ value }, config) => runOn(isFirst(value) ? first : second, value, config);
  return running<A | B, object>(v.union([first, second]), run) as Schema<A | B>;
}

/** A list, or its only item. */
export function oneOrMore<T>(item: Schema<T>): Schema<T[]> {
  const list = listOf(item);
  return running(v.union([item, list]), ({ value }, config) => {
    const result = runOn(Array.isArray(value) ? list : item, value, config);
    return Array.isArray(value) || result.issues ? result : { typed: true, value: [result.value] };
  });
}

/** Gives every issue of a schema the same hints, such as a code of its own. */
export function hinting<T>(schema: Schema<T>, hints: Hints): Schema<T> {
  return running(schema, ({ value }, config) => {
    const result = runOn(schema, value, config);
    for (const issue of result.issues ?? []) Object.assign(issue, hints);
    return result;
  });
}

function within(
  input: Values,
  key: string,
  origin: "key" | "value",
  { issues = [] }: Dataset,
): SchemaIssue[] {
  const step: v.ObjectPathItem = { type: "object", origin, input, key, value: input[key] };
  return issues.map((issue) => ({ ...issue, path: [step, ...issue.path ?? []] }));
}

/** Runs `check` on each entry of a map. An entry for which it gives nothing is left out. */
function runEntries(
  input: Values,
  check: (key: string, issues: SchemaIssue[]) => Dataset | undefined,
): Dataset {
  const issues: SchemaIssue[] = [];
  const entries: [string, unknown][] = [];
  for (const key of Object.keys(input)) {
    const result = check(key, issues);
    if (!result) continue;
    if (result.issues) { for (const issue of within(input, key, "value", result)) issues.push(issue); }
    entries.push([key, result.value]);
  }
  return {
    typed: !issues.length,
    value: Object.fromEntries(entries),
    issues: issues.length ? issues : undefined,
  };
}

/** A map whose keys the author chooses. The stock record would drop one named `prototype`. */
export function mapOf<T>(item: Schema<T>): Schema<Record<string, T>> {
  return running(v.record(v.string(), item), ({ value }, config) => {
    if (Array.isArray(value) && !value.length) return { typed: true, value: {} };
    return isMap(value)
      ? runEntries(value, (key) => runOn(item, value[key], config))
      : refuse(value, "a map");
  });
}

/** One key of a {@link closed} map. */
export interface Field<T = unknown, Required extends boolean = boolean> {
  schema: Schema<T>;
  description: string;
  required: Required;
  /** For when a required key is absent. */
  hints?: Hints;
  /** Refuse a blank value, which would otherwise count as an absent one. */
  notBlank?: boolean;
}

export function required<T>(schema: Schema<T>, description: string, hints?: Hints): Field<T, true> {
  return { schema, description, required: true, hints };
}

export function optional<T>(schema: Schema<T>, description: string, notBlank = false): Field<T, false> {
  return { schema, description, required: false, notBlank };
}

export type Fields = Record<string, Field>;

export type Filled<F extends Fields> =
  & { [Key in keyof F as F[Key]["required"] extends true ? Key : never]: v.InferOutput<F[Key]["schema"]> }
  & { [Key in keyof F as F[Key]["required"] extends true ? never : Key]?: v.InferOutput<F[Key]["schema"]> };

export type Closed<F extends Fields> = Schema<Filled<F>> & { fields: F };

/** A map with these keys and no others. `unknown` hints at the issues of the others. */
export function closed<F extends Fields>(noun: string, fields: F, unknown?: Hints): Closed<F> {
  const known = Object.keys(fields);
  const needed = known.filter((key) => fields[key].required);
  return running({ ...v.unknown(), fields }, ({ value }, config) => {
    if (!isMap(value)) return refuse(value, "a map");
    const result = runEntries(value, (key, issues) => {
      if (!Object.hasOwn(fields, key)) {
        issues.push(...within(value, key, "key", refuse(key, "never", { noun, known, ...unknown })));
      } else if (value[key] !== null || fields[key].notBlank) {
        return runOn(fields[key].schema, value[key], config);
      }
    });
    for (const key of needed) {
      if ((value[key] ?? null) !== null) continue;
      const missing = within(value, key, "key", refuse(undefined, key, { noun, ...fields[key].hints }));
      result.typed = false;
      (result.issues ??= []).push(...missing);
    }
    return result;
  });
}

/** Reads a shorthand as the longer form that `schema` takes. */
export function expanding<T>(schema: Schema<T>, expand: (input: unknown) => unknown): Schema<T> {
  return running(schema, ({ value }, config) => runOn(schema, expand(value), config));
}

/** Whichever schema `choose` gives for the value. It may refer to schemas that are declared later. */
export function choosing(choose: (input: unknown) => v.GenericSchema): Schema<unknown> {
  return running(v.unknown(), ({ value }, config) => runOn(choose(value), value, config));
}
