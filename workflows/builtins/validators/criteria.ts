// What counts as an acceptance criterion, for checking, fixing and tracing alike.
import { linesOf, type Markdown, type Section } from "./markdown.ts";
import { sectionsNamed } from "./outline.ts";
import { PRD_SECTIONS } from "./section_names.ts";

export const CRITERIA = "Acceptance criteria";

/** An id as people type it, with its number captured. */
export const CRITERION_ID = String.raw`AC[-‑–_ ]?(\d+)`;
const LEADING_ID = new RegExp(String.raw`^(?:\[[ x]\] )?\[?${CRITERION_ID}\b`, "i");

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
  return sectionsNamed(sections, CRITERIA, PRD_SECTIONS[CRITERIA])[0];
}

/** A PRD's criteria. An item without an id, as in a PRD written elsewhere, is numbered by its position. */
export function readCriteria(document: Markdown): { id: string; line: number }[] {
  const blocks = criteriaSection(document)?.blocks.filter(({ kind }) => kind !== "code") ?? [];
  const labelled = linesOf(blocks, "text").some(({ text }) => LEADING_ID.test(text));
  const listed = blocks.some((block) => block.item);
  const starts = blocks.flatMap((block) => {
    // Beside labelled headings or rows, a list is their detail.
    if (labelled && !block.item) return linesOf([block], "text").filter(({ text }) => LEADING_ID.test(text));
    return block.item || (!listed && block.kind === "paragraph") ? [block] : [];
  });
  const itemsAreCriteria = !labelled || blocks.some((block) => block.item && LEADING_ID.test(block.text));
  return starts
    .filter(({ text }) => itemsAreCriteria || LEADING_ID.test(text))
    .map(({ text, line }, index) => ({ id: criterionId(LEADING_ID.exec(text)?.[1] ?? index + 1), line }));
}
