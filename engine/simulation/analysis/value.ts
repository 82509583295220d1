/**
 * What the analysis knows of a value: the texts that it may read as, or those that it cannot.
 *
 * @module
 */
import { canonical, isOrdered, isTruthy } from "../../workflow/templates/condition.ts";
import { type Comparison, isOrdering, type Ordering } from "../../workflow/templates/condition_parser.ts";
import type { InputSpec, OutputType } from "../../workflow/plan.ts";
import { toText } from "../../workflow/templates/template.ts";
import { isYes } from "../../run/inputs.ts";

/** `loose`: the texts are known only as a condition sees them, so `3` may be `03`. */
export type Value = { texts: string[]; loose?: true } | { not: string[]; truthy?: boolean; bounds?: Bound[] };

/** An ordering that is known to hold, or known not to. */
type Bound = [operator: Ordering, limit: string, holds: boolean];

export const UNKNOWN: Value = { not: [] };
export const EMPTY: Value = { texts: [""] };
export const BOOLEAN: Value = { texts: ["false", "true"] };
export const ZERO: Value = { texts: ["0"] };
export const POSITIVE: Value = { not: [], truthy: true };

export function exactly(text: string): Value {
  return { texts: [text] };
}

export function ofType(type: OutputType | undefined): Value {
  return Array.isArray(type) ? { texts: type.map(toText) } : type === "boolean" ? BOOLEAN : UNKNOWN;
}

export function orEmpty(value: Value): Value {
  return "texts" in value ? { ...value, texts: [...new Set(["", ...value.texts])] } : UNKNOWN;
}

export interface Test {
  operator: Comparison["operator"];
  literals: string[];
}

/** The parts of a value for which a test holds and fails. A part that cannot be is absent. */
export function divide(value: Value, { operator, literals }: Test): [holds?: Value, fails?: Value] {
  const listed = literals.map(canonical);
  const among = (texts: string[], loose?: true): Value | undefined =>
    texts.length ? { texts, loose } : undefined;
  let parts: [Value?, Value?];
  if ("texts" in value) {
    const passes = (text: string): boolean =>
      operator === "truthy"
        ? isTruthy(text)
        : isOrdering(operator)
        ? isOrdered(text, operator, listed[0])
        : listed.includes(canonical(text));
    parts = [
      among(value.texts.filter(passes), value.loose),
      among(
        value.texts.filter((text) => operator === "truthy" ? mayBeFalse(text) : !passes(text)),
        value.loose,
      ),
    ];
  } else if (operator === "truthy") {
    const side = (truthy: boolean): Value | undefined =>
      (value.truthy ?? truthy) === truthy ? { ...value, truthy } : undefined;
    parts = [side(true), side(false)];
  } else if (isOrdering(operator)) {
    const side = (holds: boolean): Value | undefined => {
      const all: Bound[] = [...value.bounds ?? [], [operator, listed[0], holds]];
      const bounds = [...new Map(all.map((bound) => [bound.join(), bound])).values()].sort();
      return canMeet(bounds) ? { ...value, bounds } : undefined;
    };
    parts = [side(true), side(false)];
  } else {
    const possible = listed.filter((text) => admits(value, text));
    parts = [among(possible, true), { ...value, not: [...new Set([...value.not, ...possible])].sort() }];
  }
  return operator === "!=" || operator === "not in" ? [parts[1], parts[0]] : parts;
}

/** The text `[]` is true, and an empty list, which reads the same, is not. */
function mayBeFalse(text: string): boolean {
  return !isTruthy(text) || text === "[]" || text === "{}";
}

function meets(text: string, bounds: Bound[] = []): boolean {
  return bounds.every(([operator, limit, holds]) => isOrdered(text, operator, limit) === holds);
}

/** Tries a text that is no number, each limit, and a number in each gap between them and beyond. */
function canMeet(bounds: Bound[]): boolean {
  const limits = bounds.map(([, limit]) => Number(limit)).sort((a, b) => a - b);
  // A double cannot tell larger ones apart.
  if (!limits.every((limit) => Math.abs(limit) < 1e15)) return true;
  const gaps = limits.map((limit, index) => (limit + (limits[index + 1] ?? limit + 2)) / 2);
  return ["", limits[0] - 1, ...limits, ...gaps].some((sample) => meets(String(sample), bounds));
}

/** Splits a value into cases that no condition on `literals` can split further. */
export function casesOf(value: Value, literals: string[]): Value[] {
  const [listed, rest] = "texts" in value ? [value] : divide(value, { operator: "in", literals });
  return [
    ...listed && "texts" in listed ? listed.texts.map((text) => ({ ...listed, texts: [text] })) : [],
    ...rest ? divide(rest, { operator: "truthy", literals: [] }).flatMap((part) => part ?? []) : [],
  ];
}

export function admits(value: Value, text: string): boolean {
  const seen = canonical(text);
  if ("texts" in value) return value.texts.some((one) => canonical(one) === seen);
  return !value.not.includes(seen) &&
    (value.truthy === undefined || (value.truthy ? isTruthy(text) : mayBeFalse(text))) &&
    meets(text, value.bounds);
}

/** A value once it is bound to an input of this type. */
export function asInput(value: Value, type: InputSpec["type"] = "string"): Value {
  if (type === "string") return value;
  if (type === "boolean") {
    if (!("texts" in value)) return BOOLEAN;
    // What a condition takes for 1 may be written 01, which is no yes.
    if (value.loose && value.texts.some((text) => canonical(text) === "1")) return BOOLEAN;
    return { texts: [...new Set(value.texts.map((text) => String(isYes(text))))] };
  }
  const plain = type === "number" && "texts" in value &&
    value.texts.every((text) => /^(?:-?\d{1,15})?$/.test(text));
  return plain ? { ...value, loose: true } : UNKNOWN;
}
