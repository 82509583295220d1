import { tryParseJson } from "../../../engine/base/json.ts";

/** Why a harness will pass over the whole of a settings file that Maestro can merge into; nothing if it will not. */
export function whyIgnored(path: string, text: string): string | undefined {
  // What Cursor takes is not known.
  if (!path.endsWith(".json") || path.startsWith(".cursor/")) return undefined;
  const isCodex = path.startsWith(".codex/");
  const fault = tryParseJson(text.replace(/^\uFEFF/, "")) === undefined
    ? "comments or trailing commas"
    : isCodex && text.startsWith("\uFEFF") && "a byte order mark";
  return fault
    ? `${isCodex ? "Codex" : "Claude Code"} ignores all of ${path} while it has ${fault}`
    : undefined;
}
