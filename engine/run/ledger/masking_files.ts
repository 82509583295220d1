import { normalize } from "pathe";
import { tryParseJson } from "../../base/json.ts";
import { mask, type Secrets } from "../redact.ts";
import { RUNS_FOLDER } from "../state.ts";
import { type Files, overrideFiles } from "../world.ts";

const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/** Masks whatever is written into a run's folder, which is committed, so that no built-in has to remember to. */
export function maskingWrites(files: Files, secrets: Secrets | undefined): Files {
  if (!secrets) return files;
  // An escape in or before a secret, as in "\nhunter2", would hide it.
  const maskEscaped = (literal: string): string => {
    const text = literal.includes("\\") ? tryParseJson(literal) : undefined;
    const masked = text && mask(secrets, text);
    return masked === text ? literal : JSON.stringify(masked);
  };
  return overrideFiles(files, {
    write(path, text) {
      if (!normalize(path).startsWith(`${RUNS_FOLDER}/`)) return files.write(path, text);
      files.write(
        path,
        mask(secrets, path.endsWith(".json") ? text.replace(JSON_STRING, maskEscaped) : text),
      );
    },
  });
}
