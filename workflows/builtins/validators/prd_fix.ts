import { type Builtin, MaestroError } from "../../../engine/pack.ts";
import { criteriaSection, CRITERION_ID, criterionId } from "./criteria.ts";
import { type Block, parseMarkdown } from "./markdown.ts";
import { ValidationReport } from "./report.ts";

const MARKER = /^\s*(?:([-*+])|[•●◦▪]|\d+[.)])(?:\s+|$)(?:\[[ xX]\]\s+)?/;
// `AC-1:`, `**AC 1** -`, `[AC-1]` and the like. "AC 230 V" is a statement, so a bare id needs its hyphen.
const LABEL = new RegExp(
  String.raw`^(\*\*|__|\*|\x60|)\[?(?=AC-|${CRITERION_ID}[\]*_\x60]*\s?[:.)–—-])${CRITERION_ID}\]?` +
    String.raw`(?:[:.)]\1|\1\s?[:.)–—-]|\1)(?:\s+|$|(?<=:))`,
  "i",
);

interface Criterion {
  /** Indexes into the file's lines. */
  first: number;
  last: number;
  bullet: string;
  id?: string;
  statement: string;
}

/** Makes each criterion one bullet on one line, numbered from AC-01. Its words, and all else, stay as they are. */
export const fixPrd: Builtin<{ path: string }, { changed: boolean; fixes: string[] }> = (args, { files }) => {
  const report = new ValidationReport(args.path, files);
  const text = report.read();
  if (text === undefined) throw new MaestroError("usage", report.lines("error")[0]);

  const lines: (string | undefined)[] = text.split("\n");
  const blocks = criteriaSection(parseMarkdown(text))?.blocks ?? [];
  const criteria = blocks.flatMap((block) => criteriaIn(block, lines));
  const renamed = renamings(criteria);
  const fixes: string[] = [];
  criteria.forEach(({ first, last, bullet, id: oldId, statement }, index) => {
    const id = criterionId(index + 1);
    const cited = statement.replace(
      /\bAC-(\d+)\b/g,
      (old, number) => renamed.get(criterionId(number)) ?? old,
    );
    const fixed = `${bullet} ${id}: ${cited}`.trimEnd();
    const tidy = lines[first]?.replaceAll("**", "").trim() === fixed.replaceAll("**", "");
    if (tidy && first === last) return;
    const change = oldId !== id
      ? `numbered ${oldId ?? "a criterion"} as`
      : first < last
      ? "joined"
      : "rewrote";
    fixes.push(`line ${first + 1}: ${change} ${id}`);
    lines.fill(undefined, first, last + 1)[first] = fixed;
  });
  if (fixes.length > 0) files.write(report.path, lines.filter((line) => line !== undefined).join("\n"));
  return { outputs: { changed: fixes.length > 0, fixes } };
};

/** A criterion starts at a list item or at a labelled line, and takes in the lines that continue it. */
function criteriaIn(block: Block, lines: (string | undefined)[]): Criterion[] {
  if (block.kind !== "paragraph" || (block.depth > 0 && !block.item)) return [];
  const criteria: Criterion[] = [];
  for (let index = block.line - 1; index < block.endLine; index++) {
    const source = lines[index] ?? "";
    const opens = index === block.line - 1 && block.item !== undefined;
    const marker = opens ? MARKER.exec(source) : null;
    if (opens && !marker) return [];
    const content = source.slice(marker?.[0].length).trim();
    const label = LABEL.exec(content);
    const current = criteria.at(-1);
    // A wrapped line may well begin by citing another criterion; only a colon makes that a label.
    if (opens || (label && (!current || label[0].includes(":")))) {
      criteria.push({
        first: index,
        last: index,
        bullet: marker?.[1] ?? current?.bullet ?? "-",
        id: label ? criterionId(label[3]) : undefined,
        statement: content.slice(label?.[0].length),
      });
    } else if (current) {
      current.last = index;
      current.statement = `${current.statement} ${content}`.trimStart();
    }
  }
  return criteria;
}

/** Old id to new, so that criteria that cite each other still do. An id used twice is left alone. */
function renamings(criteria: Criterion[]): Map<string | undefined, string | undefined> {
  const renamed = new Map<string | undefined, string | undefined>();
  criteria.forEach(({ id }, index) => renamed.set(id, renamed.has(id) ? undefined : criterionId(index + 1)));
  return renamed;
}
