import * as v from "valibot";
import { inspectQueue } from "../../../engine/pack.ts";
import { DataFile } from "./data_file.ts";
import { listOf, TEXT } from "./fields.ts";
import { type ValidationReport, validator } from "./report.ts";
import { HLD_SECTIONS, LLD_SECTIONS, nameKey, PRD_SECTIONS } from "./section_names.ts";

const HEADINGS = new Set([PRD_SECTIONS, HLD_SECTIONS, LLD_SECTIONS].flatMap(Object.keys).map(nameKey));

const DECISIONS = v.object({
  rounds: v.optional(listOf(v.object({ question_ids: listOf(TEXT) })), []),
  decisions: listOf(v.object({ id: TEXT, kind: v.optional(TEXT), source: v.optional(TEXT) })),
});

type Decisions = v.InferOutput<typeof DECISIONS>;

type Args = { decisions?: string; require_version?: number; require_direction?: boolean };
type Outputs = { state: "ask" | "clear"; question_count: number };

export const validateQuestions = validator<Args, Outputs>(
  { state: "ask", question_count: 0 },
  (report, args) => {
    const file = DataFile.read(report, "json");
    const path = args.decisions;
    const record = path ? readDecisions(report.on(path)) : { rounds: [], decisions: [] };
    if (!file) return;
    const { version, questions, issues } = inspectQueue(
      file.value,
      new Set(record?.decisions.map(({ id }) => id)),
    );
    for (const { level, path, message } of issues) file[level === "error" ? "error" : "warn"](path, message);

    const required = args.require_version;
    if (version !== 0 && typeof required === "number" && version !== required) {
      file.error(["schema_version"], `schema_version is ${version}: write the queue in version ${required}`);
    }
    questions.forEach(({ title }, index) => {
      if (!HEADINGS.has(nameKey(title))) return;
      file.error(
        ["questions", index, "title"],
        `the title "${title}" is a document's heading: name the decision`,
      );
    });
    if (args.require_direction === true && questions.length === 0 && record && !hasDirection(record)) {
      const advice = 'ask a question of kind "direction", under a new id';
      file.error(
        ["questions"],
        `the queue is empty, but the latest decisions confirm no direction: ${advice}`,
      );
    }
    // A faulty queue never ends an interview.
    const clear = questions.length === 0 && report.lines("error").length === 0;
    return { state: clear ? "clear" : "ask", question_count: questions.length };
  },
);

/** Before the first round there is no file. Gives nothing when there is one that cannot be trusted. */
function readDecisions(report: ValidationReport): Decisions | undefined {
  if (["missing", "blank"].includes(report.files.kind(report.path))) return { rounds: [], decisions: [] };
  const file = DataFile.read(report, "json");
  if (!file) return;
  const { success, output } = v.safeParse(DECISIONS, file.value);
  if (success) return output;
  file.shape(DECISIONS);
}

/** Answers given after a direction may have changed it, so it must come from the latest round that decided. */
function hasDirection({ rounds, decisions }: Decisions): boolean {
  const byId = new Map(decisions.map((decision) => [decision.id, decision]));
  const latest = rounds
    .map(({ question_ids }) => question_ids.flatMap((id) => byId.get(id) ?? []))
    .findLast((round) =>
      round.some(({ kind, source }) =>
        kind === "direction" || (source !== "deferred" && source !== "user-raised")
      )
    );
  return latest?.some(({ kind, source }) => kind === "direction" && source !== "deferred") ?? false;
}
