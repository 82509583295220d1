// Rules on a document's title, header fields and sections.
import { nearest } from "../../../engine/pack.ts";
import { linesOf, type Markdown, type Section } from "./markdown.ts";
import type { ValidationReport } from "./report.ts";
import { nameKey, type Sections } from "./section_names.ts";

const STATUS = "Ready for review";
const TITLES = {
  PRD: /\bPRD\b|product\Wrequirements?/i,
  HLD: /\bHLD\b|high\Wlevel\Wdesign/i,
  LLD: /\bLLD\b|low\Wlevel\Wdesign/i,
};

/** Checks the title, the status and `fields`: each name with the value that it must have, if that is known. */
export function checkHeader(
  report: ValidationReport,
  document: Markdown,
  type: keyof typeof TITLES,
  fields: Record<string, string | undefined>,
): void {
  const [title, ...others] = document.blocks.filter((block) => block.level === 1);
  if (!title) report.error(1, `there is no title: start with "# ${type}: <feature>"`);
  else if (!TITLES[type].test(title.text)) {
    report.error(title.line, `the title does not name the document type: write "# ${type}: ${title.text}"`);
  }
  for (const { line } of others) report.error(line, 'there is a second level-1 heading: make it "###"');

  const written = linesOf(document.header.filter((block) => block.kind === "paragraph"), "text")
    .flatMap(({ text, line }) => text.split(/[·|]/).map((part) => ({ parts: part.split(":"), line })))
    .map(({ parts, line }) => ({ key: nameKey(parts[0]), value: parts.slice(1).join(":").trim(), line }));
  for (const [name, expected] of Object.entries({ ...fields, Status: STATUS })) {
    const field = written.find(({ key, value }) => key === nameKey(name) && value !== "");
    const wanted = `"**${name}:** ${expected ?? "<name>"}"`;
    if (!field) {
      report.error(title?.line ?? 1, `the header lacks ${name}: add ${wanted} before the first "##"`);
    } else if (expected !== undefined && fieldKey(field.value) !== fieldKey(expected)) {
      report.error(field.line, `${name} is "${field.value}": write ${wanted}`);
    }
  }
}

function fieldKey(value: string): string {
  return value.normalize().toLowerCase().replace(/\.$/, "");
}

/** Reports the sections that are missing, empty or repeated. Gives the usable ones, by name. */
export function requireSections(
  report: ValidationReport,
  document: Markdown,
  names: Sections,
): Map<string, Section> {
  const { sections, blocks } = document;
  const found = new Map<string, Section>();
  if (reportFence(report, document)) return found;
  for (const [name, required] of Object.entries(names)) {
    const [section, ...repeats] = sections.filter(({ key }) => key === nameKey(name));
    if (!section) {
      if (!required) continue;
      const misspelt = nearest(nameKey(name), sections.map(({ key }) => key));
      const meant = blocks.find((block) =>
        block.kind === "heading" && [nameKey(name), misspelt].includes(nameKey(block.text))
      ) ?? linesOf(blocks, "prose").find(({ text }) =>
        nameKey(text) === nameKey(name)
      );
      const advice = meant ? "write this heading as" : "add";
      report.error(meant?.line ?? 1, `the section "${name}" is missing: ${advice} "## ${name}"`);
      continue;
    }
    for (const { line } of repeats) {
      report.error(line, `"${section.title}" is repeated: merge it into the section at line ${section.line}`);
    }
    if (section.blocks.some((block) => block.kind !== "heading")) found.set(name, section);
    else {report.error(
        section.line,
        `"${section.title}" is empty: ${required ? "write it" : "write it, or remove it"}`,
      );}
  }
  return found;
}

/** Reports a document that was pasted with the fence around it. */
export function reportFence(report: ValidationReport, { blocks }: Markdown): boolean {
  if (blocks.length !== 1 || blocks[0].kind !== "code") return false;
  report.error(1, "the whole document is a code block: remove the fence or the indentation around it");
  return true;
}

/** All that is asked of a design written elsewhere: that it is more than a note. */
export function requireSomeSections(report: ValidationReport, document: Markdown): void {
  const filled = document.blocks.filter(({ level }, index, all) => level > 0 && all[index + 1]?.level === 0);
  if (reportFence(report, document) || filled.length >= 2) return;
  report.error(
    1,
    "this is too little to build from: a design has at least two headings, with text under each",
  );
}

/** `requireSections`, allowing no other section and no other order. */
export function requireOrderedSections(
  report: ValidationReport,
  document: Markdown,
  sections: Sections,
): Map<string, Section> {
  const names = Object.keys(sections);
  const keys = names.map(nameKey);
  const seen = new Set<string>();
  let previous = -1;
  for (const { key, title, line } of document.sections) {
    const place = keys.indexOf(key);
    if (place < 0) {
      report.error(line, `"${title}" is not a section of this document: make it a "###" under one that is`);
    } else if (!seen.has(key)) {
      if (place < previous) report.error(line, `"${title}" is out of order: use ${names.join(", ")}`);
      previous = place;
      seen.add(key);
    }
  }
  return requireSections(report, document, sections);
}

export function checkItemCount(
  report: ValidationReport,
  section: Section | undefined,
  kind: "bullet" | "numbered",
  max: number,
): void {
  if (!section) return;
  const count = section.blocks.filter((block) => block.item === kind).length;
  if (count >= 1 && count <= max) return;
  const items = kind === "bullet" ? "bullets" : "numbered items";
  report.error(section.line, `"${section.title}" has ${count} top-level ${items}: write 1 to ${max}`);
}
