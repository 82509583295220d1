import { DOCUMENT_LIMITS, limitOf } from "./document_limits.ts";
import type { Spot } from "./positions.ts";

/** The usual slips and their ways out. The parser often notices one only on the line after it. */
const SLIPS: [line: RegExp, advice: string][] = [
  [/^ *\t/m, "Indent with spaces, not tabs"],
  [/^(?:<{7}|={7}|>{7})/m, "Resolve the merge conflict"],
  [/^```/m, "Remove the ``` lines around it"],
  [/(?:^ *|[:-])[\u00A0\u3000]/m, "Replace the no-break or wide spaces here with plain ones"],
  [/^ *\/[/*]/m, 'Start a comment with "#"'],
];

/** Puts the parser's complaint in an author's terms. */
export function explain(
  reason: string,
  { source, line, column }: Spot,
  text: string,
  isJson: boolean,
): string {
  if (reason.includes("maxDepth")) return `Lists and maps nest more than ${DOCUMENT_LIMITS.depth} deep`;
  if (reason.includes("maxTotal")) return `Aliases expand to more than ${limitOf("values")}`;
  if (reason.includes("duplicated")) {
    return `Key "${/^[^:"']*/.exec(source.slice(column - 1))![0].trim()}" appears twice: keep one`;
  }
  const complaint = `Cannot read the ${isJson ? "JSON" : "YAML"}: ${reason}`;
  const nearby = text.split("\n", line).slice(-3).join("\n");
  const slip = SLIPS.find(([pattern]) => pattern.test(nearby));
  if (slip) {
    return `${complaint}. ${isJson && slip[1].includes("comment") ? "JSON has no comments" : slip[1]}`;
  }
  const startsValue = /: +$/.test(source.slice(0, column - 1).slice(-80)) || /alias|tag/.test(reason);
  return startsValue ? `${complaint}. Put quotes around text that starts with punctuation` : complaint;
}
