import type { BuiltinSpec } from "../../workflow/builtin_spec.ts";
import { describeError, MaestroError } from "../../base/errors.ts";
import { own, type Values } from "../../base/json.ts";
import type { Check } from "../../workflow/plan.ts";
import { didYouMean } from "../../base/suggest.ts";
import { quoteAll, truncate } from "../../base/text.ts";
import { toList } from "../lists.ts";
import { describeType, hasType, typeOutput } from "../tasks/outputs.ts";
import type { BuiltinContext, BuiltinEntry, BuiltinResult, Builtins } from "./builtin.ts";

/** @throws {MaestroError} If there is no such built-in. */
export function builtinNamed(builtins: Builtins, name: string): BuiltinEntry {
  const entry = own(builtins, name);
  if (entry) return entry;
  const hint = didYouMean(name, Object.keys(builtins));
  throw new MaestroError(
    "usage",
    `There is no built-in "${name}"${hint}`,
    'List them with "maestro builtin"',
  );
}

/**
 * Calls a built-in with its arguments typed; text is read as the type that is wanted.
 *
 * @throws {MaestroError} If the arguments do not fit, or the built-in cannot do its work.
 */
export async function callBuiltin(
  builtins: Builtins,
  name: string,
  args: Values,
  context: BuiltinContext,
): Promise<BuiltinResult> {
  const entry = builtinNamed(builtins, name);
  return await (await entry.load())(typedArguments(name, entry, args, context), context);
}

/** Runs every check, and gives all that they complain of. A check that cannot run has not passed. */
export async function runChecks(
  builtins: Builtins,
  checks: Check[],
  context: BuiltinContext,
): Promise<string[]> {
  const complaints: string[] = [];
  for (const { call, with: args } of checks) {
    try {
      if (builtinNamed(builtins, call).kind !== "check") throw new MaestroError("usage", "it is not a check");
      complaints.push(...(await callBuiltin(builtins, call, args, context)).complaints ?? []);
    } catch (error) {
      complaints.push(`${call}: ${describeError(error)}`);
    }
  }
  return complaints;
}

function typedArguments(
  name: string,
  { args: declared }: BuiltinSpec,
  given: Values,
  { run }: BuiltinContext,
): Values {
  const refuse = (reason: string): never => {
    throw new MaestroError(
      "usage",
      `Built-in "${name}" ${reason}`,
      `Its arguments are ${quoteAll(Object.keys(declared))}`,
    );
  };
  const typed: Values = {};
  for (const [key, value] of Object.entries(given)) {
    const { type, required } = own(declared, key) ?? own(declared, "*") ??
      refuse(`has no argument "${key}"${didYouMean(key, Object.keys(declared))}`);
    // A placeholder with no value leaves an optional argument out.
    if ((value === "" || value === null) && !required && own(declared, key)) continue;
    typed[key] = type === "list" ? toList(value, run?.state) : typeOutput(value, type);
    if (!hasType(typed[key], type)) {
      refuse(`needs ${describeType(type)} as "${key}", not ${truncate(JSON.stringify(value), 80)}`);
    }
  }
  for (const [key, { required }] of Object.entries(declared)) {
    if (required && own(typed, key) === undefined) refuse(`needs the argument "${key}"`);
  }
  return typed;
}
