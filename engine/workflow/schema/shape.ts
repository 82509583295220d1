/** Checks a document against a valibot schema, and words what is wrong as findings. @module */
import * as v from "valibot";
import { isValues, type Json } from "../../base/json.ts";
import type { DocumentPath, Finding } from "../problem.ts";
import { nearest } from "../../base/suggest.ts";
import { quoteAll, truncate } from "../../base/text.ts";
import { Spelled } from "../document/yaml_tags.ts";

/** What a schema of ours may add to an issue. */
export interface Hints {
  /** The words that would have been right. */
  known?: readonly string[];
  /** What the map around a missing or unknown key is called. */
  noun?: string;
  code?: string;
  level?: Finding["level"];
  /** What stands in for the refused value, which is otherwise dropped. */
  instead?: Json;
}

export type SchemaIssue = v.BaseIssue<unknown> & Hints;

/** A value from which any part may have been dropped as invalid. Lists keep their indexes, with holes. */
export type Salvaged<T> = unknown extends T ? T
  : T extends readonly (infer Item)[] ? (Salvaged<Item> | undefined)[]
  : T extends object ? { [Key in keyof T]?: Salvaged<T[Key]> }
  : T;

export interface Shaped<T> {
  /** Present when no finding is an error. */
  value?: T;
  /** What remains without the invalid parts, so that lint can carry on. */
  salvaged?: Salvaged<T>;
  findings: Finding[];
}

/** Takes `Document.tree` for a schema built of `schema_parts.ts`, and `Document.value` for any other. */
export function checkShape<Schema extends v.GenericSchema>(
  schema: Schema,
  tree: unknown,
): Shaped<v.InferOutput<Schema>> {
  const { output, issues = [] } = v.safeParse(schema, tree);
  const holder = { output };
  for (const issue of issues) replace(holder, ["output", ...pathOf(issue)], (issue as SchemaIssue).instead);
  const findings = findingsOf(issues);
  const valid = findings.every(({ level }) => level !== "error");
  return {
    value: valid ? holder.output : undefined,
    salvaged: holder.output as Salvaged<v.InferOutput<Schema>>,
    findings,
  };
}

/** Words valibot's issues. `Document.place` turns each into a problem. */
function findingsOf(issues: readonly SchemaIssue[], prefix: DocumentPath = []): Finding[] {
  return issues.flatMap((issue) => {
    const path = [...prefix, ...pathOf(issue)];
    // Of a union's alternatives, the one that failed further in is the one that was meant.
    const inner = issue.issues?.filter((alternative) => alternative.path);
    return inner?.length ? findingsOf(inner, path) : [findingOf(issue, path)];
  });
}

function findingOf(issue: SchemaIssue, path: DocumentPath): Finding {
  const { level = "error", code, noun, known = [], input } = issue;
  const key = String(path.at(-1));
  const ignored = level === "warning" ? ", so it is ignored" : "";
  if (issue.path?.at(-1)?.origin === "key" && issue.kind === "schema") {
    if (input === undefined) {
      const message = `${capitalize(noun ?? "this map")} needs "${key}"`;
      return { level, code: code ?? "missing-key", message, path: path.slice(0, -1) };
    }
    const message = `Unknown key "${key}"${noun ? ` in ${noun}` : ""}${ignored}`;
    return { level, code: "unknown-key", message, path, atKey: true, suggestion: nearest(key, known) };
  }
  const wanted = known.length ? `one of ${quoteAll(known)}` : issue.expected;
  // `a: b` in a list, or `{a}` anywhere, is a map to YAML.
  const advice = wanted === "text" && describe(input) === "a map" ? ". Put quotes around it" : "";
  const demand = issue.message.startsWith("must ") ? issue.message : `must be ${wanted ?? "something else"}`;
  return {
    level,
    code: code ?? (issue.kind === "validation" ? "bad-value" : "bad-type"),
    message: `${subjectOf(path)} ${demand}, not ${describe(input)}${ignored}${advice}`,
    path,
    suggestion: typeof input === "string" ? nearest(input, known) : undefined,
  };
}

function subjectOf(path: DocumentPath): string {
  const last = path.at(-1);
  if (last === undefined) return "The file";
  return typeof last === "number" ? `Item ${last + 1} of "${path.at(-2) ?? "the list"}"` : `"${last}"`;
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return "blank";
  if (value instanceof Spelled) return value.text;
  if (Array.isArray(value)) return value.length ? `a list of ${value.length}` : "an empty list";
  return isValues(value) ? "a map" : truncate(JSON.stringify(value), 60);
}

function capitalize(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}

function pathOf(issue: SchemaIssue): DocumentPath {
  return issue.path?.map(({ key }) => key as string | number) ?? [];
}

function replace(root: object, path: DocumentPath, instead: Json | undefined): void {
  let holder: unknown = root;
  for (const step of path.slice(0, -1)) holder = holder && Reflect.get(holder as object, step);
  if (!holder || typeof holder !== "object") return;
  if (instead === undefined) Reflect.deleteProperty(holder, path.at(-1)!);
  else Reflect.set(holder, path.at(-1)!, instead);
}
