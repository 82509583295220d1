/**
 * Turning what a step reported into its outputs.
 *
 * @module
 */
import { isValues, type Json, own, tryParseJson, tryParseReported, type Values } from "../../base/json.ts";
import type { OutputType, ScriptNode } from "../../workflow/plan.ts";
import { didYouMean } from "../../base/suggest.ts";
import { toText } from "../../workflow/templates/template.ts";
import { normalizeText, quoteAll, truncate } from "../../base/text.ts";
import { toList } from "../inputs.ts";
import { MAX_OUTPUTS_SIZE, MAX_STDOUT_SIZE } from "../settings.ts";

const MAX_DEPTH = 64;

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
  return typeof value === "string" ? tryParseJson(value) ?? value : value;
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

/** Declared outputs and any other scalars. */
export function keptOutputs(declared: Record<string, OutputType> | undefined, reported: Values): Values {
  return Object.fromEntries(
    Object.entries(reported).filter(([name, value]) => own(declared, name) || hasType(value, "scalar")),
  );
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

/** The fields that a script's stdout gives. A skill's script gives all of its JSON, and the text too. */
export function stdoutFields(node: ScriptNode, stdout: string, log: string | undefined): Values {
  const object = trailingObject(stdout);
  if (!node.skill && !own(node.outputs, "stdout")) return keptOutputs(node.outputs, object ?? {});
  const text = normalizeText(stdout).replace(/\n+$/, "");
  const cut = text.length - MAX_STDOUT_SIZE;
  const kept = cut > 0
    ? `${text.slice(0, MAX_STDOUT_SIZE)}\n[${cut} more characters${log ? ` in ${log}` : ""}]`
    : text;
  if (!node.skill) return { stdout: kept, ...keptOutputs(node.outputs, object ?? {}) };
  const result = object ? undefined : tryParseReported(text) ?? kept;
  return { stdout: kept, ...object, ...(result !== undefined && { result }) };
}

export function sizeProblem(values: Values): string | undefined {
  let level: Json[] = [values];
  for (let depth = 0; level.length; depth++) {
    if (depth > MAX_DEPTH) {
      return `outputs nest more than ${MAX_DEPTH} deep; write the data to a file instead`;
    }
    level = level.flatMap((value) => typeof value === "object" && value ? Object.values(value) : []);
  }
  if (JSON.stringify(values).length <= MAX_OUTPUTS_SIZE) return undefined;
  const megabytes = MAX_OUTPUTS_SIZE / 2 ** 20;
  return `outputs are larger than ${megabytes} MB; write the data to a file and report its path`;
}
