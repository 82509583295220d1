/**
 * Reads a `when`. It is parsed before any placeholder is filled in, so a value cannot bring an operator with it.
 *
 * @module
 */
import { MaestroError } from "../../base/errors.ts";
import { truncate } from "../../base/text.ts";
import { lonePlaceholder, parseTemplate } from "./template.ts";

export type Ordering = "<" | "<=" | ">" | ">=";

/** Both sides are templates. When only one has a placeholder, that one is the subject. */
export interface Comparison {
  subject: string;
  operator: "truthy" | "==" | "!=" | "in" | "not in" | Ordering;
  operands: string[];
  /** The only operand gives the whole list, as in `A in ${inputs.names}`. */
  spread?: true;
}

export type Condition = Comparison | { operator: "and" | "or" | "not"; parts: Condition[] };

const MAX_CONDITION_LENGTH = 100_000;
const MAX_CONDITION_DEPTH = 32;
const MAX_COMPARISONS = 200;

const FORMS = "Compare with ==, !=, <, <=, >, >=, in [x, y] or not in [x, y]; " +
  "combine with and, or, not and parentheses; quote text that has spaces";
const MIRRORED = { "==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;

/** The second form lets text end in a lone backslash, as `"C:\"` does. */
const QUOTED = String.raw`"(?:\\[^]|[^"\\])*"|"(?:\\"|[^"])*"|'(?:''|[^'])*'`;
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED})$`);
const QUOTED_OPERAND = new RegExp(String.raw`(?:${QUOTED})(?=[\s<>=!&|)]|$)`, "y");
const LIST_ITEM = new RegExp(String.raw`(?:${QUOTED}|[^\s"',\[\]]+)(?=\s*[,\]])`, "y");
const OPERATOR = /==|!=|<=?|>=?|(?<=\s)(?:not\s+)?in(?=[\s[])/y;
const COMPARED_WORD = /[^\s<>=!&|]+(?=\s*[=!]=|\s+(?:not\s+)?in[\s[])/y;
const KEYWORDS = { and: /and(?![^\s(])/y, or: /or(?![^\s(])/y, not: /not(?=[\s(])/y };

/** @throws {MaestroError} If the text is no condition, or is past a limit. */
export function parseCondition(source: string): Condition {
  return new ConditionParser(source.trim()).parse();
}

/** Every comparison in a condition, as written from left to right. */
export function comparisonsIn(condition: Condition): Comparison[] {
  return "parts" in condition ? condition.parts.flatMap(comparisonsIn) : [condition];
}

export function isOrdering(operator: Comparison["operator"]): operator is Ordering {
  return operator[0] === "<" || operator[0] === ">";
}

export function hasPlaceholder(template: string): boolean {
  return parseTemplate(template).some((part) => typeof part !== "string");
}

/** A list of conditions as one, for people to read. */
export function joinConditions(when: string[]): string {
  return when.map((text) => when.length > 1 && /[\s)]or[\s(]/.test(text) ? `(${text})` : text).join(" and ");
}

class ConditionParser {
  /** The text with filler in place of each placeholder, so that its insides are not read as operators. */
  #masked = "";
  #at = 0;
  #comparisons = 0;

  constructor(readonly text: string) {}

  parse(): Condition {
    const { text } = this;
    if (!text) this.#refuse("it is empty");
    if (text.length > MAX_CONDITION_LENGTH) {
      this.#refuse(`it is over ${MAX_CONDITION_LENGTH} characters long`);
    }
    for (const part of parseTemplate(text)) {
      if (typeof part === "string") continue;
      this.#masked += text.slice(this.#masked.length, part.offset) + "_".repeat(part.source.length);
    }
    this.#masked += text.slice(this.#masked.length);
    const condition = this.#joined("or", 0);
    return this.#at < text.length ? this.#refuseRest() : condition;
  }

  #joined(operator: "and" | "or", depth: number): Condition {
    const parts: Condition[] = [];
    do parts.push(operator === "or" ? this.#joined("and", depth) : this.#single(depth)); while (
      this.#take(KEYWORDS[operator])
    );
    return parts.length > 1 ? { operator, parts } : parts[0];
  }

  #single(depth: number): Condition {
    if (depth > MAX_CONDITION_DEPTH) this.#refuse(`it nests more than ${MAX_CONDITION_DEPTH} deep`);
    if (this.#take(KEYWORDS.not)) return { operator: "not", parts: [this.#single(depth + 1)] };
    if (this.#isAtComparedText() || !this.#take(/\(/y)) return this.#comparison(depth);
    const inner = this.#joined("or", depth + 1);
    if (this.#take(/\)/y)) return inner;
    return this.#at < this.text.length ? this.#refuseRest() : this.#refuse('a "(" is never closed');
  }

  /** In `(${a}) == (x)` the parentheses are text: they close within a word, and that word is compared. */
  #isAtComparedText(): boolean {
    COMPARED_WORD.lastIndex = this.#at;
    const [word = ""] = COMPARED_WORD.exec(this.#masked) ?? [];
    return word.startsWith("(") && word.split("(").length === word.split(")").length;
  }

  #comparison(depth: number): Comparison {
    if (++this.#comparisons > MAX_COMPARISONS) {
      this.#refuse(`it has more than ${MAX_COMPARISONS} comparisons`);
    }
    const isFirst = this.#at === 0;
    const written = this.#take(QUOTED_OPERAND) ?? this.#word(depth);
    if (!written) {
      if (this.#take(OPERATOR)) this.#refuse("nothing stands before the operator");
      return this.#at < this.text.length
        ? this.#refuseRest()
        : this.#refuse("it ends where a value should be");
    }
    const subject = literalOf(written);
    const operator = this.#take(OPERATOR)?.replace(/\s+/, " ") as Comparison["operator"] | undefined;
    if (!operator || operator === "truthy") return { subject, operator: "truthy", operands: [] };
    if (operator === "in" || operator === "not in") {
      return { subject, operator, ...this.#list(operator, depth) };
    }

    const operand = literalOf(this.#operand(operator, isFirst, depth));
    return hasPlaceholder(operand) && !hasPlaceholder(subject)
      ? { subject: operand, operator: MIRRORED[operator], operands: [subject] }
      : { subject, operator, operands: [operand] };
  }

  #operand(operator: string, isFirst: boolean, depth: number): string {
    // The literal of a lone comparison needs no quotes, whatever signs it holds: `${url} == a?b=c&d`.
    const rest = isFirst && /^[=!]/.test(operator) ? this.text.slice(this.#at) : "";
    if (/^[^\s"'=]\S*$/.test(rest) && !rest.includes("${")) return this.#take(/\S+/y)!;
    const operand = this.#take(QUOTED_OPERAND) ?? (/["']/.test(this.text[this.#at]) ? "" : this.#word(depth));
    return operand || this.#refuse(`"${operator}" needs one value after it`);
  }

  #list(operator: string, depth: number): Pick<Comparison, "operands" | "spread"> {
    if (!this.#take(/\[/y)) {
      const operand = this.#word(depth);
      if (lonePlaceholder(parseTemplate(operand))) return { operands: [operand], spread: true };
      this.#refuse(`"${operator}" needs a list in brackets, or a placeholder that gives one`);
    }
    const operands: string[] = [];
    while (!this.#take(/\]/y)) {
      operands.push(
        literalOf(this.#take(LIST_ITEM) ?? this.#refuse("the list is not values between commas")),
      );
      this.#take(/,/y);
    }
    return { operands };
  }

  /** Text up to a space or an operator or, in a group, up to the parenthesis that closes it. */
  #word(depth: number): string {
    let end = this.#at;
    for (let open = 0; end < this.text.length && !/[\s<>=!&|]/.test(this.#masked[end]); end++) {
      if (this.#masked[end] === "(") open++;
      else if (this.#masked[end] === ")" && --open < 0 && (depth > 0 || this.#comparisons > 1)) break;
    }
    return this.#takeUpTo(end);
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#masked) ? this.#takeUpTo(pattern.lastIndex) : undefined;
  }

  #takeUpTo(end: number): string {
    const taken = this.text.slice(this.#at, end);
    for (this.#at = end; /\s/.test(this.text[this.#at] ?? "");) this.#at++;
    return taken;
  }

  #refuseRest(): never {
    const [sign] = /^(?:&&?|\|\|?|[!=)]|\S+)/.exec(this.text.slice(this.#at))!;
    const word = sign.toLowerCase();
    const meant = { "&": "and", "|": "or", "!": "not", "=": "==" }[sign[0]] ??
      (word !== sign && Object.hasOwn(KEYWORDS, word) && word);
    if (meant) this.#refuse(`write "${meant}", not "${sign}"`);
    return this.#refuse(sign === ")" ? 'a ")" closes nothing' : `"${truncate(sign, 40)}" is out of place`);
  }

  #refuse(reason: string): never {
    throw new MaestroError("lint", `Cannot read condition "${truncate(this.text, 200)}": ${reason}`, FORMS);
  }
}

/**
 * As in YAML, a bare `null` is no value, and so equals whatever is missing. A quote is escaped as there too: `\"`
 * between double quotes, where `\\` is a backslash, and `''` between single.
 */
function literalOf(text: string): string {
  if (/^(?:null|Null|NULL|~)$/.test(text)) return "";
  if (!WHOLLY_QUOTED.test(text)) return text;
  return text.slice(1, -1).replace(text[0] === '"' ? /\\(["\\])/g : /'(')/g, "$1");
}
