import { MaestroError } from "../engine/base/errors.ts";
import { didYouMean } from "../engine/base/suggest.ts";
import type { Command } from "../engine/runtime/command.ts";
import { PACKS } from "./packs.ts";
import { EXECUTION_COMMANDS } from "./table/execution.ts";
import { HARNESS_COMMANDS } from "./table/harness.ts";
import { HISTORY_COMMANDS } from "./table/history.ts";
import { INSPECT_COMMANDS } from "./table/inspect.ts";
import { LANGUAGE_COMMANDS } from "./table/language.ts";
import { PROTOCOL_COMMANDS } from "./table/protocol.ts";
import { SETUP_COMMANDS } from "./table/setup.ts";
import { TESTING_COMMANDS } from "./table/testing.ts";
import { TIERS_COMMANDS } from "./table/tiers.ts";
import { UI_COMMANDS } from "./table/ui.ts";

/** Every verb. */
export const COMMANDS: readonly Command[] = [
  ...SETUP_COMMANDS,
  ...PROTOCOL_COMMANDS,
  ...EXECUTION_COMMANDS,
  ...HARNESS_COMMANDS,
  ...INSPECT_COMMANDS,
  ...HISTORY_COMMANDS,
  ...LANGUAGE_COMMANDS,
  ...TESTING_COMMANDS,
  ...TIERS_COMMANDS,
  ...PACKS.flatMap(({ verbs = [] }) => verbs),
  ...UI_COMMANDS,
];

/** @throws {MaestroError} If there is no such verb. */
export function findCommand(verb: string): Command {
  const command = COMMANDS.find(({ name }) => name === verb);
  if (command) return command;
  const message = verb.startsWith("-")
    ? `Put a verb first, and ${verb} after it`
    : `There is no verb "${verb}"${didYouMean(verb, COMMANDS.map(({ name }) => name))}`;
  throw new MaestroError("usage", message, 'List the verbs with "maestro --help"');
}
