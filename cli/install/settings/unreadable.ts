import { tryParseJson } from "../../../engine/base/json.ts";
import { harnessOwning } from "../../harnesses/all.ts";

/** Why a harness will pass over the whole of a settings file that Maestro can merge into; nothing if it will not. */
export function whyIgnored(path: string, text: string): string | undefined {
  const harness = harnessOwning(path);
  if (!harness || !path.endsWith(".json")) return undefined;
  const { comments, byteOrderMark } = harness.rejectsInJson;
  const fault = comments && tryParseJson(text.replace(/^\uFEFF/, "")) === undefined
    ? "comments or trailing commas"
    : byteOrderMark && text.startsWith("\uFEFF") && "a byte order mark";
  return fault ? `${harness.title} ignores all of ${path} while it has ${fault}` : undefined;
}
