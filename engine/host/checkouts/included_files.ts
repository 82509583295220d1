/**
 * `.worktreeinclude`: the ignored files that a checkout needs. Git matches the patterns, but would pass over a file
 * or a line that is saved or typed another way, and say nothing. So the lines are read here.
 *
 * @module
 */
import { dirname, join, relative } from "pathe";
import { MaestroError } from "../../base/errors.ts";
import { normalizeText } from "../../base/text.ts";
import { isWithin } from "../environment.ts";
import { gitPaths } from "../git.ts";
import { readThroughGit } from "./copy.ts";

/** In the syntax of `.gitignore`. One in a folder speaks of that folder. */
export const INCLUDE_FILE = ".worktreeinclude";

/** Of all such files together. The patterns go on git's command line, which Windows limits. */
const MAX_CHARACTERS = 8_000;

/**
 * The ignored files of the user's checkout that a `.worktreeinclude` names, as paths from its top, `source`.
 *
 * @throws {MaestroError} If such files are too long, or one is not UTF-8.
 */
export async function includedFiles(root: string, source: string): Promise<string[]> {
  const list = (...args: string[]): Promise<string[]> => gitPaths(root, source, ["ls-files", "-z", ...args]);
  const project = isWithin(source, root) ? relative(source, root) : "";
  const outer = await list(
    "--cached",
    "--others",
    "--",
    INCLUDE_FILE,
    `:(literal)${join(project, INCLUDE_FILE)}`,
  );
  if (!outer.length) return [];
  const [inner, unignored] = await Promise.all([
    list("--cached", "--others", "--exclude-standard", "--", `:(glob)**/${INCLUDE_FILE}`),
    list("--others", "--exclude-standard").then((paths) => new Set(paths)),
  ]);
  // The last pattern that matches decides, so a folder's own file comes after those around it.
  const files = [...new Set([...outer, ...inner])].sort((one, other) => one.length - other.length);
  const patterns: string[] = [];
  let characters = 0;
  for (const file of files) {
    // No character takes more than four bytes.
    const text = await readThroughGit(root, join(source, file), 4 * MAX_CHARACTERS + 8);
    characters += text.length;
    if (characters > MAX_CHARACTERS) {
      const others = text.length > MAX_CHARACTERS ? "" : ", with the others of that name,";
      const message = `${file}${others} is over the limit of ${MAX_CHARACTERS} characters`;
      throw new MaestroError("setup", message, "Name folders, or use wildcards");
    }
    patterns.push(...patternsIn(file, text));
  }
  if (!patterns.length) return [];
  const named = await list("--others", "--ignored", ...patterns.map((pattern) => `--exclude=${pattern}`));
  return named.filter((path) => !unignored.has(path) && !/(?:^|\/)\.maestro\/|\/$/.test(path));
}

/** A file's patterns, as seen from the top of the checkout. */
function patternsIn(file: string, text: string): string[] {
  const folder = dirname(file).replace(/[\\*?[]/g, "\\$&");
  return normalizeText(text).split("\n").flatMap((written, index) => {
    const line = written.trim() + (written.endsWith("\\ ") ? " " : "");
    if (!line || line.startsWith("#")) return [];
    if (/[\0\uFFFD]/.test(line)) {
      const message = `Cannot read a file that is not UTF-8 text: ${file}:${index + 1}`;
      throw new MaestroError("setup", message, "Save it as UTF-8");
    }
    const [, negation, pattern] = /^(!?)(.*)$/s.exec(line)!;
    return spellingsOf(pattern).map((one) => negation + (folder === "." ? one : below(folder, one)));
  });
}

/** A pattern as it stands, and as its writer may have meant it: `./a\b` for `/a/b`, or with accents stored otherwise. */
function spellingsOf(pattern: string): string[] {
  const plain = pattern.replace(/\\(?=[\p{L}\p{N}._])/gu, "/").replace(/^\.\//, "/").replaceAll(
    "\u00A0",
    " ",
  );
  return [...new Set([pattern, plain.normalize("NFC"), plain.normalize("NFD")])];
}

/** As in `.gitignore`, a pattern with no slash before its end matches at any depth. */
function below(folder: string, pattern: string): string {
  return `/${folder}/${/\/./.test(pattern) ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}
