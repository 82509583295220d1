/**
 * Turning what a step reported into its outputs.
 *
 * @module
 */
import { isValues, type Json, own, tryParseReported, type Values } from "../../base/json.ts";
import type { OutputType, Plan, ScriptNode } from "../../workflow/plan.ts";
import { didYouMean } from "../../base/suggest.ts";
import { toText } from "../../workflow/templates/template.ts";
import { normalizeText, quoteAll, truncate } from "../../base/text.ts";
import type { Exited } from "../events.ts";
import { toList } from "../lists.ts";
import { MAX_OUTPUTS_SIZE } from "../settings.ts";

const MAX_DEPTH = 64;
const TOO_LARGE = `outputs are larger than ${
  MAX_OUTPUTS_SIZE / 2 ** 20
} MB; write the data to a file and report its path`;

export function describeType(type: OutputType): string {
  if (Array.isArray(type)) return `one of ${quoteAll(type)}`;
  return {
    scalar: "a string, number or boolean",
    string: "a string",
    number: "a number",
    boolean: "true or false",
    list: "a list",
    object: "an object",
    any: "any JSON value",
  }[type];
}

export function hasType(value: Json, type: OutputType): boolean {
  // The ledger would store it as null.
  if (typeof value === "number" && !isFinite(value)) return false;
  if (Array.isArray(type)) return type.includes(value);
  if (type === "list") return Array.isArray(value);
  if (type === "object") return isValues(value);
  if (type === "scalar") return typeof value !== "object";
  const actual: string = typeof value;
  return type === "any" || actual === type;
}

/** Reads a value as the type that is wanted where it is not that already, as text from a command line is not. */
export function typeOutput(value: Json, type: OutputType = "scalar"): Json {
  if (type === "scalar" && (value === "true" || value === "false")) return value === "true";
  if (hasType(value, type)) return value;
  if (type === "list") return toList(value);
  if (type === "string") return toText(value);
  return typeof value === "string" ? tryParseReported(value) ?? value : value;
}

/** Why reported values do not meet a declaration; empty when they do. */
export function outputProblems(declared: Record<string, OutputType> | undefined, reported: Values): string[] {
  const size = sizeProblem(reported);
  if (size) return [size];
  return Object.entries(declared ?? {}).flatMap(([name, type]) => {
    const value = own(reported, name);
    if (value === undefined) {
      const typo = didYouMean(name, Object.keys(reported)).replace(
        /: did you mean (.*)\?/,
        ", though there is $1",
      );
      return [`output "${name}" is missing${typo}; it must be ${describeType(type)}`];
    }
    if (hasType(value, type)) return [];
    const shown = typeof value === "number" ? String(value) : JSON.stringify(value);
    return [`output "${name}" must be ${describeType(type)}, not ${truncate(shown, 80)}`];
  });
}

/** Declared outputs, any other scalars, and the lists and objects that a placeholder may be waiting for. */
export function keptOutputs(
  plan: Plan,
  declared: Record<string, OutputType> | undefined,
  reported: Values,
): Values {
  return Object.fromEntries(
    Object.entries(reported).filter(([name, value]) =>
      own(declared, name) || hasType(value, "scalar") || (value !== null && citedNames(plan).has(name))
    ),
  );
}

const cited = new WeakMap<Plan, Set<string>>();

/** The words of the placeholders that read a step: an output may be read through a map's `results`, too. */
function citedNames(plan: Plan): Set<string> {
  const names = cited.get(plan) ?? new Set(
    Object.values(plan.files).flatMap(({ nodes, outputs }) =>
      JSON.stringify([nodes, outputs]).match(/(?<=\$\{\s*(?:steps|loop)\.)[^}]*/g) ?? []
    ).flatMap((name) => name.trim().split(".").slice(1)),
  );
  cited.set(plan, names);
  return names;
}

/** The JSON object that some text ends with, on one line or printed over several, fenced or not. */
export function trailingObject(output: string): Values | undefined {
  const text = normalizeText(output).trimEnd().replace(/\n\s*```$/, "").trimEnd();
  if (!text.endsWith("}")) return undefined;
  // Walks back to the matching brace. A quote opens or closes a string unless an odd run of backslashes precedes it.
  let depth = 0;
  let inString = false;
  for (let index = text.length - 1; index >= 0; index--) {
    const character = text[index];
    if (character === '"') {
      let start = index;
      while (text[start - 1] === "\\") start--;
      if ((index - start) % 2 === 0) inString = !inString;
    } else if (!inString && character === "}") depth++;
    else if (!inString && character === "{" && --depth === 0) {
      if (text.slice(text.lastIndexOf("\n", index) + 1, index).trim()) return undefined;
      const value = tryParseReported(text.slice(index));
      return isValues(value) ? value : undefined;
    }
  }
}

/**
 * The fields that a script's stdout gives, or why they cannot be given exactly. A skill's script gives all of its
 * JSON, and the text too.
 */
export function stdoutFields(
  plan: Plan,
  node: ScriptNode,
  { stdout, stdoutFlaw }: Pick<Exited, "stdout" | "stdoutFlaw">,
): Values | string {
  const object = trailingObject(stdout);
  const fields = node.skill ? { ...object } : keptOutputs(plan, node.outputs, object ?? {});
  if (node.skill || own(node.outputs, "stdout")) {
    if (stdoutFlaw === "cut") return TOO_LARGE;
    // A carriage return by itself is no line ending here: it may be part of a value.
    const text = stdout.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n").replace(/(?<!\n)\n+$/, "");
    fields.stdout ??= text;
    if (node.skill && !object) fields.result = tryParseReported(text) ?? text;
  }
  if (stdoutFlaw === "garbled" && JSON.stringify(fields).includes("\uFFFD")) {
    return "its stdout is not UTF-8 text; convert it, or write it to a file and report the path";
  }
  return sizeProblem(fields) ?? fields;
}

function sizeProblem(values: Values): string | undefined {
  let level: Json[] = [values];
  for (let depth = 0; level.length; depth++) {
    if (depth > MAX_DEPTH) {
      return `outputs nest more than ${MAX_DEPTH} deep; write the data to a file instead`;
    }
    level = level.flatMap((value) => typeof value === "object" && value ? Object.values(value) : []);
  }
  return JSON.stringify(values).length > MAX_OUTPUTS_SIZE ? TOO_LARGE : undefined;
}
