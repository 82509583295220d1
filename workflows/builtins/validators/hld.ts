import { parseMarkdown, type Section, textOf } from "./markdown.ts";
import { checkLedger } from "./open_questions.ts";
import { checkHeader, checkItemCount, requireExactSections } from "./outline.ts";
import { checkSentences, checkVagueWords } from "./prose.ts";
import { given, type ValidationReport, validator } from "./report.ts";
import { HLD_SECTIONS, nameKey } from "./section_names.ts";

const MAX_WORDS = 38;

export const validateHld = validator({}, (report, args) => {
  const text = report.read();
  if (text === undefined) return;
  const document = parseMarkdown(text);
  const slug = given(args.slug);
  checkHeader(report, document, "HLD", { "Feature slug": slug });
  const sections = requireExactSections(report, document, HLD_SECTIONS);
  checkItemCount(report, sections.get("Decision summary"), "bullet", [5, 8]);
  checkSentences(report, document, MAX_WORDS);
  checkVagueWords(report, document);
  const ledger = given(args.open_questions);
  if (ledger) checkOpenQuestions(report, sections.get("Open questions"), report.on(ledger), slug);
});

function checkOpenQuestions(
  report: ValidationReport,
  section: Section | undefined,
  ledger: ValidationReport,
  slug?: string,
): void {
  const questions = checkLedger(ledger, { slug, deferredOnly: true });
  if (!section || !questions) return;
  const saysNone = nameKey(textOf(section.blocks)) === "none";
  if (saysNone && questions.length > 0) {
    report.error(section.line, `"${section.title}" says None, but ${ledger.path} has some: list them here`);
  } else if (!saysNone && questions.length === 0) {
    report.error(section.line, `${ledger.path} has no questions: write only "None" here, or add them there`);
  }
}
