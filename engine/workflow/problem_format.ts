import type { Problem } from "./problem.ts";

/** How much of a long line is shown on each side of the caret. */
const CONTEXT = 100;

/** Words problems for a terminal: a summary line each, then the place and the source line with a caret. */
export function formatProblems(problems: Problem[]): string {
  return problems.map(formatProblem).join("\n");
}

function formatProblem(problem: Problem): string {
  const { level, code, message, file, node, line, column, suggestion } = problem;
  const gutter = " ".repeat(String(line).length);
  const lines = [
    `${level}: ${code}: ${message} [${file}${node === undefined ? "" : `#${node}`}]`,
    `${gutter}--> ${file}:${line}:${column}`,
  ];
  if (problem.source.trim()) {
    const [excerpt, caret] = underline(problem);
    lines.push(`${line} | ${excerpt}`, `${gutter} | ${caret}`);
  }
  if (suggestion) lines.push(`${gutter} = did you mean "${suggestion}"?`);
  return lines.map(printable).join("\n");
}

function underline({ source, column, length }: Problem): [excerpt: string, caret: string] {
  const at = column - 1;
  const before = at > CONTEXT ? `…${source.slice(at - CONTEXT, at)}` : source.slice(0, at);
  const after = source.slice(at, at + CONTEXT);
  const cut = source.length > at + CONTEXT ? "…" : "";
  const padding = before.split("\t").map((part) => " ".repeat(width(part))).join("\t");
  return [(before + after + cut).trimEnd(), padding + "^".repeat(width(after.slice(0, length)) || 1)];
}

/** The columns that text takes in a terminal: none for an accent, two for East Asian letters and emoji. */
function width(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  // Built on demand: compiling Unicode classes costs start-up time.
  const marks = new RegExp(String.raw`\p{M}`, "gu");
  const wide = new RegExp(
    String.raw`[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFF00-\uFF60\p{Emoji_Presentation}]`,
    "gu",
  );
  return Array.from(text.replace(marks, "").replace(wide, "  ")).length;
}

/** Keeps a file's control characters from reaching the terminal. */
function printable(line: string): string {
  // deno-lint-ignore no-control-regex
  return line.replace(/[\x00-\x08\x0A-\x1F\x7F-\x9F]/g, " ");
}
