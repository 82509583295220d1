import { type Block, linesOf, parseMarkdown, type Section, textOf } from "./markdown.ts";
import { checkHeader, checkItemCount, requireExactSections } from "./outline.ts";
import { checkSentences, checkVagueWords } from "./prose.ts";
import { given, type ValidationReport, validator } from "./report.ts";
import { LLD_SECTIONS, nameKey } from "./section_names.ts";

const MAX_WORDS = 38;
// "todo" is also an ordinary noun, so in lower case it is a marker only alone or before a colon.
const UNDECIDED = [/\bTODO\b|^[Tt]odo(?::|\.?$)/, /\b(?:TBD|to be decided|decide later)\b/i];

/** What a section must state, and the words that show it does. */
type Topics = Record<string, RegExp>;

const DATA_TOPICS: Topics = {
  "each field's type": /\btypes?\b/i,
  "keys, indexes or constraints": /\b(?:keys?|index(?:es)?|indices|unique|constraints?|pk|fk)\b/i,
  "the migration": /\b(?:migrat|backfill)/i,
};

const API_TOPICS: Topics = {
  "the operations by name":
    /\b(?:GET|POST|PUT|PATCH|DELETE)\b|\b(?:[Oo]peration|[Mm]utation|RPC|[Ee]vent|[Cc]ommand)s?\b/,
  "authentication or authorization": /\b(?:o?auth[nz]?\b|(?:un)?authenticat|authori[sz]|permission)/i,
  "the request": /\brequests?\b/i,
  "the response": /\bresponses?\b/i,
  "the errors": /\berrors?\b/i,
};

export const validateLld = validator({}, (report, args) => {
  const text = report.read();
  if (text === undefined) return;
  const document = parseMarkdown(text);
  checkHeader(report, document, "LLD", {
    "Parent feature": given(args.parent_slug),
    "Repository": given(args.repo),
  });
  const sections = requireExactSections(report, document, LLD_SECTIONS);
  checkItemCount(report, sections.get("Change summary"), "bullet", [4, 7]);
  checkItemCount(report, sections.get("Implementation sequence"), "numbered", [2, 10]);

  const seam = sections.get("Existing seam");
  if (seam && !hasSpan(seam.blocks)) {
    report.error(seam.line, `"${seam.title}" names no code: cite a path or symbol in backticks`);
  }
  const data = sections.get("Data model and migrations");
  if (data) checkSpecified(report, data, DATA_TOPICS, "No repository-owned persistence change.");
  const api = sections.get("API and client contract");
  if (api && checkSpecified(report, api, API_TOPICS, "No externally consumed interface change.")) {
    checkHandoff(report, api);
  }

  for (const { text, line } of linesOf(document.blocks, "prose")) {
    const marker = UNDECIDED.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
    if (marker) report.error(line, `"${marker}" leaves a decision open: make it, or ask for it`);
  }
  checkSentences(report, document, MAX_WORDS);
  checkVagueWords(report, document);
});

/** Checks a section that either details a change or declares that there is none. True for the former. */
function checkSpecified(
  report: ValidationReport,
  { title, line, blocks }: Section,
  topics: Topics,
  none: string,
): boolean {
  const declaresNone = (block: Block): boolean =>
    block.kind === "paragraph" && nameKey(block.text).startsWith(nameKey(none));
  if (blocks.some(declaresNone)) return false;
  if (blocks.filter(({ kind }) => kind === "row").length < 2) {
    report.error(line, `"${title}" has no table: add one, or write "${none}"`);
  }
  const text = textOf(blocks);
  for (const [topic, words] of Object.entries(topics)) {
    if (!words.test(text)) report.error(line, `"${title}" does not state ${topic}: add that`);
  }
  return true;
}

function checkHandoff(report: ValidationReport, { title, line, blocks }: Section): void {
  const start = blocks.findIndex((block) => block.level === 3 && nameKey(block.text) === "frontendhandoff");
  if (start < 0) {
    return report.error(line, `"${title}" does not brief its clients: add "### Frontend handoff"`);
  }
  const rest = blocks.slice(start + 1);
  const end = rest.findIndex((block) => block.level === 3);
  const handoff = end < 0 ? rest : rest.slice(0, end);
  if (!hasSpan(handoff)) {
    report.error(
      blocks[start].line,
      "the handoff does not say where the contract is: give its path in backticks",
    );
  }
  if (!/fixture|example|mock/i.test(textOf(handoff))) {
    report.error(
      blocks[start].line,
      "the handoff gives nothing to build against: name a fixture, example or mock",
    );
  }
}

function hasSpan(blocks: Block[]): boolean {
  return blocks.some(({ spans }) => spans.length > 0);
}
