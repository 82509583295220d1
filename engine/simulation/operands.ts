/**
 * What a step's conditions read, and the values on which their results turn.
 *
 * @module
 */
import { isValues, type Json, own } from "../base/json.ts";
import type { Node, Workflow } from "../workflow/plan.ts";
import { isNumeric } from "../workflow/templates/condition.ts";
import {
  comparisonsIn,
  hasPlaceholder,
  isOrdering,
  parseCondition,
} from "../workflow/templates/condition_parser.ts";
import { type Lookup, renderText } from "../workflow/templates/template.ts";

/** One side of a comparison, and what stands on the other. */
export interface Operand {
  template: string;
  others: string[];
  ordered: boolean;
}

/** All the conditions of a step: its own, and those of its routes. */
export function conditionsOf(node: Node): string[] {
  return [node, ...node.routes].flatMap(({ when }) => when ?? []);
}

/** The sides that have a placeholder. */
export function operandsOf(conditions: string[]): Operand[] {
  return conditions.map(parseCondition).flatMap(comparisonsIn).flatMap(({ subject, operator, operands }) => {
    const ordered = isOrdering(operator);
    return [
      { template: subject, others: operands, ordered },
      ...operands.map((template) => ({ template, others: [subject], ordered })),
    ].filter(({ template }) => hasPlaceholder(template));
  });
}

/**
 * Texts that between them fall on every side of the comparison; none for a bare condition. Where `lookup` does not
 * know the other side, both sides are given the same few numbers, and so meet.
 */
export function literalsOf({ others, ordered }: Operand, lookup: Lookup): string[] {
  return others.flatMap((other) => {
    const text = renderText(other, lookup) || (hasPlaceholder(other) ? "1" : "");
    if (!ordered || !isNumeric(text)) return [text];
    const places = Math.min(/\.(\d+)/.exec(text)?.[1].length ?? -1, 20) + 1;
    return [text, ...[1, -1].map((side) => (Number(text) + side / 10 ** places).toFixed(places))];
  });
}

/** What a file's own text says of a name before any run: an input's default, or its config. */
export function declaredIn({ inputs, config }: Workflow): Lookup {
  return (name) => {
    const [root, ...keys] = name.split(".");
    if (root === "inputs") return keys.length === 1 ? own(inputs, keys[0])?.default : undefined;
    return keys.reduce<Json | undefined>(
      (outer, key) => isValues(outer) ? own(outer, key) : undefined,
      root === "config" ? config : undefined,
    );
  };
}
