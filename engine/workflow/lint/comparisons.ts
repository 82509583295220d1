/** Comparisons whose result is the same in every run, because of what their subject can be. @module */
import { type Json, own } from "../../base/json.ts";
import { quoteAll, truncate } from "../../base/text.ts";
import type { LintScope, NodeSite, Unit } from "../compiler/unit.ts";
import type { OutputType } from "../plan.ts";
import type { DocumentPath } from "../problem.ts";
import { canonical, isNumeric } from "../templates/condition.ts";
import { type Comparison, hasPlaceholder, isOrdering } from "../templates/condition_parser.ts";
import { toText } from "../templates/template.ts";

const STATUSES = ["done", "failed", "skipped", "pending", "running"];

export function lintComparison(unit: Unit, site: NodeSite, comparison: Comparison, path: DocumentPath): void {
  const { subject, operator, operands } = comparison;
  if (operator !== "truthy" && !operands.length) {
    return unit.error("bad-condition", "The list is empty, so nothing is in it", path);
  }
  if (![subject, ...operands].some(hasPlaceholder)) {
    const message = `"${subject}" is no placeholder, so this test of it never changes: write names as \${…}`;
    return unit.warn("constant-condition", message, path);
  }
  if (isOrdering(operator) && !hasPlaceholder(operands[0]) && !isNumeric(operands[0])) {
    return unit.error(
      "bad-condition",
      `"${operator}" compares numbers, and "${operands[0]}" is not one`,
      path,
    );
  }
  // A dialect's conditions are written by its translator.
  if (unit.workflow.dialect !== "native") return;
  lintExitCode(unit, site, subject, path);
  lintFailedStatus(unit, site, comparison, path);
  lintValues(unit, site, comparison, path);
}

/** A step's own routes are followed after its failure only with `on_fail: continue`. */
function lintFailedStatus(
  unit: Unit,
  site: NodeSite,
  { subject, operands }: Comparison,
  path: DocumentPath,
): void {
  const [root, id, field] = namesOf(subject);
  const readsItself = root === "steps" && field === "status" && stepNamed(site.scope, id) === site;
  if (!readsItself || !path.includes("routes") || !operands.includes("failed")) return;
  const policy = ("on_fail" in site.node && site.node.on_fail) || "ask";
  if (policy === "continue") return;
  const message =
    `A failure of "${id}" goes to its "on_fail" (${policy}), so here its status is never "failed". ` +
    'Set "on_fail" to continue, or to the step that handles it';
  unit.warn("impossible-value", message, path, { needle: subject });
}

/** Only `on_fail` decides where a script's failure goes. Any other way on from it sees an exit code of 0. */
function lintExitCode(unit: Unit, reader: NodeSite, subject: string, path: DocumentPath): void {
  const [root, id, ...fields] = namesOf(subject);
  const read = root === "steps" && fields.join() === "outputs,exit_code"
    ? stepNamed(reader.scope, id)
    : undefined;
  if (read?.node.type !== "script" || own(read.node.outputs, "exit_code")) return;
  const { on_fail = "ask" } = read.node;
  if (on_fail === "continue" || (read !== reader && on_fail !== "ask" && read.scope.ids.has(on_fail))) return;
  const message =
    `A failure of "${id}" goes to its "on_fail" (${on_fail}), so here its exit code is always 0. ` +
    'Set "on_fail" to continue, or to the step that handles it; if it prints an exit_code, declare that output';
  unit.warn("dead-exit-code", message, path, { needle: subject });
}

function lintValues(unit: Unit, site: NodeSite, comparison: Comparison, path: DocumentPath): void {
  const { subject, operator, operands } = comparison;
  const warn = (template: string, reason: string, meant = {}): void =>
    unit.warn("impossible-value", `${template} ${reason}`, path, { needle: template, ...meant });
  if (isOrdering(operator)) {
    for (const side of [subject, ...operands]) {
      const type = typeOf(unit, site.scope, side);
      if (type === "list" || type === "object") warn(side, "is never a number: compare its .length");
      else if (valuesOf(type)?.some(isNumeric) === false) warn(side, "is never a number");
    }
    return;
  }
  const type = typeOf(unit, site.scope, subject);
  const values = valuesOf(type);
  if (operator === "truthy" && values?.includes("no")) {
    warn(subject, 'holds when it is "no" too: compare it with a value, or declare it boolean');
  }
  // Anything is empty until its step has run.
  for (const literal of operands.filter((operand) => operand && !hasPlaceholder(operand))) {
    if (values && !values.map(canonical).includes(canonical(literal))) {
      const known = truncate(quoteAll(values), 200);
      warn(subject, `is never "${literal}": it is one of ${known}`, unit.meant(literal, values));
    } else if (type === "number" && !isNumeric(literal)) warn(subject, `is a number, so never "${literal}"`);
    else if (type === "list" && !literal.startsWith("[")) {
      warn(
        subject,
        `is a list, so never "${literal}": write ${literal} in ${subject}, or compare its .length`,
      );
    }
  }
}

function valuesOf(type: OutputType | undefined): string[] | undefined {
  return Array.isArray(type) ? type.map(toText) : type === "boolean" ? ["true", "false"] : undefined;
}

/** What a lone placeholder can give; `undefined` when that is not known. */
function typeOf(unit: Unit, scope: LintScope, template: Json | undefined): OutputType | undefined {
  const [root, name, ...fields] = namesOf(template);
  if (root === "steps") {
    const site = stepNamed(scope, name);
    return site && fieldType(unit, site, fields);
  }
  if (fields.length) return undefined;
  if (root === "inputs") {
    const type = own(unit.workflow.inputs, name)?.type;
    return type === "json" ? undefined : type;
  }
  const map = scope.owner?.node;
  if (root !== "loop" || map?.type !== "map" || (name !== "item" && name !== map.as)) return undefined;
  return Array.isArray(map.over) && !JSON.stringify(map.over).includes("${") ? map.over : undefined;
}

function fieldType(unit: Unit, site: NodeSite, [field, name, ...rest]: string[]): OutputType | undefined {
  const { node } = site;
  if (field === "steps" && node.type === "dag") {
    const inner = site.inner[0].ids.get(name);
    return inner && fieldType(unit, inner, rest);
  }
  if (name === undefined) return field === "status" ? STATUSES : field === "visits" ? "number" : undefined;
  if (field !== "outputs" || rest.length || unit.refused(site.path, "options", "outputs")) return undefined;
  switch (node.type) {
    case "gate":
      return name === "choice" ? node.options.map(({ id }) => id) : undefined;
    case "agent":
      return own(node.outputs, name);
    case "script":
      return own(node.outputs, name) ?? (name === "exit_code" ? "number" : undefined);
    case "builtin":
      return own(node.outputs, name) ?? own(own(unit.sources.builtins, node.call)?.outputs, name);
    case "map":
      return own<OutputType>({ results: "list", failures: "list", count: "number", failed: "number" }, name);
    case "dag": {
      const names = namesOf(own(node.outputs, name));
      return names[0] === "steps" ? fieldType(unit, site, names) : undefined;
    }
    case "subworkflow": {
      const child = unit.children.get(site);
      return child && typeOf(child, child.scopes[0], own(child.workflow.outputs, name));
    }
  }
}

function stepNamed(scope: LintScope | undefined, id: string): NodeSite | undefined {
  return scope && (scope.ids.get(id) ?? stepNamed(scope.owner?.scope, id));
}

/** The parts of a lone placeholder's name; none for any other template, or a name that is computed. */
function namesOf(template: Json | undefined): string[] {
  return typeof template === "string" ? /^\$\{([^{}]+)\}$/.exec(template)?.[1].trim().split(".") ?? [] : [];
}
