const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a patch changes, in the format that OpenAI's models write. */
export function patchedFiles(patch: string): string[] {
  return Array.from(patch.matchAll(PATCHED_FILE), ([, file]) => file.trim());
}
