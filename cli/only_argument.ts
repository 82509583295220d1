import { MaestroError } from "../engine/base/errors.ts";
import type { Call } from "../engine/runtime/command.ts";

/** The one positional argument of a verb that takes exactly one. */
export function onlyArgument(call: Call, wanted: string, example: string): string {
  if (call.positionals.length === 1) return call.positionals[0];
  throw new MaestroError("usage", `Name one ${wanted}`, `For example: "maestro ${example}"`);
}
