import { CRITERIA, criterionId, readCriteria } from "./criteria.ts";
import { type Block, linesOf, parseMarkdown } from "./markdown.ts";
import { checkHeader, requireSections } from "./outline.ts";
import { checkSentences } from "./prose.ts";
import { given, type ValidationReport, validator } from "./report.ts";
import { PRD_SECTIONS } from "./section_names.ts";

const MAX_WORDS = 35;
// A bare "B2" is a code only where it labels a line; elsewhere it is as likely a product's name.
const CODES = /\b(?:(?:AC|FR|REQ)-?|B-)\d+\b|^B\d+(?=[:.)])/g;

export const validatePrd = validator({ criteria_count: 0 }, (report, args) => {
  const text = report.read();
  if (text === undefined) return;
  const document = parseMarkdown(text);
  const compatible = args.compatible === true;
  const names = Object.keys(PRD_SECTIONS);
  const criteria = requireSections(report, document, names, compatible ? PRD_SECTIONS : undefined).get(
    CRITERIA,
  );
  checkSentences(report, document, MAX_WORDS);
  if (!compatible) {
    checkHeader(report, document, "PRD", { "Feature slug": given(args.slug) });
    const inCriteria = new Set(criteria?.blocks);
    checkCriteria(report, [...inCriteria]);
    if (criteria) checkNoCodes(report, document.blocks.filter((block) => !inCriteria.has(block)));
  }
  return { criteria_count: readCriteria(document).length };
});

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
