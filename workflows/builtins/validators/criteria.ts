// What counts as an acceptance criterion, for checking, fixing and tracing alike.
import { type Block, linesOf, type Markdown, type Section } from "./markdown.ts";
import { CRITERIA_HEADINGS, nameKey } from "./section_names.ts";

export const CRITERIA = "Acceptance criteria";

/** An id as people type it, with its number captured. */
export const CRITERION_ID = String.raw`AC[-‑–_ ]?(\d+)`;
const LEADING_ID = new RegExp(String.raw`^(?:\[[ x]\] )?\[?${CRITERION_ID}\b\]?[\s:.)|–—-]*`, "i");
/** Ids such as FR-001 and REQ-4 mark a requirement in any language. */
const REQUIREMENT_ID = /^(?:\[[ x]\] )?\[?(?:AC|FR|RF|REQ|SC)[-‑–_]?\d/i;
/** A line that only names what follows, as "**Acceptance Scenarios**:" does, is this short. */
const MAX_LABEL = 60;

export interface Criterion {
  id: string;
  line: number;
  text: string;
}

export function criterionId(number: number | string): string {
  return `AC-${String(Number(number)).padStart(2, "0")}`;
}

/** The ids cited in `text`, in their standard spelling. */
export function citedIds(text: string): string[] {
  return Array.from(
    text.matchAll(new RegExp(`\\b${CRITERION_ID}\\b`, "gi")),
    (match) => criterionId(match[1]),
  );
}

export function criteriaSection({ sections }: Markdown): Section | undefined {
  return sections.find(({ key }) => key === nameKey(CRITERIA));
}

/** The criteria of a PRD or spec. They keep their ids if each has its own, and else count from AC-01. */
export function readCriteria(document: Markdown): Criterion[] {
  const found = findCriteria(document);
  const written = found.map(({ text }) => LEADING_ID.exec(text)?.[1]);
  const ids = written.map((number, index) => criterionId(number ?? index + 1));
  const distinct = new Set(ids).size === ids.length;
  return found.map(({ text, line }, index) => ({
    id: distinct ? ids[index] : criterionId(index + 1),
    line,
    text: (distinct ? text.replace(LEADING_ID, "") : text).replace(/^\[[ x]\] /i, "").replace(/\s+/g, " "),
  }));
}

type Statement = Omit<Criterion, "id">;

/** The most exact kind of statement that the document has. */
function findCriteria(document: Markdown): Statement[] {
  const own = document.sections.filter(({ key }) => key === nameKey(CRITERIA));
  const blocks = document.blocks;
  const [exact, done, ...looser] = CRITERIA_HEADINGS;
  const under = (heading: RegExp): Statement[] => regionsUnder(blocks, heading).flatMap(statementsIn);
  const searches = [
    () => own.flatMap((section) => statementsIn(section.blocks)),
    () => under(exact),
    () => under(done),
    () => blocks.filter(({ kind, text }) => kind !== "code" && REQUIREMENT_ID.test(text)),
    ...looser.map((heading) => () => under(heading)),
  ];
  for (const search of searches) {
    const found = search();
    if (found.length) return found;
  }
  return [];
}

/** What follows each heading that matches, at any level; or the list after a label that does. */
function regionsUnder(blocks: Block[], heading: RegExp): Block[][] {
  const regions: Block[][] = [];
  for (let start = 0; start < blocks.length; start++) {
    const block = blocks[start];
    const name = block.text.slice(block.text.lastIndexOf("\n") + 1);
    const isLabel = block.kind === "paragraph" && name.length <= MAX_LABEL;
    if (!(block.level > 0 || isLabel) || !heading.test(nameKey(name))) continue;
    const ends = (next: Block): boolean =>
      isLabel ? next.depth <= block.depth : next.level > 0 && next.level <= block.level;
    // A title such as "Requirements" names the document, and no part of it.
    if (block.level === 1 && blocks.find(({ level }) => level > 0) === block) continue;
    let end = start + 1;
    while (end < blocks.length && !ends(blocks[end])) end++;
    const inner = blocks.slice(start + 1, end);
    // Under a label that is itself in a list, the criteria are the items one level in.
    regions.push(
      isLabel
        ? inner.map((one) => ({ ...one, item: one.depth === block.depth + 1 ? "bullet" : undefined }))
        : inner,
    );
    start = end - 1;
  }
  return regions;
}

function statementsIn(region: Block[]): Statement[] {
  const blocks = region.filter(({ kind }) => kind !== "code");
  const items = blocks.filter((block) => block.item);
  const idOf = ({ text }: Statement): number => Number(LEADING_ID.exec(text)?.[1]);
  const hasId = ({ text }: Statement): boolean => LEADING_ID.test(text);
  // A line such as "AC-01 to AC-08 are about parsing" only speaks of the list.
  const listed = new Set(items.filter(hasId).map(idOf));
  const labelled = linesOf(blocks.filter((block) => !block.item), "text")
    .filter((line) => hasId(line) && !listed.has(idOf(line)));
  // Beside labelled headings or rows, a list is their detail.
  if (labelled.length) {
    return [...labelled, ...items.some(hasId) ? items : []].sort((a, b) => a.line - b.line);
  }
  if (items.length) return items;
  // The first row of a table is its header, and a rule follows it.
  const rows = blocks.filter(({ kind, line }, index) =>
    kind === "row" && blocks[index - 1]?.kind === "row" && line - blocks[index - 1].line <= 2
  );
  const paragraphs = blocks.filter(({ kind }) => kind === "paragraph");
  // Gherkin scenarios are often fenced.
  return [rows, paragraphs, region.filter(({ kind }) => kind === "code")].find(({ length }) => length) ?? [];
}
