import { citedIds, CRITERIA, readCriteria } from "./criteria.ts";
import { type Block, linesOf, parseMarkdown } from "./markdown.ts";
import { type ValidationReport, validator } from "./report.ts";

const CASE_ID = /^(?:[\d.]+ )?TC[-‑–_ ]?((?:[A-Z]+-)?\d+)\b/i;

const COVERS = /^covers\s*:/i;
// What a wrapped or bulleted list of ids continues with.
const MORE_IDS = /^(?:(?:and\s+)?AC-\d+[\s,.;]*)+$/i;

interface TestCase {
  id: string;
  line: number;
  covers: string[];
  hasBody: boolean;
  /** The last line read belongs to the list of what it covers. */
  listing?: boolean;
}

type Outputs = { criteria_count: number; case_count: number; uncovered: string[]; unknown: string[] };

export const traceCriteria = validator<{ prd: string }, Outputs>(
  { criteria_count: 0, case_count: 0, uncovered: [], unknown: [] },
  (report, args) => {
    const prd = report.on(args.prd);
    const [text, prdText] = [report.read(), prd.read()];
    if (text === undefined || prdText === undefined) return;
    const criteria = criteriaById(prd, prdText);
    const { blocks } = parseMarkdown(text);
    const cases = readCases(blocks);
    checkCases(report, cases);

    const covered = new Set(cases.flatMap(({ covers }) => covers));
    const uncovered = [...criteria].filter(([id]) => !covered.has(id));
    for (const [id, line] of uncovered) {
      prd.error(line, `no test case covers ${id}: add one to ${report.path} with "**Covers:** ${id}"`);
    }
    const unknown = new Set<string>();
    for (const { text, line } of linesOf(blocks.filter(({ kind }) => kind !== "code"), "text")) {
      // In running text "AC 230" is no id.
      const cited = citedIds(COVERS.test(text) ? text : text.replace(/\bAC (?=\d)/gi, ""));
      for (const id of cited.filter((id) => !criteria.has(id))) {
        report.error(line, `${id} is not a criterion of ${prd.path}: cite one that is, or remove it`);
        unknown.add(id);
      }
    }
    return {
      criteria_count: criteria.size,
      case_count: cases.length,
      uncovered: uncovered.map(([id]) => id),
      unknown: [...unknown],
    };
  },
);

/** Each criterion's line. */
function criteriaById(prd: ValidationReport, text: string): Map<string, number> {
  const lines = new Map(readCriteria(parseMarkdown(text)).map(({ id, line }) => [id, line]));
  if (lines.size === 0) prd.error(1, `there are no criteria to trace: list them under "## ${CRITERIA}"`);
  return lines;
}

/** Cases are headings; in a document with none, table rows. A mention elsewhere covers nothing. */
function readCases(blocks: Block[]): TestCase[] {
  const cases: TestCase[] = [];
  const rows: TestCase[] = [];
  let open: { testCase: TestCase; level: number } | undefined;
  for (const block of blocks) {
    const number = CASE_ID.exec(block.text)?.[1];
    const id = number && `TC-${number.toUpperCase()}`;
    if (id && block.kind === "row") {
      rows.push({ id, line: block.line, covers: citedIds(block.text), hasBody: true });
    }
    if (id && block.level > 0) {
      open = { testCase: { id, line: block.line, covers: [], hasBody: false }, level: block.level };
      cases.push(open.testCase);
    } else if (block.level > 0) {
      if (open && block.level <= open.level) open = undefined;
    } else if (open) readBody(open.testCase, block);
  }
  return cases.length > 0 ? cases : rows;
}

function readBody(testCase: TestCase, block: Block): void {
  for (const { text } of linesOf([block], "text")) {
    testCase.listing = block.kind === "paragraph" &&
      (COVERS.test(text) || (testCase.listing && MORE_IDS.test(text)));
    if (testCase.listing) citedIds(text).forEach((id) => testCase.covers.push(id));
    else testCase.hasBody = true;
  }
}

function checkCases(report: ValidationReport, cases: TestCase[]): void {
  if (cases.length === 0) report.error(1, 'there are no test cases: start each with "### TC-01: <title>"');
  const seen = new Set<string>();
  for (const { id, line, covers, hasBody } of cases) {
    if (seen.has(id)) report.error(line, `${id} is used twice: give each case its own id`);
    seen.add(id);
    if (!hasBody) report.error(line, `${id} tests nothing: give its steps and expected result`);
    if (covers.length === 0) {
      report.warn(line, `${id} covers no criterion: add "**Covers:** AC-NN" if it should`);
    }
  }
}
