import { parseMarkdown, type Section, textOf } from "./markdown.ts";
import { checkLedger } from "./open_questions.ts";
import { checkHeader, checkItemCount, requireOrderedSections, requireSomeSections } from "./outline.ts";
import { checkSentences } from "./prose.ts";
import { type ValidationReport, type Validator, validator } from "./report.ts";
import { HLD_SECTIONS } from "./section_names.ts";

const MAX_WORDS = 38;

export const validateHld: Validator<{ slug?: string; open_questions?: string; compatible?: boolean }> =
  validator({}, (report, { slug, open_questions, compatible }) => {
    const text = report.read();
    if (text === undefined) return;
    const document = parseMarkdown(text);
    if (compatible) return requireSomeSections(report, document);
    checkHeader(report, document, "HLD", { "Feature slug": slug });
    const sections = requireOrderedSections(report, document, HLD_SECTIONS);
    checkItemCount(report, sections.get("Decision summary"), "bullet", 8);
    checkSentences(report, document, MAX_WORDS);
    if (open_questions) {
      checkOpenQuestions(report, sections.get("Open questions"), report.on(open_questions), slug);
    }
  });

function checkOpenQuestions(
  report: ValidationReport,
  section: Section | undefined,
  ledger: ValidationReport,
  slug?: string,
): void {
  const questions = checkLedger(ledger, { slug, deferredOnly: true });
  if (!questions) return;
  const isList = section?.blocks.some((block) => block.item);
  // One short word says "none" in any language.
  const isShort = /^\S{0,12}$/.test(textOf(section?.blocks ?? []));
  const line = section?.line ?? 1;
  if (questions.length > 0 && isShort && !isList) {
    report.error(line, `${ledger.path} has questions: list them under "## Open questions"`);
  } else if (questions.length === 0 && isList && !isShort) {
    report.error(line, `${ledger.path} has no questions: remove this section, or add them there`);
  }
}
