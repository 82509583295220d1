/**
 * What is known at one point of all the runs that come there by the same reasoning, and how templates and
 * conditions read it.
 *
 * @module
 */
import {
  type Comparison,
  type Condition,
  hasPlaceholder,
  parseCondition,
} from "../../workflow/templates/condition_parser.ts";
import type { Json } from "../../base/json.ts";
import type { Plan } from "../../workflow/plan.ts";
import {
  lonePlaceholder,
  parseTemplate,
  type Placeholder,
  renderText,
  toText,
} from "../../workflow/templates/template.ts";
import { declaredIn } from "../operands.ts";
import type { Tracked, Variables } from "./demand.ts";
import type { Tracking } from "./tracking.ts";
import { casesOf, divide, exactly, type Test, UNKNOWN, type Value } from "./value.ts";
import { plainName, type Reader, readingOf } from "./variables.ts";

export class Knowledge {
  #key?: string;

  /**
   * @param values A variable that is absent is unknown.
   * @param approved A bit for each required gate that stands approved.
   */
  constructor(readonly values: ReadonlyMap<Tracked, Value> = new Map(), readonly approved: number = 0) {}

  get key(): string {
    return this.#key ??= this.approved +
      [...this.values].map(([{ key }, value]) => key + JSON.stringify(value)).sort().join();
  }

  /** What holds in all of these. */
  static common([first, ...others]: Knowledge[]): Knowledge {
    const agreed = [...first.values].filter(([variable, value]) =>
      others.every((other) => JSON.stringify(other.of(variable)) === JSON.stringify(value))
    );
    return new Knowledge(
      new Map(agreed),
      others.reduce((bits, { approved }) => bits & approved, first.approved),
    );
  }

  of(variable: Tracked | undefined): Value {
    return (variable && this.values.get(variable)) ?? UNKNOWN;
  }

  with(variables: Tracked[], valueOf: (variable: Tracked) => Value): Knowledge {
    if (!variables.length) return this;
    const values = new Map(this.values);
    for (const variable of variables) {
      const value = valueOf(variable);
      if (value === UNKNOWN) values.delete(variable);
      else values.set(variable, value);
    }
    return new Knowledge(values, this.approved);
  }

  approving(approved: number): Knowledge {
    return approved === this.approved ? this : new Knowledge(this.values, approved);
  }

  only(live: Variables): Knowledge {
    const kept = [...this.values].filter(([variable]) => live.has(variable));
    return kept.length === this.values.size ? this : new Knowledge(new Map(kept), this.approved);
  }
}

export function distinct(all: Knowledge[]): Knowledge[] {
  return all.length < 2 ? all : [...new Map(all.map((one) => [one.key, one])).values()];
}

/** Past this many, cases are merged: that loses precision, never a path. */
export const MAX_CASES = 256;

/** The same cases without repeats or, when there are too many, what they have in common. */
export function bounded(cases: Knowledge[]): Knowledge[] {
  const all = distinct(cases);
  return all.length > MAX_CASES ? [Knowledge.common(all)] : all;
}

type Sides = [holds: Knowledge[], fails: Knowledge[]];

/** A value, with what is known where the template has it. */
export type Case = [Knowledge, Value];

export class Evaluator {
  /** The values that were read and could be edited during a run: each one's key, and a placeholder for it. */
  readonly editable: Map<string, string> = new Map();
  readonly #conditions = new Map<string, Condition>();

  /** @param steady Values that could be edited during a run, and are taken not to be. */
  constructor(readonly plan: Plan, readonly tracking: Tracking, readonly steady: ReadonlySet<string>) {}

  /** Where the conditions all hold, and where they do not. */
  conditions(known: Knowledge, reader: Reader, when: string[] = []): Sides {
    const parts = when.map((text) => {
      if (!this.#conditions.has(text)) this.#conditions.set(text, parseCondition(text));
      return this.#conditions.get(text)!;
    });
    return this.#sides([known], reader, { operator: "and", parts });
  }

  #sides(cases: Knowledge[], reader: Reader, condition: Condition): Sides {
    if (!("parts" in condition)) {
      const sides = cases.flatMap((known) => this.#compare(known, reader, condition));
      return [bounded(sides.flatMap(([holds]) => holds)), bounded(sides.flatMap(([, fails]) => fails))];
    }
    // An `and` is settled by a part that fails; an `or`, and a `not`, by one that holds.
    const settling = Number(condition.operator === "and");
    let open = cases;
    const settled: Knowledge[] = [];
    for (const part of condition.parts) {
      const sides = this.#sides(open, reader, part);
      settled.push(...sides[settling]);
      open = sides[1 - settling];
    }
    return condition.operator === "or" ? [bounded(settled), open] : [open, bounded(settled)];
  }

  /** Against a value that is not known, a comparison can go either way and shows nothing. */
  #compare(known: Knowledge, reader: Reader, { subject, operator, operands, spread }: Comparison): Sides[] {
    const either: Sides[] = [[[known], [known]]];
    if (!operands.some(hasPlaceholder)) {
      const literals = operands.map((operand) => renderText(operand, () => undefined));
      return [this.test(known, reader, subject, { operator, literals })];
    }
    if (spread || operands.length > 1) return either;
    const sides: Sides[] = [];
    for (const [where, value] of this.cases(known, reader, operands[0], [])) {
      if (!("texts" in value)) return either;
      sides.push(this.test(where, reader, subject, { operator, literals: value.texts }));
    }
    return sides;
  }

  test(known: Knowledge, reader: Reader, subject: Json, test: Test): Sides {
    const variable = this.#loneVariable(reader, subject);
    const sides: Sides = [[], []];
    for (
      const [where, value] of variable
        ? [[known, known.of(variable)] as Case]
        : this.cases(known, reader, subject, [])
    ) {
      divide(value, test).forEach((part, side) =>
        part && sides[side].push(variable ? where.with([variable], () => part) : where)
      );
    }
    return sides;
  }

  /** A template's value, in as many cases as it takes for a copy to stay in step with its source. */
  cases(known: Knowledge, reader: Reader, template: Json | undefined, literals: string[]): Case[] {
    if (typeof template !== "string") {
      return [[known, JSON.stringify(template ?? null).includes("${") ? UNKNOWN : exactly(toText(template))]];
    }
    const parts = parseTemplate(template);
    const lone = lonePlaceholder(parts);
    if (lone) return this.#read(known, reader, lone, literals);
    let cases: Case[] = [[known, exactly("")]];
    for (const part of parts) {
      cases = cases.flatMap(([where, start]): Case[] => {
        if (start === UNKNOWN) return [[where, start]];
        const rests: Case[] = typeof part === "string"
          ? [[where, exactly(part)]]
          : this.#read(where, reader, part, []);
        return rests.map(([further, rest]) => [further, joined(start, rest)]);
      });
    }
    return cases;
  }

  #read(known: Knowledge, reader: Reader, placeholder: Placeholder, literals: string[]): Case[] {
    const variable = this.#variable(reader, placeholder);
    if (!variable) return [[known, fixedConfig(reader, placeholder)]];
    return casesOf(known.of(variable), literals).map((value) => [known.with([variable], () => value), value]);
  }

  #loneVariable(reader: Reader, template: Json): Tracked | undefined {
    const lone = typeof template === "string" ? lonePlaceholder(parseTemplate(template)) : undefined;
    return lone && this.#variable(reader, lone);
  }

  #variable(reader: Reader, placeholder: Placeholder): Tracked | undefined {
    const reading = readingOf(this.plan, reader, plainName(placeholder));
    if (!reading) return undefined;
    const { variable: { key }, doubt } = reading;
    const editable = doubt === "edit" && fixedConfig(reader, placeholder) === UNKNOWN;
    if (editable) this.editable.set(key, placeholder.source);
    return !doubt || (editable && this.steady.has(key)) ? this.tracking.variables.get(key) : undefined;
  }
}

function joined(start: Value, rest: Value): Value {
  return "texts" in start && "texts" in rest && !rest.loose
    ? exactly(start.texts[0] + rest.texts[0])
    : UNKNOWN;
}

/** A file's own config is frozen with it. The project's may change at any moment. */
function fixedConfig({ region }: Reader, placeholder: Placeholder): Value {
  const name = plainName(placeholder);
  const value = name.startsWith("config.") ? declaredIn(region.workflow)(name) : undefined;
  return value !== undefined && value !== null ? exactly(toText(value)) : UNKNOWN;
}
