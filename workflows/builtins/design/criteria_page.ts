// The acceptance criteria alone, numbered as tests cite them, for those who build, review and test.
import type { Feature } from "../feature.ts";
import { readCriteria } from "../validators/criteria.ts";
import { parseMarkdown } from "../validators/markdown.ts";

/** Gives how many the document has. */
export function writeCriteria(feature: Feature, document: string): number {
  const criteria = readCriteria(parseMarkdown(feature.files.read(feature.path(document)) ?? ""));
  const page = [
    "# Acceptance criteria",
    `Listed from ${document}, which has their context.`,
    criteria.map(({ id, text, line }) => `- ${id}: ${text} (line ${line})`).join("\n"),
  ];
  feature.files.write(feature.path("criteria.md"), `${page.join("\n\n")}\n`);
  return criteria.length;
}
