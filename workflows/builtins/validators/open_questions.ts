import * as v from "valibot";
import { quoteAll } from "../../../engine/pack.ts";
import { DataFile } from "./data_file.ts";
import { checkFeatureSlug, checkUnique, exactly, listOf, TEXT } from "./fields.ts";
import { type ValidationReport, type Validator, validator } from "./report.ts";

const ANSWERED = ["picked", "other", "you-decide"] as const;
/** The kinds of resolution that each status allows; `null` is none. */
const RESOLUTIONS = { open: [null], deferred: [null, "skip"], resolved: ANSWERED, folded: ANSWERED };

const LEDGER = exactly("the ledger", {
  schema_version: v.literal(1),
  feature_slug: TEXT,
  questions: listOf(exactly("a question", {
    id: TEXT,
    question: TEXT,
    why: TEXT,
    options: v.pipe(
      listOf(TEXT),
      v.check(({ length }) => length >= 2 && length <= 4, "must hold 2 to 4 options"),
    ),
    status: v.picklist(["open", "deferred", "resolved", "folded"]),
    resolution: v.nullable(
      exactly("a resolution", { kind: v.picklist([...ANSWERED, "skip"]), answer: TEXT }),
    ),
  })),
});

export const validateOpenQuestions: Validator<
  { slug?: string },
  { question_count: number; open_count: number }
> = validator({ question_count: 0, open_count: 0 }, (report, args) => {
  const statuses = checkLedger(report, { slug: args.slug }) ?? [];
  return {
    question_count: statuses.length,
    open_count: statuses.filter((status) => status === "open").length,
  };
});

/** Gives each question's status, or nothing when there is no list of questions. */
export function checkLedger(
  report: ValidationReport,
  { slug, deferredOnly }: { slug?: string; deferredOnly?: boolean },
): (string | undefined)[] | undefined {
  const file = DataFile.read(report, "json");
  const ledger = file?.shape(LEDGER);
  if (!file || !ledger?.questions) return;
  checkFeatureSlug(file, ledger.feature_slug, slug);
  const questions = Array.from(ledger.questions, (question) => question ?? {});
  checkUnique(file, questions.map(({ id }) => id), (index) => ["questions", index, "id"]);
  questions.forEach(({ status, resolution }, index) => {
    if (!status) return;
    if (deferredOnly && status !== "deferred") {
      const advice = "a design keeps only deferred ones, so ask it, or write its answer in and remove it";
      file.error(["questions", index, "status"], `this question is ${status}: ${advice}`);
    }
    const allowed: readonly (string | null)[] = RESOLUTIONS[status];
    const kind = resolution === null ? null : resolution?.kind;
    if (kind !== undefined && !allowed.includes(kind)) {
      file.error(
        ["questions", index, "resolution"],
        `status "${status}" does not go with resolution ${quoteAll([kind])}: ` +
          `use ${quoteAll(allowed)}, or another status`,
      );
    }
  });
  return questions.map(({ status }) => status);
}
