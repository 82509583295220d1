/**
 * The words beside a field. They are the schema's own, except where those are about the YAML or the command line.
 *
 * @module
 */
import { own } from "../../../engine/base/json.ts";

const CONDITION =
  "Compare with ==, !=, <, <=, >, >= or in [a, b], and join with and, or, not and parentheses.";

const IN_A_FORM: Record<string, (description: string) => string> = {
  run: (text) =>
    text.replace(/^The program and its arguments\.( No shell.*)?/, "The command, as you would type it."),
  checks: () => "Commands and built-in checks that must pass before the step counts as done.",
  when: (text) => `${text} ${CONDITION}`,
};

export function helpFor(key: string, description = ""): string {
  const plain = description.replace(/ ?Default: .*| ?`maestro [^.]*\./g, "").replaceAll("`", "");
  return own(IN_A_FORM, key)?.(plain) ?? plain;
}

/** The default that a field's description ends with. */
export function defaultIn(description: string): string | undefined {
  return /Default: (.*)\.$/.exec(description)?.[1];
}
