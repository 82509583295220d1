// Rules that keep a document short enough to be read by the person who approves it.
import type { Markdown } from "./markdown.ts";
import type { ValidationReport } from "./report.ts";

const LEAST_WORDS_OF_A_REPEAT = 8;
const SENTENCE_END = /(?<=[.!?]["')”]?\s)(?<!\b(?:e\.g|i\.e|vs)\.\s)/;

/** Tables and code repeat themselves for good reasons, so only paragraphs and list items count. */
export function checkSentences(report: ValidationReport, { blocks }: Markdown, maxWords: number): void {
  const firstLines = new Map<string, number>();
  for (const block of blocks.filter(({ kind }) => kind === "paragraph")) {
    let nextLine = block.line;
    // A criterion's id must not hide that it repeats another.
    for (const sentence of block.text.replace(/^AC-\d+:/i, "").split(SENTENCE_END)) {
      const line = nextLine;
      nextLine += sentence.split("\n").length - 1;
      const words = sentence.toLowerCase().split(/\s+/).filter((word) => /[\p{L}\p{N}<>=]/u.test(word));
      if (words.length > maxWords) {
        report.warn(
          line,
          `a sentence has ${words.length} words: split it into ones of ${maxWords} or fewer`,
        );
      }
      if (words.length < LEAST_WORDS_OF_A_REPEAT) continue;
      const key = words.join(" ").replace(/[.,;:!?"'’“”]/g, "");
      const first = firstLines.get(key);
      if (first === undefined) firstLines.set(key, line);
      else {report.error(
          line,
          `"${words.slice(0, 6).join(" ")}…" repeats a sentence of line ${first}: say it once`,
        );}
    }
  }
}
