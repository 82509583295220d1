import { MaestroError } from "../engine/base/errors.ts";
import { decodeText, normalizeText } from "../engine/base/text.ts";
import type { CallContext } from "./call.ts";
import type { Flag } from "../engine/runtime/command.ts";
import { readUserFile } from "./user_file.ts";

/** Gives the value of the flag `name` that the argument of its `-file` twin stands for. */
export async function readFlagFile(
  name: string,
  flag: Flag,
  argument: string,
  setting: CallContext,
): Promise<string> {
  const pair = flag.value === "NAME=VALUE" ? /^([^=]+=)(.+)$/s.exec(argument) : ["", "", argument];
  if (!pair) {
    const advice = `Write --${name}-file NAME=${argument}`;
    throw new MaestroError(
      "usage",
      `--${name}-file needs the name of the ${name} that the file holds`,
      advice,
    );
  }
  const [, prefix, path] = pair;
  if (path === "-" && !setting.ownsStdin) {
    throw new MaestroError("usage", "There is no stdin to read here", "Name a file");
  }
  const text = decodeText(await readUserFile(setting, path));
  if (text === undefined) {
    const message = `Cannot read ${path === "-" ? "stdin" : path}: it is not UTF-8 text`;
    throw new MaestroError("usage", message, "Nothing was recorded. Save it as UTF-8");
  }
  // As with `$(cat FILE)`, the line break that ends a file is no part of a named value.
  return prefix ? prefix + normalizeText(text).replace(/\n$/, "") : normalizeText(text);
}
