/**
 * What a step that holds no others can leave behind.
 *
 * @module
 */
import type { BuiltinCatalog } from "../../workflow/builtin_spec.ts";
import { type Json, own } from "../../base/json.ts";
import type { BuiltinNode, TaskNode } from "../../workflow/plan.ts";
import { toText } from "../../workflow/templates/template.ts";
import { isComputed } from "../builtins.ts";
import type { StepSite } from "../sites.ts";
import { type Case, type Evaluator, type Knowledge, MAX_CASES } from "./knowledge.ts";
import type { Tracked } from "./demand.ts";
import type { Tracking } from "./tracking.ts";
import { BOOLEAN, EMPTY, exactly, ofType, orEmpty, UNKNOWN, type Value } from "./value.ts";
import { computes, readerAt } from "./variables.ts";

/** How an attempt can end. `decided`: at a gate, so no cap blocks the next step. `chosen`: by an author's `abort`. */
export interface Result {
  /** `aborted`: a person gave up on a branch or item, which ends the scope around it. */
  status: "done" | "failed" | "aborted";
  known: Knowledge;
  decided?: boolean;
  chosen?: boolean;
}

export function outputsAt(tracking: Tracking, site: StepSite): Tracked[] {
  return tracking.at(site).filter(({ name }) => /^outputs\.[^.]+$/.test(name));
}

export function fieldOf({ name }: Tracked): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

/** Gives each variable its value, going through every combination of their cases. */
export function assignCases(
  known: Knowledge,
  variables: Tracked[],
  casesOf: (known: Knowledge, variable: Tracked) => Case[],
): Knowledge[] {
  // Assigned last, since a step's arguments may cite its own outputs, which are still empty.
  let all: [Knowledge, Value[]][] = [[known, []]];
  for (const variable of variables) {
    all = all.flatMap(([where, values]): typeof all =>
      all.length > MAX_CASES
        ? [[where, [...values, UNKNOWN]]]
        : casesOf(where, variable).map(([further, value]) => [further, [...values, value]])
    );
  }
  return all.map(([where, values]) =>
    where.with(variables, (variable) => values[variables.indexOf(variable)])
  );
}

export function taskResults(
  evaluator: Evaluator,
  specs: BuiltinCatalog,
  site: StepSite,
  known: Knowledge,
): Result[] {
  const node = site.node as TaskNode;
  const outputs = outputsAt(evaluator.tracking, site);
  const typed = (variable: Tracked): Value => {
    const field = fieldOf(variable);
    const declared = own(node.outputs, field);
    // The engine holds a step to what its node declares, but not a built-in to its own description.
    return declared || node.type !== "builtin"
      ? ofType(declared)
      : orEmpty(ofType(own(own(specs, node.call)?.outputs, field)));
  };
  const done = assignCases(known, outputs, (where, variable) => {
    const how = computes(node, variable.name);
    if (!how) return [[where, typed(variable)]];
    if (how === "compare") return comparison(evaluator, site, where);
    return evaluator.cases(
      where,
      readerAt(site),
      (node as BuiltinNode).with![fieldOf(variable)],
      variable.literals ?? [],
    );
  });
  // A result that was refused, by a check or for its exit code, keeps its outputs.
  const refusable = node.type === "agent" ? node.checks : node.type === "script" || !isComputed(node) ||
    node.checks || node.outputs || node.artifact;
  const failed = known.with(
    outputs,
    (variable) => !refusable ? EMPTY : node.type === "agent" ? orEmpty(typed(variable)) : UNKNOWN,
  );
  return [...done.map((one): Result => ({ status: "done", known: one })), {
    status: "failed",
    known: failed,
  }];
}

function comparison(evaluator: Evaluator, site: StepSite, known: Knowledge): Case[] {
  const { value, in: among, not_in } = (site.node as BuiltinNode).with!;
  const isFixed = (list: Json | undefined): boolean =>
    list === undefined || (Array.isArray(list) && !JSON.stringify(list).includes("${"));
  if (!isFixed(among) || !isFixed(not_in)) return [[known, BOOLEAN]];
  let holds = [known];
  const fails: Knowledge[] = [];
  for (const [operator, list] of [["in", among], ["not in", not_in]] as const) {
    if (!Array.isArray(list)) continue;
    const sides = holds.map((one) =>
      evaluator.test(one, readerAt(site), value, { operator, literals: list.map(toText) })
    );
    holds = sides.flatMap(([yes]) => yes);
    fails.push(...sides.flatMap(([, no]) => no));
  }
  return [
    ...holds.map((one): Case => [one, exactly("true")]),
    ...fails.map((one): Case => [one, exactly("false")]),
  ];
}
