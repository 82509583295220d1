/**
 * The engine words its advice for a terminal. Someone in the page is not at one, so that advice is left out.
 *
 * @module
 */
import { describeError, MaestroError } from "../engine/base/errors.ts";

/** Narrow, since a reason may quote any command of the user's own. */
const OWN_COMMAND = /"maestro [a-z]|\bmaestro [a-z-]+ --|--input \S+=|\(git checkout --/;
const ANY_COMMAND = /\b(?:maestro|git) [a-z]|(?:^|\s)--[a-z]/;
/** As in "To see why: maestro simulate …", whose first words mean nothing alone. */
const INTRODUCED_COMMAND = /[;.] [\w ]+: maestro [a-z].*/g;
const CLAUSE = /(?=\n|[:;.] )/;

/** A reason or warning of the engine, less any clause that says what to type. */
export function withoutCommands(text: string): string {
  const [first, ...rest] = text.replace(INTRODUCED_COMMAND, "").split(CLAUSE);
  return first + rest.filter((clause) => !OWN_COMMAND.test(clause)).join("");
}

/** A gate's prompt beside its diff, less the pack's line on how to print that diff. */
export function withoutDiffCommand(prompt: string): string {
  return prompt.replace(/^To see it: git -C "[^"\n]*" diff [0-9a-f]+\.\.\S+\n/m, "");
}

/** Words any thrown value for the page. */
export function describeForPage(error: unknown): string {
  if (!(error instanceof MaestroError)) return describeError(error);
  const ways = error.advice?.split(/; (?:or )?|, or /) ?? [];
  const isTyped = (way: string): boolean => ANY_COMMAND.test(way);
  const advice = ways.some(isTyped) ? ways.slice(0, ways.findIndex(isTyped)).join("; ") : error.advice;
  return [withoutCommands(error.message), advice].filter(Boolean).join("\n");
}
