import { linesOf, parseMarkdown } from "./markdown.ts";
import { checkHeader, checkItemCount, requireOrderedSections, requireSomeSections } from "./outline.ts";
import { checkSentences } from "./prose.ts";
import { type Validator, validator } from "./report.ts";
import { LLD_SECTIONS, nameKey } from "./section_names.ts";

const MAX_WORDS = 38;
const HTTP_OPERATION = /\b(?:GET|POST|PUT|PATCH|DELETE)\b[\s|]+(?:\/|https?:)/;

export const validateLld: Validator<{ parent_slug?: string; repo?: string; compatible?: boolean }> =
  validator(
    {},
    (report, { parent_slug, repo, compatible }) => {
      const text = report.read();
      if (text === undefined) return;
      const document = parseMarkdown(text);
      if (compatible) return requireSomeSections(report, document);
      checkHeader(report, document, "LLD", { "Parent feature": parent_slug, "Repository": repo });
      const sections = requireOrderedSections(report, document, LLD_SECTIONS);
      checkItemCount(report, sections.get("Change summary"), "bullet", 7);
      checkItemCount(report, sections.get("Implementation sequence"), "numbered", 10);

      const seam = sections.get("Existing seam");
      if (seam && !seam.blocks.some(({ spans }) => spans.length > 0)) {
        report.error(seam.line, `"${seam.title}" names no code: cite a path or symbol in backticks`);
      }
      checkSentences(report, document, MAX_WORDS);
    },
  );

/** Whether a design offers an operation such as `GET /items`. One in another layout may name it anywhere. */
export function offersHttp(text: string, anyLayout: boolean): boolean {
  const { blocks, sections } = parseMarkdown(text);
  const offered = sections.find(({ key }) => key === nameKey("API and client contract"))?.blocks;
  return linesOf(offered ?? (anyLayout ? blocks : []), "text").some(({ text }) => HTTP_OPERATION.test(text));
}
