import { MaestroError } from "../../base/errors.ts";
import { type Lookup, parseTemplate, renderText } from "./template.ts";

/** A parsed `when`. Only `subject` is ever substituted, so a value cannot bring an operator with it. */
export interface Condition {
  subject: string;
  operator: "truthy" | "==" | "!=" | "in" | "not in";
  literals: string[];
}

const FORMS = "Write A == x, A != x, A in [x, y], A not in [x, y] or just A; quote a literal that has spaces";
const FALSY = new Set(["", "false", "0", "null", "~", "none"]);
const QUOTED = String.raw`"(?:\\"|[^"])*"|'(?:''|[^'])*'`;
const LITERAL = String.raw`${QUOTED}|[^\s"',\[\]]+`;

/** @throws {MaestroError} If the text is none of the five forms. */
export function parseCondition(source: string): Condition {
  const text = source.trim();
  const refuse = (reason: string): never => {
    throw new MaestroError("lint", `Cannot read condition "${text}": ${reason}`, FORMS);
  };
  if (!text) refuse("it is empty");
  const masked = maskPlaceholders(text);
  const match = /==|!=|(?<=\s)(?:not\s+)?in(?=[\s[])/.exec(masked);
  const subject = match ? text.slice(0, match.index).trim() : text;
  if (!subject) refuse("nothing stands before the operator");
  if (!isQuoted(subject) && /[\s<>=!&|]/.test(masked.slice(0, subject.length))) {
    refuse("it has an operator that conditions lack");
  }
  if (!match) return { subject: unquote(subject), operator: "truthy", literals: [] };

  const operator = match[0].replace(/\s+/, " ") as Condition["operator"];
  const right = text.slice(match.index + match[0].length).trim();
  if (right.includes("${")) refuse("only the left side may hold a placeholder");
  if (operator === "==" || operator === "!=") {
    if (!isQuoted(right) && !/^[^\s"'=][^\s]*$/.test(right)) {
      refuse(`"${operator}" needs exactly one literal`);
    }
    return { subject: unquote(subject), operator, literals: [literalOf(right)] };
  }
  if (!right.startsWith("[") || !right.endsWith("]")) refuse(`"${operator}" needs a list in brackets`);
  const list = right.slice(1, -1).trim();
  const item = new RegExp(String.raw`(${LITERAL})\s*(?:,\s*|$)`, "y");
  const literals: string[] = [];
  while (item.lastIndex < list.length) {
    literals.push(literalOf((item.exec(list) ?? refuse("the list is not literals between commas"))[1]));
  }
  return { subject: unquote(subject), operator, literals };
}

export function evaluateCondition(source: string, lookup: Lookup): boolean {
  const { subject, operator, literals } = parseCondition(source);
  const value = canonical(renderText(subject, lookup));
  if (operator === "truthy") return isTruthy(value);
  const found = literals.some((literal) => canonical(literal) === value);
  return operator === "==" || operator === "in" ? found : !found;
}

/** Whether a bare condition holds for this text. */
export function isTruthy(text: string): boolean {
  return !FALSY.has(canonical(text).toLowerCase());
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

/** Hides placeholders behind filler of the same length, so that their insides are not read as operators. */
function maskPlaceholders(text: string): string {
  let masked = "";
  for (const part of parseTemplate(text)) {
    if (typeof part === "string") continue;
    masked += text.slice(masked.length, part.offset) + "_".repeat(part.source.length);
  }
  return masked + text.slice(masked.length);
}

function isQuoted(text: string): boolean {
  return new RegExp(`^(?:${QUOTED})$`).test(text);
}

/** As in YAML, a bare `null` is no value, and so equals whatever is missing. */
function literalOf(text: string): string {
  return /^(?:null|Null|NULL|~)$/.test(text) ? "" : unquote(text);
}

/** A quote is escaped as in YAML: `\"` between double quotes, where `\\` is a backslash, and `''` between single. */
function unquote(text: string): string {
  if (!isQuoted(text)) return text;
  return text.slice(1, -1).replace(text[0] === '"' ? /\\(["\\])/g : /'(')/g, "$1");
}
