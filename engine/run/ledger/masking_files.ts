import { normalize } from "pathe";
import { mask, type Secrets } from "../redact.ts";
import { RUNS_FOLDER } from "../state.ts";
import type { Files } from "../world.ts";

/** Masks whatever is written into a run's folder, which is committed, so that no built-in has to remember to. */
export function maskingWrites(files: Files, secrets: Secrets | undefined): Files {
  if (!secrets) return files;
  const write: Files["write"] = (path, text) =>
    files.write(path, normalize(path).startsWith(`${RUNS_FOLDER}/`) ? mask(secrets, text) : text);
  // Bound, since the disk's files keep private fields.
  return new Proxy(files, {
    get: (target, key: keyof Files) => key === "write" ? write : target[key]?.bind(target),
  });
}
