/**
 * What a condition makes of its values.
 *
 * @module
 */
import { type Json, tryParseJson } from "../../base/json.ts";
import { type Condition, isOrdering, type Ordering, parseCondition } from "./condition_parser.ts";
import { type Lookup, renderText, renderValue, toText } from "./template.ts";

const FALSY = new Set(["", "false", "0", "null", "~", "none"]);

export function evaluateCondition(source: string, lookup: Lookup): boolean {
  return holds(parseCondition(source), lookup);
}

function holds(condition: Condition, lookup: Lookup): boolean {
  if ("parts" in condition) {
    if (condition.operator === "and") return condition.parts.every((part) => holds(part, lookup));
    return condition.parts.some((part) => holds(part, lookup)) === (condition.operator === "or");
  }
  const { subject, operator, operands, spread } = condition;
  if (operator === "truthy") return isTruthy(renderValue(subject, lookup));
  const value = renderText(subject, lookup);
  const others = operands.map((operand) => renderText(operand, lookup));
  if (isOrdering(operator)) return isOrdered(value, operator, others[0]);
  const found = (spread ? itemsOf(others[0]) : others).map(canonical).includes(canonical(value));
  return operator === "==" || operator === "in" ? found : !found;
}

/** Anything but a list stands for itself alone. */
function itemsOf(text: string): string[] {
  const list = tryParseJson(text);
  return Array.isArray(list) ? list.map(toText) : text ? [text] : [];
}

/** Whether a bare condition holds for this value. An empty list is false, though the text `[]` is not. */
export function isTruthy(value: Json): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length > 0;
  return !FALSY.has(canonical(toText(value)).toLowerCase());
}

export function isNumeric(text: string): boolean {
  return /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text.trim());
}

/** Only numbers have an order: with anything else on either side, no ordering holds. */
export function isOrdered(left: string, operator: Ordering, right: string): boolean {
  if (!isNumeric(left) || !isNumeric(right)) return false;
  const [a, b] = [left, right].map(canonical).map((text) =>
    // Long ids must not be rounded into each other.
    /^-?\d{16,100}$/.test(text) ? BigInt(text) : Number(text)
  );
  return operator === "<" ? a < b : operator === "<=" ? a <= b : operator === ">" ? a > b : a >= b;
}

/** One spelling for each boolean and decimal, so that `True` is `true` and `03` is `3.0`. */
export function canonical(value: string): string {
  const text = value.trim();
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase();
  const decimal = /^(-?)(\d+)(?:\.(\d+))?$/.exec(text);
  if (!decimal) return text;
  // Done on the digits, because long ids must not be rounded into each other.
  const fraction = (decimal[3] ?? "").replace(/(?<!0)0+$/, "");
  const digits = (decimal[2].replace(/^0+/, "") || "0") + (fraction && `.${fraction}`);
  return decimal[1] === "-" && digits !== "0" ? `-${digits}` : digits;
}
