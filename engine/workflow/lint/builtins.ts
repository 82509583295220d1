/** Calls of built-ins, as steps and as checks, against the catalog. @module */
import type { BuiltinSpec } from "../builtin_spec.ts";
import { isValues, type Json, own, type Values } from "../../base/json.ts";
import { COMMAND_CHECK, isTask, type OutputType } from "../plan.ts";
import type { DocumentPath } from "../problem.ts";
import { quoteAll } from "../../base/text.ts";
import type { Unit } from "../compiler/unit.ts";

/** As an argument: any is taken. As an output: the arguments become the outputs. */
export const ANY_NAME = "*";

export function lintBuiltins(unit: Unit): void {
  for (const { node, path } of unit.sites) {
    if (node.type === "builtin" && node.call !== undefined) {
      const spec = specOf(unit, node.call, [...path, "call"], false);
      if (spec?.kind === "served") node.served = true;
      if (spec && !unit.refused(path, "with")) {
        lintArguments(unit, node.call, spec, node.with ?? {}, [...path, "with"]);
      }
    }
    if (!isTask(node)) continue;
    node.checks?.forEach((check, index) => {
      if (check.call === COMMAND_CHECK) return;
      const at = [...path, "checks", index, check.call];
      const spec = check.call ? specOf(unit, check.call, at, true) : undefined;
      if (spec?.kind === "check") lintArguments(unit, check.call, spec, check.with, at);
      else if (spec) {
        const message = `Built-in "${check.call}" is not a check: call it in a builtin step`;
        unit.error("not-a-check", message, at, { atKey: true });
      }
    });
  }
}

function specOf(unit: Unit, name: string, path: DocumentPath, atKey: boolean): BuiltinSpec | undefined {
  const { builtins } = unit.sources;
  const spec = own(builtins, name);
  if (spec) return spec;
  const message = `There is no built-in "${name}": \`maestro builtin\` lists them`;
  unit.error("unknown-builtin", message, path, { atKey, ...unit.meant(name, Object.keys(builtins)) });
}

function lintArguments(
  unit: Unit,
  call: string,
  { args }: BuiltinSpec,
  given: Values,
  path: DocumentPath,
): void {
  const misspelt = new Set<string | undefined>();
  for (const [name, value] of Object.entries(given)) {
    const type = (own(args, name) ?? args[ANY_NAME])?.type;
    if (!type) {
      const meant = unit.meant(name, Object.keys(args));
      misspelt.add(meant.suggestion);
      const taken = quoteAll(Object.keys(args)) || "none";
      const message = `Built-in "${call}" has no argument "${name}"; it takes ${taken}`;
      unit.error("unknown-argument", message, [...path, name], { atKey: true, ...meant });
    } else if (!couldBe(type, value)) {
      const wanted = Array.isArray(type) ? `one of ${quoteAll(type)}` : `of type ${type}`;
      unit.error("bad-argument", `Argument "${name}" of "${call}" must be ${wanted}`, [...path, name]);
    }
  }
  for (const [name, { required }] of Object.entries(args)) {
    if (!required || name === ANY_NAME || (own(given, name) ?? null) !== null || misspelt.has(name)) continue;
    unit.error("missing-argument", `Built-in "${call}" needs the argument "${name}"`, path);
  }
}

/** Whether a value can have a type once its placeholders are filled in. */
function couldBe(type: OutputType, value: Json): boolean {
  if (type === "any" || value === null || (typeof value === "string" && value.includes("${"))) return true;
  if (Array.isArray(type)) return type.some((allowed) => String(allowed) === String(value));
  if (type === "list") return Array.isArray(value) || typeof value === "string";
  if (type === "object") return isValues(value);
  if (type === "number") return typeof value === "number";
  return type === "boolean" ? typeof value === "boolean" : typeof value !== "object";
}
