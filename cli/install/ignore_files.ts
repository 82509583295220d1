// Maestro's lines in files of the form of `.gitignore`, whose other lines are the user's.
import { normalizeText, styledLike } from "../../engine/base/text.ts";

const OPENING = "# Written by `maestro install`, which keeps these lines up to date.\n";
const CLOSING = "# End of Maestro's lines.\n";

/** The text that an ignore file should have; `undefined` for no file. */
export function withIgnoreLines(found: string | undefined, lines: string[]): string | undefined {
  const text = normalizeText(found ?? "");
  const [start, end] = [text.indexOf(OPENING), text.indexOf(CLOSING)];
  const hasBlock = start >= 0 && end > start;
  const [before, after] = hasBlock ? [text.slice(0, start), text.slice(end + CLOSING.length)] : ["", text];
  const block = lines.length ? OPENING + lines.map((line) => `${line}\n`).join("") + CLOSING : "";
  const wanted = before + block + after;
  if (wanted === text) return found;
  return wanted ? styledLike(found ?? "", wanted) : undefined;
}
