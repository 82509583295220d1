import { CRITERIA, criterionId, readCriteria } from "./criteria.ts";
import { type Block, linesOf, parseMarkdown } from "./markdown.ts";
import { checkHeader, reportFence, requireSections } from "./outline.ts";
import { checkSentences } from "./prose.ts";
import { type ValidationReport, validator } from "./report.ts";
import { PRD_SECTIONS } from "./section_names.ts";

const MAX_WORDS = 35;
// A bare "B2" is a code only where it labels a line; elsewhere it is as likely a product's name.
const CODES = /\b(?:(?:AC|FR|REQ)-?|B-)\d+\b|^B\d+(?=[:.)])/g;

/** How Spec Kit marks a gap. Its template also shows the form, with these very words. */
const OPEN_MARKER = /\[NEEDS CLARIFICATION:(?! specific question\])[^\]]*\]?/g;

export const validatePrd = validator<{ slug?: string; compatible?: boolean }, { criteria_count: number }>({
  criteria_count: 0,
}, (report, { slug, compatible }) => {
  const text = report.read();
  if (text === undefined) return;
  const document = parseMarkdown(text);
  const criteria_count = readCriteria(document).length;
  if (compatible) {
    if (!reportFence(report, document) && !criteria_count) {
      report.error(1, `there is nothing to test against: list what must be true under "## ${CRITERIA}"`);
    }
    for (const { line, marker } of openMarkers(text)) {
      report.warn(line, `${marker} is still open: settle it`);
    }
    return { criteria_count };
  }
  const criteria = requireSections(report, document, PRD_SECTIONS).get(CRITERIA);
  checkSentences(report, document, MAX_WORDS);
  checkHeader(report, document, "PRD", { "Feature slug": slug });
  const inCriteria = new Set(criteria?.blocks);
  checkCriteria(report, [...inCriteria]);
  if (criteria) checkNoCodes(report, document.blocks.filter((block) => !inCriteria.has(block)));
  return { criteria_count };
});

/** The points that a spec itself marks as undecided. */
export function openMarkers(text: string): { line: number; marker: string }[] {
  return linesOf(parseMarkdown(text).blocks, "prose").flatMap(({ text, line }) =>
    (text.match(OPEN_MARKER) ?? []).map((marker) => ({ line, marker }))
  );
}

function checkCriteria(report: ValidationReport, blocks: Block[]): void {
  let count = 0;
  for (const { item, kind, text, line, endLine } of blocks) {
    if (!item || kind !== "paragraph") {
      report.error(line, 'only criteria belong here: make this a top-level bullet "- AC-NN: …", or move it');
      continue;
    }
    const id = criterionId(++count);
    const [, written, statement] = /^(AC-\d+):([^]*)/i.exec(text) ?? [];
    if (item !== "bullet" || written?.toUpperCase() !== id) {
      report.error(line, `criterion ${count} must start "- ${id}: ": correct it, or run fix_prd`);
    } else if (statement.trim() === "") report.error(line, `${id} is empty: state what can be observed`);
    if (text.includes("\n")) report.error(endLine, `${id} is wrapped: put it on one line, or run fix_prd`);
  }
}

function checkNoCodes(report: ValidationReport, blocks: Block[]): void {
  for (const { text, line } of linesOf(blocks, "prose")) {
    for (const code of text.match(CODES) ?? []) {
      report.error(line, `the code "${code}" is outside "${CRITERIA}": say it in words`);
    }
  }
}
