import { resolve } from "pathe";
import { exists } from "../engine/store/project.ts";
import type { Call } from "../engine/runtime/command.ts";

/** A workflow as the user named it: a file from here if there is one, else an id or a path from the root. */
export function workflowArgument(call: Call, argument: string): string {
  const isFile = /\.(?:ya?ml|json)$/i.test(argument) && exists(resolve(call.cwd, argument));
  return isFile || /^(?:\.\.?[\\/]|[\\/]|[a-z]:)/i.test(argument) ? call.path(argument) : argument;
}
